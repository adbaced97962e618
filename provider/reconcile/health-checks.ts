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

const GRACE_MS = 5000;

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
  /** The checks that this process has used, or has seen in use. */
  private readonly familiar = new Set<string>();
  private readonly writes = new Set<Promise<unknown>>();
  private readonly dueSweeps = new Map<string, Promise<string[]>>();
  private sweeping?: Promise<unknown>;

  constructor(
    private readonly api: Route53Api,
    private readonly clock: Clock,
    private readonly usage: CheckUsage,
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

  /**
   * Deletes the checks that a stack has made for a zone and that nothing names.
   *
   * @param released Those that the caller knows to have been in use.
   */
  async sweep(zone: Zone, stack: string, released: readonly string[] = []): Promise<void> {
    for (const id of released) this.familiar.add(id);
    const strange = await this.nextSweep(zone, stack);
    if (strange.length === 0) return;
    // A killed run has left them, or the stack's other process, a run or the watcher, is about to name them.
    await this.clock.sleep(GRACE_MS);
    for (const id of strange) this.familiar.add(id);
    await this.nextSweep(zone, stack);
  }

  /** Those who ask together share one. */
  private nextSweep(zone: Zone, stack: string): Promise<string[]> {
    const key = `${zone.id} ${stack}`;
    const due = this.dueSweeps.get(key) ?? this.sweepInTurn(zone, stack, () => this.dueSweeps.delete(key));
    this.dueSweeps.set(key, due);
    return due;
  }

  private async sweepInTurn(zone: Zone, stack: string, onStart: () => void): Promise<string[]> {
    do await Promise.all([this.sweeping, ...this.writes]);
    while (this.sweeping ?? this.writes.size > 0);
    onStart();
    const swept = this.deleteUnused(zone, stack).finally(() => {
      this.answers = new Answers();
      this.sweeping = undefined;
    });
    this.sweeping = swept.catch(() => undefined);
    return swept;
  }

  /** Gives the unused checks that it has spared, since it knows nothing of them. */
  private async deleteUnused(zone: Zone, stack: string): Promise<string[]> {
    this.answers = new Answers();
    const unused = await this.unused(zone, stack);
    for (const { id, children } of unused) {
      if (this.familiar.has(id)) for (const child of children) this.familiar.add(child);
    }
    const strange = unused.filter(({ id }) => !this.familiar.has(id));
    const spared = strange.flatMap(({ id, children }) => [id, ...children]);
    for (const { id } of unused.filter((check) => !spared.includes(check.id))) {
      await this.api.deleteHealthCheck(id).catch((error: unknown) => {
        if (!hasCode(error, "NoSuchHealthCheck")) throw error;
      });
    }
    return spared;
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
    this.familiar.add(id);
    this.usage.expect(id, zone, name);
    return id;
  }
}
