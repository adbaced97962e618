// A claim does not say which namespace it was published for. That matters where several ask for a name that the
// component knows only from its claims, as after a rename.
import type { Endpoint } from "../read/endpoint";
import { groupBy } from "../../base/group";
import { toEngine } from "../../dns/unknown";
import { standIn } from "./keep";
import { identityKey, type Remembered } from "../guard/remembered";
import { servingNamespace } from "../guard/live";
import type { Placed } from "./placement";
import type { Settings } from "../settings";
import { mayShare, namesAbove } from "./tenancy";

const UNTOLD =
  "Several namespaces ask for it, none for the targets that are live, and the component does not remember whose it is. Remove it from all but one.";

const nameKey = ({ hostname, zone }: Pick<Remembered, "hostname" | "zone">): string => `${hostname} ${zone?.id}`;

function areRivals(endpoints: readonly Endpoint[]): boolean {
  const differIn = (part: (one: Endpoint) => unknown): boolean => new Set(endpoints.map(part)).size > 1;
  const areTenants = endpoints.every(({ source }) => source.discovered);
  const agree = endpoints[0]?.targets.length !== 0 && !differIn(({ targets }) => String(toEngine(targets)));
  return areTenants && !agree && differIn(({ source }) => source.namespace);
}

/** Gives each such record to the namespace that asks for its live targets. If none does, the name stays as it is. */
export function withClaimants(
  placed: readonly Placed[],
  live: readonly Remembered[],
  settings: Settings,
): { placed: Placed[]; live: Remembered[] } {
  const [asking, known] = [groupBy(placed, nameKey), groupBy(live, nameKey)];
  for (const [key, records] of known) {
    const asked = asking.get(key) ?? [];
    const endpoints = asked.flatMap((record) => record.endpoints);
    // One that was kept so in the last run is remembered without its sets.
    const wasKept = (one: Remembered): boolean =>
      one.published === undefined && !asked.some((record) => identityKey(record) === identityKey(one));
    const isClaimed = records.some((one) => one.namespace === undefined && (one.sets?.length ?? wasKept(one)));
    const [first] = asked;
    if (!isClaimed || !first) continue;
    const above = namesAbove(first).flatMap((hostname) => asking.get(nameKey({ ...first, hostname })) ?? []);
    if (!areRivals([...endpoints, ...above.flatMap((record) => record.endpoints)])) continue;
    const askersOf = (one: Remembered): readonly Endpoint[] =>
      asked.find((record) => identityKey(record) === identityKey(one))?.endpoints ?? [];
    const told = records.map((one) => {
      const namespace = one.namespace ?? servingNamespace(one, askersOf(one)) ?? servingNamespace(one, endpoints);
      return { ...one, namespace };
    });
    known.set(key, told);
    if (mayShare(first, settings)) continue;
    const tenants = told.flatMap(({ namespace }) => namespace ?? []);
    // Being the only one to ask for a record does not make it a stranger's, beside those who have the name.
    const isStrangers = (one: Remembered): boolean => {
      const [only = "", ...others] = new Set(askersOf(one).map(({ source }) => source.namespace));
      return !!one.sets?.length && only !== "" && others.length === 0 && !tenants.includes(only);
    };
    const inDoubt = told.filter((one) => one.namespace === undefined && (tenants.length === 0 || isStrangers(one)));
    const kept = inDoubt.map((one) => {
      const [{ source }] = [...askersOf(one), ...endpoints] as [Endpoint];
      const keeper = standIn(one, { ...source, namespace: undefined }, UNTOLD);
      return { ...first, type: one.type, setIdentifier: one.setIdentifier, endpoints: [keeper] };
    });
    const isFree = (record: Placed): boolean => !kept.some((one) => identityKey(one) === identityKey(record));
    asking.set(key, [...(tenants.length > 0 ? asked.filter(isFree) : []), ...kept]);
  }
  return { placed: [...asking.values()].flat(), live: [...known.values()].flat() };
}
