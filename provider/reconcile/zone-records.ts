// The write loop: read a name, plan, swap; and again if someone got there first.
import { isDeepStrictEqual } from "node:util";
import { UserError } from "../base/errors";
import { isWithin } from "../dns/name";
import type { ListedSet } from "../dns/record-set";
import type { Zone } from "../dns/zone";
import type { Author } from "../ownership/claim";
import { markerName } from "../ownership/marker";
import type { NameView, StrayMarker } from "../ownership/name-view";
import { NO_CHANGES, type Accepted, type Plan, type PutRequest, type Refused } from "../ownership/plan";
import { namesToConsult, needsRecorded, needsStrays, planPut } from "../ownership/plan-put";
import { mayUncover, planRemove, type RemoveRequest } from "../ownership/plan-remove";
import { withoutNext } from "../ownership/policy-change";
import { strayMarkers } from "../ownership/stray-markers";
import { Answers } from "../route53/answers";
import type { RecordApi } from "../route53/api";
import { Batcher } from "../route53/batcher";
import { backOff, type Clock } from "../base/clock";
import { isDenial, isMissingAliasTarget, isRace, isRejection, isZoneGone } from "../route53/errors";
import { Page } from "../route53/page";
import { PageCache } from "../route53/page-cache";
import { allowsAny, likelyNames } from "./denial";
import { claimsIn, claimsOf } from "../ownership/marker-claims";
import { withMarkerPlaced } from "./marker-place";
import { consult, readName, type Snapshot } from "./read-name";

/** What a write can ask about the stack's other resources. */
export interface RestOfRun {
  /** Names the stack in the batch's comment. It is never a resource's `owner`, which may be a secret. */
  readonly stack?: string;
  /** Whether this run has yet to write a record at a name, so that an alias to it is worth another try. */
  readonly willWrite?: (name: string) => boolean;
  readonly recorded?: () => Promise<NameView["recorded"]>;
  /** The names that the run declares. */
  readonly names?: () => readonly string[];
}

export interface Planner<P extends Plan> extends RestOfRun {
  /** `committed` says that an earlier plan of this operation is known to have been written. */
  plan(view: NameView, revision: string, committed: boolean): P;
  namesToConsult?(view: NameView): readonly string[];
  needsStrays?(view: NameView): boolean;
  needsRecorded?(view: NameView): boolean;
  readonly mayWriteZone?: () => Promise<boolean>;
}

export interface Applied<P extends Plan> {
  readonly plan: P;
  readonly changeId?: string;
  /** The plans that were sent. One whose reply was lost may be written, although `plan` then has nothing to do. */
  readonly sent: readonly Accepted[];
}

/** Sees each plan of a put before it is sent, and may throw. */
export type Veto = (view: NameView, request: PutRequest, plan: Plan) => void;

interface Failure {
  readonly error: unknown;
  readonly suspected: boolean;
  readonly view: NameView;
  /** An alias's target was on its way when the batch was sent. */
  readonly early: boolean;
}

/** How old a page may be for the finding that nothing needs to be written. */
const TRUSTED_AGE_MS = 30_000;
const ALIAS_TARGET_WAIT_MS = 20_000;
/** A race that leaves no trace is possible, when a marker comes and goes; several in a row are something else. */
const TRACELESS_RACES = 3;

const MAX_COMMENT_LENGTH = 256;

/** Change History and CloudTrail keep it. */
const commentFor = (stack: string | undefined): string =>
  `pulumi-kube-route53${stack === undefined ? "" : `, stack ${stack}`}`.slice(0, MAX_COMMENT_LENGTH);

const putPlanner = (request: PutRequest, veto?: Veto): Planner<Plan> => ({
  plan(view, revision, committed) {
    const plan = planPut(view, committed ? { ...request, touch: false } : request, revision);
    if (request.trial && plan.kind === "accepted") return NO_CHANGES;
    veto?.(view, request, plan);
    return plan;
  },
  namesToConsult: (view) => namesToConsult(view, request),
  needsStrays: (view) => needsStrays(view, request),
  needsRecorded: (view) => needsRecorded(view, request),
});

/** The records of one zone. All resources of a process share one, and so its pages and its batches. */
export class ZoneRecords {
  private readonly pages: PageCache;
  private readonly batcher: Batcher;
  private readonly turns = new Map<string, Promise<unknown>>();
  private strays?: Promise<readonly StrayMarker[]>;
  private isWritable?: Promise<boolean>;
  private readonly answers = new Answers();
  private lastChangeId?: string;

  constructor(
    private readonly api: RecordApi,
    readonly zone: Zone,
    private readonly clock: Clock,
    private readonly deadlineMs: number,
    private readonly veto?: Veto,
  ) {
    this.pages = new PageCache(api, zone.id, clock);
    this.batcher = new Batcher(api, zone.id, clock);
  }

  /** What stands at a name. With a request, also what `planPut` needs for it. */
  async view(name: string, request?: PutRequest): Promise<NameView> {
    return (await this.read(name, 0, request && putPlanner(request))).view;
  }

  /** What stands at a name, without its marker. */
  async setsAt(name: string, since = 0): Promise<readonly ListedSet[]> {
    return (await this.pages.read(name, since, markerName(name, this.zone.name))).page.at(name);
  }

  /** Whether the name, or any name below it, has a set. */
  async exists(name: string): Promise<boolean> {
    const { page } = await this.pages.read(name, 0);
    return [...page.sets.keys(), page.next ?? ""].some((other) => isWithin(other, name));
  }

  /** Every set in the zone, by name. Pages are no snapshot, so this is never the ground of a write. */
  async listAll(onProgress?: (sets: number) => void): Promise<Map<string, readonly ListedSet[]>> {
    const all = new Map<string, readonly ListedSet[]>();
    let count = 0;
    let start: string | undefined;
    do {
      const page = await Page.read(this.api, this.zone.id, start);
      for (const [name, sets] of page.sets) {
        all.set(name, sets);
        count += sets.length;
      }
      onProgress?.(count);
      start = page.next;
    } while (start !== undefined);
    return all;
  }

  put(name: string, request: PutRequest, run?: RestOfRun): Promise<Applied<Plan>> {
    const mayWriteZone = (): Promise<boolean> => this.mayWriteAny(request, run);
    return this.apply(name, { ...putPlanner(request, this.veto), ...run, mayWriteZone });
  }

  /** Whether the credentials may write any name that this owner holds or declares in the zone. It is asked once. */
  mayWriteAny(author: Author, run?: RestOfRun): Promise<boolean> {
    return (this.isWritable ??= this.listAll().then((listing) =>
      allowsAny(this.api, this.zone, likelyNames(this.zone, listing, author, run?.names?.() ?? [])),
    ));
  }

  async remove(name: string, request: RemoveRequest, run?: RestOfRun): Promise<Applied<Accepted | Refused>> {
    const removal = (seen: (view: NameView) => NameView): Promise<Applied<Accepted | Refused>> =>
      this.apply(name, {
        ...run,
        plan: (view, revision) => planRemove(seen(view), request, revision),
        needsRecorded: (view) => mayUncover(view, request),
        mayWriteZone: () => this.mayWriteAny(request, run),
      });
    try {
      return await removal((view) => view);
    } catch (error) {
      // It may have carried out another stack's change of policy. If Route 53 refuses that, it must not stop a delete.
      if (!isRejection(error) || !claimsOf(await this.view(name)).some(({ next }) => next)) throw error;
      return removal((view) => ({ ...view, claims: claimsIn(view.markerSets)?.map(withoutNext) }));
    }
  }

  /** Plans and writes until it holds. Operations on one name take turns, since they would only race each other. */
  apply<P extends Plan>(name: string, planner: Planner<P>): Promise<Applied<P>> {
    const result = (this.turns.get(name) ?? Promise.resolve()).then(() => this.converge(name, planner));
    const done = (): unknown => this.turns.get(name) === turn && this.turns.delete(name);
    const turn: Promise<unknown> = result.then(done, done);
    this.turns.set(name, turn);
    return result;
  }

  /** The id of the latest batch, once the writes under way have ended. */
  async lastChange(): Promise<string | undefined> {
    await Promise.all(this.turns.values());
    return this.lastChangeId;
  }

  private async read(name: string, since: number, planner?: Planner<Plan>): Promise<Snapshot> {
    const snapshot = await readName(this.pages, { zone: this.zone, name }, since);
    const others = planner?.namesToConsult?.(snapshot.view) ?? [];
    if (others.length === 0) return snapshot;
    const view = await consult(this.pages, snapshot.view, others, since);
    return { ...snapshot, view: planner?.needsStrays?.(view) ? { ...view, strays: await this.findStrays() } : view };
  }

  /** It lists the whole zone, so it is done once, unless it fails. */
  private findStrays(): Promise<readonly StrayMarker[]> {
    return (this.strays ??= this.listAll().then(
      (listing) => strayMarkers(this.zone, listing),
      (error: unknown) => {
        this.strays = undefined;
        throw error;
      },
    ));
  }

  private checksOcclusion(): Promise<boolean | undefined> {
    return this.answers.get("guardrails", () =>
      this.api.guardrailsOf(this.zone.id).then(
        (names) => names.includes("NS_OCCLUSION_CHECK"),
        (error: unknown) => {
          if (!isDenial(error)) throw error;
          return undefined;
        },
      ),
    );
  }

  private revision(): string {
    return Math.floor(this.clock.random() * 2 ** 52).toString(36);
  }

  private async converge<P extends Plan>(name: string, planner: Planner<P>): Promise<Applied<P>> {
    const [startMoment, startTime] = [this.pages.now(), this.clock.now()];
    const sent: Accepted[] = [];
    let since = 0;
    let changeId: string | undefined;
    let failure: Failure | undefined;
    let [failures, traceless] = [0, 0];
    for (;;) {
      const { view, moment, time } = await this.read(name, since, planner).catch((error: unknown) => {
        throw failure && !isRace(failure.error) ? failure.error : error;
      });
      const recorded = planner.needsRecorded?.(view) ? await planner.recorded?.() : undefined;
      const plan = planner.plan({ ...view, recorded }, this.revision(), changeId !== undefined);
      // Where no swap will check what was read, it has to be fresh.
      const fresh = since > 0 || (moment > startMoment && !view.elsewhere);
      const trusted =
        plan.kind === "accepted" && !plan.unguarded && (plan.changes.length > 0 || startTime - time < TRUSTED_AGE_MS);
      if (!fresh && !trusted) {
        since = startMoment;
        continue;
      }
      if (plan.kind !== "accepted" || plan.changes.length === 0) return { plan, changeId, sent };

      const elapsed = this.clock.now() - startTime;
      const early = plan.changes.some(({ set }) => set.alias && planner.willWrite?.(set.alias.dnsName));
      const unchanged = failure !== undefined && isDeepStrictEqual(failure.view, view);
      if (failure && unchanged && !failure.suspected) {
        const targetOnItsWay =
          isMissingAliasTarget(failure.error, this.zone.id) &&
          (early || failure.early) &&
          elapsed < Math.min(ALIAS_TARGET_WAIT_MS, this.deadlineMs);
        if (!targetOnItsWay && !(isRace(failure.error) && ++traceless < TRACELESS_RACES)) throw failure.error;
      } else if (failures > 1 && elapsed > this.deadlineMs) {
        throw new UserError(
          `${name} kept changing for ${this.deadlineMs / 1000} s while this run tried to write it. Run again when the other writers are done.`,
        );
      }

      const changes = await withMarkerPlaced(view, plan, {
        checksOcclusion: () => this.checksOcclusion(),
        setsAt: (other) => this.setsAt(other, since),
      });
      sent.push(plan);
      const submission = await this.batcher.submit(changes, unchanged, commentFor(planner.stack), planner.mayWriteZone);
      if ("unsent" in submission) throw submission.error;
      this.pages.invalidate([name, ...changes.map((change) => change.name)]);
      if ("changeId" in submission) {
        changeId = this.lastChangeId = submission.changeId;
        failure = undefined;
        // A claim on sets that the batch did not touch was not guarded by it, so look once more.
        if (!plan.unguarded) return { plan, changeId, sent };
      } else {
        if (isZoneGone(submission.error)) throw submission.error;
        // Whatever the error, the batch may have committed on an attempt whose reply was lost.
        failure = { ...submission, view, early };
        await this.clock.sleep(backOff(this.clock, failures++, 50, 2000));
      }
      since = this.pages.now();
    }
  }
}
