// Several endpoints for one record: which of them count, and whether those agree. One that shares a host on purpose
// yields with no warning.
import { unlessInvalid } from "../../base/errors";
import { groupBy } from "../../base/group";
import { parseTarget } from "../../dns/address";
import { containsUnknown, isKnown, toEngine, UNKNOWN, type OrUnknown, type Written } from "../../dns/unknown";
import { parseValue, valueSet } from "../../dns/values";
import { isAddOn } from "../kinds";
import { allAlike, preferring } from "../lists";
import { isObject } from "../objects/source";
import { isSound, type Endpoint } from "../read/endpoint";
import { suitsOtherZone, suitsZone } from "./horizon";
import { insiderOf, isHeld, type Placed } from "./placement";

export interface Contest {
  /** Stated names beat implied ones, so only one of the two sorts is in the running. */
  readonly contenders: readonly Endpoint[];
  /** What the contenders want, if they agree. */
  readonly agreed?: Endpoint;
  /** The others, where they want something else. */
  readonly beaten: readonly Endpoint[];
  /** Those that want something else than the namespace that has the record live. */
  readonly newcomers: readonly Endpoint[];
  /** All but those that have no say because another holds the record, whether they are told or not. */
  readonly heard: readonly Endpoint[];
  /** Those with no targets that would change nothing if they had any. */
  readonly idle: readonly Endpoint[];
}

/** Split horizon: a private zone takes the internal source, and a public one the internet-facing one. */
function forZone(record: Placed): readonly Endpoint[] {
  const { endpoints } = record;
  // An A and an AAAA record of the CRDs are no rivals.
  const hasHalves = endpoints.every(({ family }) => family) && !allAlike(endpoints, ({ family }) => family);
  // A live public record must not turn internal for the moment in which its own source has no address.
  const maySuit = ({ scheme, origin }: Endpoint): boolean =>
    scheme === undefined && origin !== "none" && !record.zone.private && record.holder !== undefined;
  if (hasHalves || !endpoints.some((endpoint) => suitsZone(endpoint, record) || maySuit(endpoint))) return endpoints;
  return endpoints.filter((endpoint) => !suitsOtherZone(endpoint, record));
}

/** `defaultTargets` yield to any source that has an address, or will have. */
function withoutDefaults(endpoints: readonly Endpoint[]): readonly Endpoint[] {
  if (endpoints.every(({ origin }) => origin === "none")) return endpoints;
  return endpoints.filter(
    ({ origin, targets, says }) => origin !== "none" || targets.length === 0 || says !== "nothing",
  );
}

/** Siblings, such as a canary or a certificate solver: those that say nothing yield, but a stated name not to a rule. */
function withoutSilent(endpoints: readonly Endpoint[], to: NonNullable<Endpoint["says"]>): readonly Endpoint[] {
  const speaking = endpoints.filter(({ says }) => says === to);
  if (speaking.length === 0) return endpoints;
  const beatsStated = speaking.some(({ stated }) => stated);
  return endpoints.filter(
    ({ says, stated, origin }) => says !== "nothing" || (stated && !beatsStated && origin !== "none"),
  );
}

function keyOf({ type }: Endpoint, targets: readonly Written[]): string {
  const canonical = (text: string): string =>
    unlessInvalid(() => (type === undefined ? parseTarget(text.trim()) : parseValue(type, text))) ?? text;
  return JSON.stringify(valueSet(targets.map(toEngine<string>).map(canonical)));
}

const targetsKey = (endpoint: Endpoint): string => keyOf(endpoint, endpoint.targets);
const wishKey = (endpoint: Endpoint): string => keyOf(endpoint, endpoint.wouldBe ?? endpoint.targets);

/** All but the TTL, of which the lowest is taken. */
function optionsKey({ options }: Endpoint): string {
  const { routing, ipv6 = true, preferCname = false, aliasZoneId, aliasOnlyIpv6 = false } = options;
  const { evaluateTargetHealth = true } = options;
  return JSON.stringify(toEngine([routing, ipv6, preferCname, aliasZoneId, aliasOnlyIpv6, evaluateTargetHealth]));
}

function isUnknown({ targets, options }: Endpoint): boolean {
  return containsUnknown([targets, { ...options, ttl: undefined }]);
}

function agreedTargets(endpoints: readonly Endpoint[]): readonly Written[] | undefined {
  if (endpoints.some(isUnknown)) return [UNKNOWN];
  // An A and an AAAA record of the CRDs are two halves of one answer.
  const halves = endpoints.every(({ family, options }) => family !== undefined && !options.alias)
    ? ["A", "AAAA"].map((wanted) => endpoints.filter(({ family }) => family === wanted))
    : [endpoints];
  if (!allAlike(endpoints, optionsKey) || !halves.every((half) => allAlike(half, targetsKey))) return undefined;
  return halves.flatMap(([first]) => first?.targets ?? []);
}

function agreement(endpoints: readonly Endpoint[]): Endpoint | undefined {
  const [first] = endpoints;
  if (first === undefined || endpoints.length === 1) return first;
  const targets = agreedTargets(endpoints);
  const ttls: OrUnknown<number>[] = endpoints.flatMap(({ options }) => options.ttl ?? []);
  const ttl = ttls.includes(UNKNOWN) ? UNKNOWN : ttls.filter(isKnown).sort((a, b) => a - b)[0];
  const alias = endpoints.some(({ options }) => options.alias === true) || first.options.alias;
  const family = allAlike(endpoints, (endpoint) => endpoint.family ?? "") ? first.family : undefined;
  const internal = endpoints.flatMap((endpoint) => endpoint.internal ?? []);
  const aliasBothTypes = ["A", "AAAA"].every((type) => endpoints.some((endpoint) => endpoint.family === type));
  return targets && { ...first, targets, family, internal, options: { ...first.options, ttl, alias, aliasBothTypes } };
}

function idleAmong(endpoints: readonly Endpoint[]): Set<Endpoint> {
  const waiting = endpoints.filter(({ wouldBe, options }) => wouldBe && !options.paused);
  if (waiting.length === 0) return new Set();
  const served = new Set(endpoints.filter(({ targets }) => targets.length > 0).map(targetsKey));
  return new Set(waiting.filter((one) => (one.wouldBe?.length ? served.has(wishKey(one)) : served.size > 0)));
}

function plainContest(endpoints: readonly Endpoint[]): Contest {
  const idle = idleAmong(endpoints);
  const running = endpoints.filter((endpoint) => !idle.has(endpoint));
  const contenders = preferring(running, ({ stated }) => stated);
  const implied =
    contenders.length < running.length && !contenders.some(isUnknown) ? running.filter(({ stated }) => !stated) : [];
  const winning = new Set(implied.length > 0 ? contenders.map(targetsKey) : []);
  const beaten = implied.filter((one) => !isUnknown(one) && !winning.has(targetsKey(one)));
  return { contenders, agreed: agreement(contenders), beaten, newcomers: [], idle: [...idle], heard: endpoints };
}

/** Where they do not all get what they ask for, those that share the host on purpose yield. */
function openContest(endpoints: readonly Endpoint[]): Contest {
  const all = withoutDefaults(endpoints);
  const first = plainContest(all);
  if (first.agreed && first.beaten.length + first.idle.length === 0) return first;
  const left = withoutSilent(all, "target or routing");
  const second = plainContest(allAlike(left, targetsKey) ? withoutSilent(left, "alias options") : left);
  // Siblings that agree keep their say in the TTL.
  return first.agreed ? { ...first, beaten: second.beaten, idle: second.idle } : second;
}

/** Whether an endpoint from another namespace leaves what the holder's contenders publish as it is. */
function goesAlongWith({ contenders, agreed }: Contest, { zone }: Placed): (endpoint: Endpoint) => boolean {
  const keyOfAll = (endpoint: Endpoint): string => wishKey(endpoint) + optionsKey(endpoint);
  const wanted = new Set(agreed ? contenders.map(keyOfAll) : []);
  const families = new Set(contenders.map(({ family }) => family));
  return (endpoint) => {
    const { options, family, wouldBe, targets } = endpoint;
    if ((options.zoneId ?? zone.id) !== zone.id) return false;
    if (wouldBe && agreed?.targets.length) return wouldBe.length === 0 || wanted.has(keyOfAll(endpoint));
    return isSound(endpoint) && targets.length > 0 && families.has(family) && wanted.has(keyOfAll(endpoint));
  };
}

/** The namespaces that ask for a record, sorted, if they all want the same. Otherwise none. */
export function agreeingNamespaces(record: Placed): string[] {
  const suited = withoutDefaults(forZone(record));
  const idle = idleAmong(suited);
  const running = suited.filter((one) => !idle.has(one));
  const byNamespace = groupBy(running, ({ source }) => source.namespace ?? "");
  const wishes = [...byNamespace.values()].map((endpoints) => openContest(endpoints).agreed);
  const known = wishes.filter((wish) => !wish || !isUnknown(wish));
  return allAlike(known, (wish) => wish && targetsKey(wish) + optionsKey(wish)) ? [...byNamespace.keys()].sort() : [];
}

/** Add-ons were once read only on request, so their objects may have named a host all along with no effect. */
function withoutLateAddOns(endpoints: readonly Endpoint[], { live, standing }: Placed): readonly Endpoint[] {
  const isOfAddOn = ({ source }: Endpoint): boolean => isObject(source) && isAddOn(source.kind);
  if (live === undefined || standing === "none" || !endpoints.some(isOfAddOn)) return endpoints;
  const isFormer = (endpoint: Endpoint): boolean =>
    live.sources?.includes(endpoint.source.label) ?? !isOfAddOn(endpoint);
  const hasFormer = endpoints.some(
    (endpoint) => !isOfAddOn(endpoint) && isFormer(endpoint) && endpoint.origin !== "none",
  );
  return hasFormer ? endpoints.filter((endpoint) => !isOfAddOn(endpoint) || isFormer(endpoint)) : endpoints;
}

/** The namespace that has the record live, or holds its name, keeps it for as long as it asks for it. */
export function contest(record: Placed): Contest {
  const { endpoints: all } = record;
  const [holds, hasHolder] = [insiderOf(record), isHeld(record)];
  const suited = forZone(record);
  const endpoints = suited.some(holds) || !all.some(holds) ? suited : all;
  const isOutsider = (endpoint: Endpoint): boolean =>
    !holds(endpoint) && (hasHolder ? endpoint.source.namespace !== undefined : endpoint.source.discovered === true);
  const admitted = endpoints.some(holds) ? endpoints.filter((one) => !isOutsider(one)) : endpoints;
  const insiders = withoutLateAddOns(admitted, record);
  if (insiders.length === endpoints.length) return { ...openContest(endpoints), heard: all };

  const own = openContest(insiders);
  const [goesAlong, inside] = [goesAlongWith(own, record), new Set(insiders)];
  const losing = new Set(endpoints.filter((endpoint) => !inside.has(endpoint) && !goesAlong(endpoint)));
  // A sibling that would yield anyway loses nothing, and an unknown may turn out the same.
  const running = new Set(withoutSilent(withoutDefaults(endpoints), "target or routing"));
  const newcomers = [...losing].filter((endpoint) => running.has(endpoint) && !isUnknown(endpoint));
  // Those that go along have a say in the TTL alone.
  const { agreed, idle } = openContest(endpoints.filter((endpoint) => !losing.has(endpoint)));
  const ttl = (agreed ?? own.agreed)?.options.ttl;
  return {
    ...own,
    agreed: own.agreed && { ...own.agreed, options: { ...own.agreed.options, ttl } },
    idle: [...own.idle, ...idle.filter((endpoint) => !inside.has(endpoint))],
    newcomers: own.contenders.some(isUnknown) ? [] : newcomers,
    heard: all.filter((endpoint) => !losing.has(endpoint)),
  };
}
