// The health checks that a deployment makes and deletes. Names share them, so that follows from all its names together.
import { isDeepStrictEqual } from "node:util";
import { describeProbe, targetsOf, type CheckSpec, type ListedCheck } from "../../dns/health-check";
import type { RecordSet } from "../../dns/record-set";
import type { Zone } from "../../dns/zone";
import { referenceIn } from "../../ownership/check-reference";
import { markerName } from "../../ownership/marker";
import type { NameView } from "../../ownership/name-view";
import type { Account } from "../../reconcile/account";
import { CheckUsage, type ZoneReader } from "../../reconcile/check-usage";
import { idsOf, type CheckRequest, type HealthChecks } from "../../reconcile/health-checks";
import { hasPlaceholder, hasSecret, LATER, SECRET } from "../placeholders";
import { hiddenContent, statedSets, type Step } from "./shown";

export interface CheckRow {
  readonly healthCheck: "create" | "delete";
  readonly id?: string;
  /** Left out where it may hold a secret. */
  readonly description?: string;
  readonly uncertain?: true;
}

/** What the steps at one name have done. */
export interface Rehearsed {
  readonly zones: ReadonlyMap<string, { readonly after: NameView }>;
  /** A check that is yet to be made has its caller reference for an id. */
  readonly made: ListedCheck[];
  readonly sweeps: { readonly account: Account; readonly zone: Zone; readonly stack: string }[];
}

/** An account's checks, with what would be made or swept only noted. */
export function rehearsedChecks(
  account: Account,
  { made, sweeps }: Rehearsed,
  fail: (error: Error) => never,
): Pick<HealthChecks, "list" | "find" | "use" | "sweep"> {
  const find: HealthChecks["find"] = (scope, spec) => account.checks.find(scope, spec).catch(fail);
  function make({ scope }: CheckRequest, spec: CheckSpec): string {
    const id = referenceIn(scope, JSON.stringify(spec));
    made.push({ id, reference: id, spec, children: "anyOf" in spec ? spec.anyOf : [] });
    return id;
  }
  return {
    find,
    list: () => account.checks.list(),
    use: (request, write) =>
      idsOf(request, async (spec) => (await find(request.scope, spec)) ?? make(request, spec)).then(write),
    sweep: async (zone, stack) => void sweeps.push({ account, zone, stack }),
  };
}

export function withUnknownId(set: RecordSet | undefined, { made }: Rehearsed): RecordSet | undefined {
  if (!set?.routing || !made.some(({ id }) => id === set.routing?.healthCheckId)) return set;
  return { ...set, routing: { ...set.routing, healthCheckId: LATER } };
}

/** The zone as the deployment leaves it. */
function zoneAfter(account: Account, zone: Zone, all: readonly Rehearsed[]): ZoneReader {
  const views = all.flatMap(({ zones }) => zones.get(zone.id)?.after ?? []);
  const written = [
    ...views.map(({ name, sets }) => [name, sets] as const),
    ...views.map(({ name, markerSets }) => [markerName(name, zone.name), markerSets] as const),
  ];
  const listAll: ZoneReader["listAll"] = async () => new Map([...(await account.records(zone).listAll()), ...written]);
  return { listAll, view: async (name) => ({ name, sets: (await listAll()).get(name) ?? [] }) };
}

function describeSpec(spec: CheckSpec): string {
  if ("anyOf" in spec) return `healthy while any of ${spec.anyOf.length} others is`;
  if (!hasPlaceholder(spec)) return describeProbe(spec);
  return hasSecret(spec) ? SECRET : LATER;
}

/** Whether the preview itself shows what a check does. */
function isShown(spec: CheckSpec, steps: readonly Step[]): boolean {
  if ("anyOf" in spec) return true;
  const { target, ...settings } = spec;
  const alike = steps.flatMap(({ old }) => (old && isDeepStrictEqual(old.healthCheck, settings) ? old : []));
  return alike.some((old) => statedSets(old).flatMap(targetsOf).includes(target));
}

export async function checkRows(all: readonly Rehearsed[], steps: readonly Step[]): Promise<CheckRow[]> {
  const made = new Map(all.flatMap((one) => one.made).map((check) => [check.id, check]));
  const sweeps = new Map(all.flatMap((one) => one.sweeps).map((sweep) => [`${sweep.zone.id} ${sweep.stack}`, sweep]));
  const unused = new Map<string, ListedCheck>();
  for (const { account, zone, stack } of sweeps.values()) {
    const usage = new CheckUsage((other) => zoneAfter(account, other, all), account.listZones);
    const checks = [...(await account.checks.list()), ...made.values()];
    for (const check of await usage.unused(checks, zone, stack)) unused.set(check.id, check);
  }
  // What is hidden may turn out to be just what a check probes already.
  const uncertain = steps.some(({ next }) => next?.healthCheck && hiddenContent(next)) || undefined;
  const created = [...made.values()].filter(({ id }) => !unused.has(id));
  const deleted = [...unused.values()].filter(({ id }) => !made.has(id));
  const describe = ({ spec }: ListedCheck, isNew: boolean): string | undefined =>
    spec && (isNew || isShown(spec, steps)) ? describeSpec(spec) : undefined;
  return [
    ...deleted.map((one): CheckRow => ({
      healthCheck: "delete",
      id: one.id,
      description: describe(one, false),
      uncertain,
    })),
    ...created.map((one): CheckRow => ({ healthCheck: "create", description: describe(one, true), uncertain })),
  ];
}
