// The changes that `diff` lists are the changes that `up` makes, or are marked as uncertain.
// It previews each run of a history as the program and the command do, and compares that with the zone afterwards.
import { canonicalName } from "../../provider/dns/name";
import { driftWarnings, planWarnings, previewRequest } from "../../provider/lifecycle/preview";
import { reviewPreview } from "../../provider/lifecycle/review";
import { driftedSets } from "../../provider/ownership/drift";
import { fingerprintsOf } from "../../provider/ownership/lost-claim";
import { markerName } from "../../provider/ownership/marker";
import { ownershipOf } from "../../provider/ownership/name-view";
import { claimsIn } from "../../provider/reconcile/holders";
import { tagged, untagged } from "../../provider/reconcile/tag";
import { fromWire } from "../../provider/route53/wire";
import { FALLBACK, ZONE } from "./history";

const zone = { ...ZONE, private: false };

function listing(hostedZone) {
  const sets = hostedZone.recordSets().map((set) => ({ name: canonicalName(set.Name), set }));
  return (name) => sets.filter((listed) => listed.name === name).map(({ set }) => fromWire(set));
}

function viewOf(at, name) {
  const markerSets = at(markerName(name, zone.name));
  return { zone, name, sets: at(name), markerSets, claims: claimsIn(markerSets) };
}

const shown = ({ token, inputs, outputs = {} }) => ({ urn: inputs.__context.urn, id: token, inputs, outputs });

function stepOf({ old, inputs, kind }, view) {
  const warnings =
    kind === "same"
      ? driftWarnings(old.outputs, view)
      : planWarnings(inputs, previewRequest(inputs, zone, kind === "update" ? old.token : undefined), view);
  return {
    op: kind === "create" && old ? "replace" : kind,
    old: old && shown(old),
    next: kind === "same" ? undefined : shown({ inputs }),
    tags: warnings.map(({ message, tag }) => untagged(tagged(message, tag)).tag),
  };
}

/** Each value of some sets, with all that a change could alter about it. */
function factsOf(sets, withTtl) {
  return sets.flatMap(({ type, routing, ttl, values, alias }) =>
    (values ?? [alias.dnsName]).map(
      (value) => `${type} ${routing?.setIdentifier}:${routing?.weight} ${value} ${withTtl ? ttl : ""}`,
    ),
  );
}

const without = (facts, others) => [...new Set(facts)].filter((fact) => !others.includes(fact)).sort();

function disagreement(changes, [before, after], owner) {
  // Of a name that it shares with others, `diff` lists this stack's part: not their fallback, nor the common TTL.
  const isAlone = [before, after].every(({ claims }) => claims.every((claim) => claim.owner === owner));
  const hasCommonTtl =
    before.sets.some(({ routing }) => routing) || ownershipOf(before.claims, before.sets).unlisted[0];
  const setsTtl = isAlone && !hasCommonTtl;
  const [was, is] = [before, after].map(({ sets }) => factsOf(sets, setsTtl));
  const sides = (side) => changes.flatMap((change) => change[side] ?? []);
  const [from, to] = [sides("before"), sides("after")];
  const listed = [from, to].map((sets) => factsOf(sets, setsTtl));
  const isListed = (fact) => isAlone || !fact.includes(FALLBACK);
  const made = [without(was, is), without(is, was)].map((facts) => facts.filter(isListed));
  const said = [without(...listed), without(...listed.toReversed())].map((facts) => facts.filter(isListed));
  // A value that it adds or removes may be another's too.
  const moot = isAlone ? [] : was.filter((fact) => is.includes(fact));
  const agrees = made.every((facts, side) => String(facts) === String(without(said[side], moot)));
  return agrees ? undefined : `diff lists -[${said[0]}] +[${said[1]}], but up made -[${made[0]}] +[${made[1]}]`;
}

/**
 * `diff` has no way to the zone. It takes state's word for a name, unless a refresh or a tag has put that right,
 * and neither tells of a claim that no resource holds.
 */
function isStale(view, owner, refreshed, steps) {
  const claims = view.claims.filter((claim) => claim.owner === owner);
  const states = steps.flatMap(({ old }) => (old?.inputs.name === view.name ? old.outputs.__state : []));
  if (claims.some(({ token }) => !states.some((state) => state.token === token))) return true;
  // A refresh finds no drift where a fallback has yielded to a record made by hand.
  if (
    steps.some(({ old }) => old?.inputs.whenEmpty?.cname) &&
    view.sets.length > 0 &&
    !view.sets.some(({ type }) => type === "CNAME") &&
    claims.every(({ sets }) => sets.length === 0)
  )
    return true;
  const drifted = driftedSets(view, view.claims);
  // A write restores even another owner's record, rather than leave the marker alone.
  if (drifted.some((set) => set.claims.some((claim) => claim.owner !== owner))) return true;
  // The tags of a replacement are about its new name.
  const isFound = ({ old, next, tags }) => (next ?? old).inputs.name === view.name && tags.some((tag) => tag.found);
  if (steps.length === 1 && (refreshed || isFound(steps[0]))) return false;
  const writtenBy = (token) => claims.filter((claim) => claim.token === token).flatMap(fingerprintsOf);
  const isTrue = states.every(({ token, written = [] }) => String(written) === String(writtenBy(token)));
  return !isTrue || drifted.length > 0;
}

/**
 * Previews a run whose steps are planned. It gives a function to call when the run has ended, with the errors of its
 * resources and the names that anyone else has written meanwhile. That gives the disagreements.
 */
export function previewRun(hostedZone, { owner, steps, unwanted, refreshed, counts }) {
  const going = [...unwanted, ...steps.flatMap(({ old, kind }) => (kind === "create" && old ? old : []))];
  const writing = steps.filter(({ kind }) => kind !== "same");
  const names = new Set([...writing, ...going].map(({ inputs }) => inputs.name));
  if (names.size === 0) return () => [];
  const at = listing(hostedZone);
  const views = new Map([...names].map((name) => [name, viewOf(at, name)]));
  const previewed = [
    ...steps.filter(({ inputs }) => names.has(inputs.name)).map((step) => stepOf(step, views.get(step.inputs.name))),
    ...unwanted.map((old) => ({ op: "delete", old: shown(old), tags: [] })),
  ];
  const stale = [...names].filter((name) =>
    isStale(
      views.get(name),
      owner,
      refreshed,
      previewed.filter(({ old, next }) => [old, next].some((one) => one?.inputs.name === name)),
    ),
  );
  const [{ changes = [], refused = [] } = {}] = reviewPreview({ steps: structuredClone(previewed) }).zones;

  return (errors, disturbed) => {
    const later = listing(hostedZone);
    return [...names].flatMap((name) => {
      const own = changes.filter((change) => change.name === name);
      // A replacement's delete fails under the same id as its create.
      const failed = errors.filter(
        ({ id, message }) =>
          !message.includes("has not written it yet") &&
          writing.some((step) => step.id === id && step.inputs.name === name),
      );
      const skipsDeletes = errors.length > 0 && going.some(({ inputs }) => inputs.name === name);
      if (errors.some(({ message }) => message.includes("no answer"))) return [];
      if (
        disturbed.map(canonicalName).some((other) => [name, markerName(name, zone.name)].includes(other)) ||
        stale.includes(name)
      )
        return [];
      counts[own.some(({ uncertain }) => uncertain) ? "uncertain" : "compared"]++;
      if (own.some(({ uncertain }) => uncertain)) return [];
      if (refused.some((row) => row.name === name) !== failed.length > 0) {
        return `${name}: diff and up disagree on a refusal. ${failed[0]?.message ?? "There was none."}`;
      }
      const fault = !skipsDeletes && disagreement(own, [views.get(name), viewOf(later, name)], owner);
      return fault ? `${name}: ${fault}` : [];
    });
  };
}
