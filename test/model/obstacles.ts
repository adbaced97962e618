// The only good reason to refuse a record: something that is not the stack's to change stands where the record would.
import { isDeepStrictEqual } from "node:util";
import { resourceHash } from "../../provider/lifecycle/inputs";
import { inputsFor } from "./engine";
import { authorOf, FALLBACK, wantedBy } from "./history";
import { listNames } from "./listing";

const policyOf = ({ routing }) => ["weight", "region", "geolocation"].find((policy) => routing?.[policy] !== undefined);

/** Route 53's rule. */
function collide(a, b) {
  if (a.type !== b.type) return a.type === "CNAME" || b.type === "CNAME";
  if (a.identifier === undefined || b.identifier === undefined || a.identifier === b.identifier) return true;
  const policy = policyOf(a);
  return policy !== policyOf(b) || (policy !== "weight" && isDeepStrictEqual(a.routing[policy], b.routing[policy]));
}

const isUnion = ({ type, alias }) => type !== "CNAME" && !alias;
const isSameSet = (a, b) => a.type === b.type && a.identifier === b.identifier;
const FALLBACK_SET = { type: "CNAME", family: "A" };

const canJoin = (a, b) => a.shared && b.shared && isSameSet(a, b) && isUnion(a) && isUnion(b);
const canMerge = (a, b) => canJoin(a, b) && isDeepStrictEqual(a.routing, b.routing);

export const fitTogether = (ours, theirs) => ours.every((a) => theirs.every((b) => !collide(a, b) || canMerge(a, b)));

/** Whether a program asks for two records that cannot both exist. Its run fails, but one of them may be written first. */
export function contradicts(stack, resource, other) {
  const isTwin = (a, b) => isDeepStrictEqual(a, b) && (a.alias || resource.ttl === other.ttl);
  const [ours, theirs] = [resource, other].map((one) => (one.name === resource.name ? wantedBy(stack, one) : []));
  return ours.some((a) => theirs.some((b) => collide(a, b) && !canMerge(a, b) && !isTwin(a, b)));
}

function setsOf({ sets, shared }) {
  return sets.map(({ type, routing, alias }) => ({
    type,
    family: type === "TXT" ? "TXT" : "A",
    identifier: routing?.setIdentifier,
    routing,
    shared,
    alias,
  }));
}

export function isContested({ zone, oracle: { rights, stackNames } }, stack, resource) {
  const { name, form, shared } = resource;
  const { facts, claims, sets: listed } = listNames(zone)[name];

  function isClaimedAgainst(ours, claim) {
    const sets = [...setsOf(claim), ...(claim.fallback ? [FALLBACK_SET] : [])];
    // A claim displaces only its own family, even in one stack.
    if (sets.some((set) => set.family !== ours.family && collide(ours, set))) return true;
    if (claim.stack === stack) return false;
    if (ours === FALLBACK_SET || claim.fallback)
      return sets.some((set) => set.family === ours.family) && !(shared && claim.shared);
    return sets.some((set) => collide(ours, set) && !canMerge(ours, set));
  }

  function isUnclaimedAgainst(ours, fact) {
    const isByHand = authorOf(fact.value) === undefined && fact.value !== FALLBACK;
    const set = listed.find(({ Type, SetIdentifier }) => Type === fact.type && SetIdentifier === fact.identifier);
    const geolocation = set.GeoLocation && { country: set.GeoLocation.CountryCode };
    const routing = { weight: set.Weight, region: set.Region, geolocation };
    if (!(isByHand || rights.isStray(name, fact.value)) || !collide(ours, { ...fact, routing })) return false;
    // In a set that a claim has to itself it is drift, and a shared set can be joined with it.
    const sets = claims()
      .flatMap(setsOf)
      .filter((set) => isSameSet(set, fact));
    return sets.length === 0 || sets.some((set) => set.shared && !canJoin(ours, set));
  }

  // A pending resource writes again what it has kept, or what it had if it is only now becoming pending.
  const { urn } = inputsFor({ index: stack, name: stackNames[stack] }, resource.id, {}).__context;
  const isKept = (claim) => claim.stack === stack && (claim.pending || claim.resource.startsWith(resourceHash(urn)));
  const kept = claims().filter(isKept).flatMap(setsOf);
  return ({ fallback: [FALLBACK_SET], pending: kept }[form] ?? wantedBy(stack, resource)).some(
    (ours) =>
      claims().some((claim) => isClaimedAgainst(ours, claim)) || facts.some((fact) => isUnclaimedAgainst(ours, fact)),
  );
}
