// The health checks of one account. One is found by its caller reference and its settings, never by what a stack has
// stored, so a run that was cut short, or a write outside a run, leaves nothing that the next cannot find. None is ever
// updated: other settings are another check.
import { isDeepStrictEqual } from "node:util";
import type { Clock } from "../base/clock";
import { targetsOf, type CheckIds, type CheckSpec, type HealthCheck, type ListedCheck } from "../dns/health-check";
import type { RecordSet } from "../dns/record-set";
import type { Zone } from "../dns/zone";
import { referenceIn } from "../ownership/check-reference";
import { Answers } from "../route53/answers";
import type { Route53Api } from "../route53/api";
import { configOf, listedCheck } from "../route53/check-wire";
import { hasCode } from "../route53/errors";
import type { CheckUsage } from "./check-usage";

/** How long the stack's other process, a run or the watcher, may take to name a check that it has made. */
const GRACE_MS = 5000;

/** Does `work` once `ready`. It may return sooner, and then answers for their failure. */
export type Postpone = (ready: Promise<unknown>, work: () => Promise<void>) => Promise<void>;

/** The checks that one record asks for. */
export interface CheckRequest {
  /** See `stackMark` and `scopeOf`. */
  readonly stack: string;
  readonly scope: string;
  /** The stack's name, for the comment of a batch. */
  readonly author: string;
  readonly settings: HealthCheck;
  readonly zone: Zone;
  readonly name: string;
  readonly sets: readonly RecordSet[];
  /** It has no sets, and the settings are for those that it keeps. */
  readonly awaitsAddress?: boolean;
}

/** A set with one target gets a check of it. One with several is healthy while any of them is. */
export async function idsOf(
  { settings, sets }: CheckRequest,
  idOf: (spec: CheckSpec) => Promise<string>,
): Promise<CheckIds> {
  const ids: Record<string, string> = {};
  for (const set of sets) {
    const anyOf: string[] = [];
    for (const target of targetsOf(set)) anyOf.push(await idOf({ ...settings, target }));
    ids[set.type] = anyOf.length > 1 ? await idOf({ anyOf: anyOf.sort() }) : (anyOf[0] ?? "");
  }
  return ids;
}

export class HealthChecks {
  /** The listing and the checks that were made since. A sweep drops them. */
  private answers = new Answers();
  private readonly writes = new Set<Promise<unknown>>();
  private readonly dueSweeps = new Map<string, Promise<void>>();
  private sweeping?: Promise<unknown>;

  constructor(
    private readonly api: Route53Api,
    private readonly clock: Clock,
    private readonly usage: CheckUsage,
    private readonly untilInSync: () => Promise<unknown>,
    private readonly postpone: Postpone = (ready, work) => ready.then(work),
  ) {}

  list(): Promise<ListedCheck[]> {
    return this.answers.get("list", async () => (await this.api.listHealthChecks()).map(listedCheck));
  }

  /** What each of Route 53's checkers last saw. */
  reports(id: string): Promise<string[]> {
    return this.api.getHealthCheckStatus(id);
  }

  /** Where two processes have raced to make the same check, all records settle on one, and the other goes. */
  async find(scope: string, spec: CheckSpec): Promise<string | undefined> {
    const matches = (await this.list()).filter(
      (check) => check.reference.startsWith(scope) && isDeepStrictEqual(check.spec, spec),
    );
    return matches.map(({ id }) => id).sort()[0];
  }

  /** Makes the checks that are missing, and keeps them from a sweep until `write` has named them. */
  async use<T>(request: CheckRequest, write: (ids: CheckIds) => Promise<T>): Promise<T> {
    while (this.sweeping) await this.sweeping;
    const written = idsOf(request, (spec) => this.ensure(request, spec)).then(write);
    const done: Promise<unknown> = written.catch(() => undefined).then(() => this.writes.delete(done));
    this.writes.add(done);
    return written;
  }

  async unused(zone: Zone, stack?: string): Promise<ListedCheck[]> {
    return this.usage.unused(await this.list(), zone, stack);
  }

  /** Deletes the checks that a stack has made for a zone and that nothing names. Those who ask together share one. */
  sweep(zone: Zone, stack: string): Promise<void> {
    const key = `${zone.id} ${stack}`;
    const look = (): Promise<ListedCheck[]> => {
      this.dueSweeps.delete(key);
      return this.unused(zone, stack);
    };
    const due = this.dueSweeps.get(key) ?? this.betweenWrites(look).then((found) => this.retire(found, zone, stack));
    this.dueSweeps.set(key, due);
    return due;
  }

  /** A name server that still has the old set would take its deleted check for healthy, and answer with a dead target. */
  private async retire(found: readonly ListedCheck[], zone: Zone, stack: string): Promise<void> {
    if (found.length === 0) return;
    const deleteStillUnused = async (): Promise<void> => {
      const unused = await this.unused(zone, stack);
      const newer = unused.filter(({ id }) => !found.some((check) => check.id === id));
      const spared = newer.flatMap(({ id, children }) => [id, ...children]);
      for (const { id } of unused.filter((check) => !spared.includes(check.id))) {
        await this.api.deleteHealthCheck(id).catch((error: unknown) => {
          if (!hasCode(error, "NoSuchHealthCheck")) throw error;
        });
      }
    };
    const ready = Promise.all([this.untilInSync(), this.clock.sleep(GRACE_MS)]);
    await this.postpone(ready, () => this.betweenWrites(deleteStillUnused));
  }

  /** Does `work` on a fresh listing, while no write of this process is between finding a check and naming it. */
  private async betweenWrites<T>(work: () => Promise<T>): Promise<T> {
    do await Promise.all([this.sweeping, ...this.writes]);
    while (this.sweeping ?? this.writes.size > 0);
    this.answers = new Answers();
    const done = work().finally(() => {
      this.answers = new Answers();
      this.sweeping = undefined;
    });
    this.sweeping = done.catch(() => undefined);
    return done;
  }

  private async ensure({ scope, zone, name }: CheckRequest, spec: CheckSpec): Promise<string> {
    const config = configOf(spec);
    const settings = JSON.stringify(config);
    const create = (seed: string): Promise<string> => this.api.createHealthCheck(referenceIn(scope, seed), config);
    const make = (): Promise<string> =>
      // Whoever asks for this check sends the same reference, and gets the same check, until a deletion uses that up.
      create(settings).catch(async (error: unknown) => {
        if (!hasCode(error, "HealthCheckAlreadyExists")) throw error;
        return create(settings + (await this.answers.get("chance", async () => this.clock.random())));
      });
    const id = await this.answers.get(scope + settings, async () => (await this.find(scope, spec)) ?? make());
    this.usage.expect(id, zone, name);
    return id;
  }
}
