// Publishes one component's new hosts and addresses ahead of the run that records them. It has no process and no timer
// of its own, and does one thing at a time. docs/dev/watcher.md has the reasoning.
import { isDeepStrictEqual } from "node:util";
import { messageOf, unlessInvalid, UserError } from "../base/errors";
import { selectorOf } from "../dns/zone";
import { namesAbove } from "../kubernetes/decide/tenancy";
import { withUnrecorded } from "../kubernetes/guard/recall";
import type { Remembered } from "../kubernetes/guard/remembered";
import { wantIn, type Inputs, type Props } from "../lifecycle/inputs";
import { nameOf } from "../program/kubernetes-dns/neighbours";
import type { Accounts } from "../reconcile/account";
import { Child } from "./child";
import type { Done, Turns } from "./consent";
import { hostOf, type Host } from "./hosts";
import { outlookOf, type Current, type Outlook, type Wish } from "./outlook";
import type { Briefing } from "./report";
import { Deferred, Round, type Surroundings } from "./round";
import { childClaimsIn, scopeOf, type Scope } from "./unrecorded";

/** What a component needs of Pulumi: a run that only records, or one that changes the zone. */
export type Need = "nothing" | "record" | "run";

export class Publisher implements Turns {
  /** A write has failed, and is to be tried again. */
  hasFailed = false;
  /** Another update has ended, and the program has not been asked since. */
  isInDoubt = false;
  private briefing!: Briefing;
  private accounts!: Pick<Accounts, "get">;
  private scopes: readonly Scope[] = [];
  private memory!: Briefing["before"];
  private readonly children = new Map<string, Child>();
  private isListed = false;
  /** What the last run that succeeded has recorded, and what one would now. */
  private recorded?: Outlook;
  private latest?: Outlook;
  private isStale = true;
  private mayWrite = false;
  private queue: Promise<unknown> = Promise.resolve();
  private lastError?: string;

  /** @param prefix The URN of its records, less their names. */
  constructor(
    readonly prefix: string,
    private readonly surroundings: Surroundings,
  ) {}

  private inTurn<T>(work: () => T | Promise<T>): Promise<T> {
    const result = this.queue.then(work);
    this.queue = result.catch(() => {});
    return result;
  }

  private child(name: string): Child {
    const child = this.children.get(name) ?? new Child();
    this.children.set(name, child);
    return child;
  }

  private childAt(urn: string): Child {
    return this.child(urn.slice(this.prefix.length));
  }

  private each<T>(pick: (child: Child) => T | undefined): T[] {
    return [...this.children.values()].map(pick).filter((one) => one !== undefined);
  }

  private readonly scopeAt = ({ zone }: Pick<Inputs, "zone">): Scope | undefined =>
    this.scopes.find((scope) => scope.zone.id === selectorOf(zone).id);

  private outlook(memory: Briefing["before"], current?: Current): Promise<Outlook> {
    return outlookOf(this.briefing, { ...memory, claimed: this.each(({ found }) => found) }, current);
  }

  /** One cause is said once, however many records it strikes and however often. */
  private async attempt(work: readonly Promise<unknown>[]): Promise<boolean> {
    const errors = (await Promise.allSettled(work)).flatMap((one) => (one.status === "rejected" ? [one.reason] : []));
    const messages = errors.filter((error) => !(error instanceof Deferred)).map(messageOf);
    const error = messages[0] && `${messages[0]}${messages.length > 1 ? ` (and ${messages.length - 1} more)` : ""}`;
    if (error && error !== this.lastError) this.surroundings.say(`error: ${error}`);
    if (work.length > 0) this.lastError = error;
    return errors.length === 0;
  }

  /** Finds the component's claims, among them those of a watcher that was killed before its run. */
  private async list(): Promise<boolean> {
    if (this.isListed) return true;
    this.isListed = true;
    const round = new Round(this.accounts, this.surroundings);
    const listing = Promise.all(this.scopes.map((scope) => childClaimsIn(scope, round)));
    if (!(await this.attempt([listing]))) return (this.isListed = false);
    const claims = new Map((await listing).flat().map((one) => [one.record.child, one]));
    const published = new Set(this.memory.records.filter((one) => one.published).map(({ child }) => child));
    for (const name of new Set([...this.children.keys(), ...claims.keys(), ...published]))
      this.child(name).listed(claims.get(name), published.has(name));
    return (this.isStale = true);
  }

  /** Takes what a run has read, if its program is the deployed one. */
  brief(briefing: Briefing, accounts: Pick<Accounts, "get">): Promise<void> {
    return this.inTurn(() => {
      [this.briefing, this.accounts, this.memory] = [briefing, accounts, briefing.before];
      const scopes = briefing.templates.map(scopeOf);
      [this.isListed, this.scopes] = [this.isListed && isDeepStrictEqual(scopes, this.scopes), scopes];
      [this.isInDoubt, this.isStale] = [false, true];
    });
  }

  /** Another update has ended. It may have changed the program, and anything in the zone. */
  doubt(): void {
    [this.isInDoubt, this.isListed] = [true, false];
  }

  /** The cluster has changed. */
  changed(): void {
    this.isStale = true;
  }

  private followAll(wishes: readonly Wish[], retries: boolean, round: Round): Promise<boolean>[] {
    const neighbours = new Set(this.briefing.neighbours);
    const writes = new Map<string, Promise<boolean>>();
    const follow = async (wish: Wish, child: Child): Promise<boolean> => {
      const { after, hostname, zone } = wish.record;
      // Route 53 refuses an alias to a name that has no record yet.
      await Promise.resolve();
      await Promise.allSettled((await after).map(({ remembered }) => writes.get(remembered.child)));
      const index = this.scopes.findIndex((scope) => scope.zone.id === zone.id);
      const [scope, template] = [this.scopes[index], this.briefing.templates[index]];
      if (!scope || !template) return false;
      const names = [hostname, ...namesAbove(wish.record)];
      const hasNeighbour = names.some((name) => neighbours.has(nameOf({ hostname: name, zone })));
      const written = await child.follow(
        wish,
        { round, scope, template, hasNeighbour },
        wish.signature === child.signature,
      );
      if (written?.notice) this.surroundings.say(`warning: ${written.notice}`);
      return Boolean(written?.hasChanged);
    };
    for (const wish of wishes) {
      const name = wish.record.remembered.child;
      const child = this.child(name);
      const isDue = child.signature !== wish.signature || (retries && child.status === "blocked");
      if (isDue && !child.lent) writes.set(name, follow(wish, child));
    }
    return [...writes.values()];
  }

  /**
   * Writes what differs, and gives whether the zone has changed.
   *
   * @param retries Whether to try the blocked hosts again.
   * @param isRestrained Whether every change is left to a run, for a reason that the briefing does not know.
   */
  publish(current: Current, { retries = false, isRestrained = false } = {}): Promise<boolean> {
    return this.inTurn(async () => {
      if (this.isInDoubt) return false;
      this.hasFailed = !(await this.list());
      if (this.isStale || !this.latest) {
        this.isStale = false;
        const records = withUnrecorded(
          this.memory.records,
          this.each((child) => child.unrecorded),
        );
        this.latest = await this.outlook({ ...this.memory, records }, current);
        for (const name of this.latest.absent) this.children.get(name)?.left();
      }
      const { wishes, fails, lacksLists } = this.latest;
      const round = new Round(this.accounts, this.surroundings);
      this.mayWrite = !(isRestrained || this.briefing.restraint || fails || lacksLists || this.hasFailed);
      const blocked = retries
        ? this.each((child) => (child.status === "blocked" && !child.lent ? child : undefined))
        : [];
      const writes = this.mayWrite
        ? this.followAll([...wishes.values()], retries, round)
        : blocked.map((child) => child.lookAgain(round, this.scopeAt).then(() => false));
      if (!(await this.attempt(writes))) this.hasFailed = true;
      return (await Promise.all(writes.map((write) => write.catch(() => false)))).includes(true);
    });
  }

  /** Whether it takes a new briefing to go on. */
  get asks(): boolean {
    return this.isInDoubt || this.hasFailed || Boolean(this.latest?.lacksLists);
  }

  need(): Need {
    const { latest, recorded, mayWrite } = this;
    if (!latest || !recorded || this.isInDoubt) return "nothing";
    if ([...this.children.values()].some(({ demands }) => demands)) return "run";
    const changed = [...latest.wishes].filter(
      ([name, { signature }]) => signature !== recorded.wishes.get(name)?.signature,
    );
    const hasLost = [...latest.absent].some((name) => !recorded.absent.has(name));
    if (hasLost || changed.some(([name]) => this.children.get(name)?.hurries)) return "run";
    if (changed.length > 0 || latest.rest !== recorded.rest) return mayWrite ? "record" : "run";
    // A deployment may have recorded an address that has come and gone.
    const hasWritten = [...this.children.values()].some((one) => one.isNewer || (one.unrecorded && !one.isCreated));
    return hasWritten ? "record" : "nothing";
  }

  /** Undefined while that is not known. */
  hosts(): Host[] | undefined {
    if (!this.latest || this.isInDoubt) return undefined;
    const references = this.latest.references();
    const yielding = new Set(this.memory.records.filter((one) => one.published === false).map(({ child }) => child));
    const statusOf = (name: string): Host["status"] => {
      const { status = "waiting", hurries } = this.children.get(name) ?? {};
      return hurries && yielding.has(name) ? "skipped" : status;
    };
    return this.latest.requests().map((one) => ({ ...hostOf(one, statusOf), object: references.get(one.source) }));
  }

  /** A run is about to list the cluster. It gets what has been published and not recorded. */
  begin(): Promise<Remembered[]> {
    return this.inTurn(async () => {
      await this.list();
      for (const child of this.children.values()) child.isNewer = false;
      return this.each((child) => child.unrecorded);
    });
  }

  write(news: Props): Promise<Props> {
    return this.inTurn(() => this.childAt(news.__context.urn).lend(news));
  }

  isAhead(urn: string): boolean {
    return this.childAt(urn).isAhead;
  }

  delete(urn: string): Promise<void> {
    return this.inTurn(async () => {
      const name = urn.slice(this.prefix.length);
      if (this.latest?.wishes.has(name) && !(await this.outlook(this.briefing.after)).wishes.has(name))
        throw new UserError(`${name} has come back since this run listed the cluster, so it was not deleted.`);
      this.child(name).lent = "delete";
    });
  }

  done({ urn, status }: Done): Promise<void> {
    return this.inTurn(() => {
      const child = this.childAt(urn);
      const inputs = child.lent as unknown as Inputs;
      const zone = typeof inputs === "object" ? this.scopeAt(inputs)?.zone : undefined;
      child.returned(status, zone && unlessInvalid(() => wantIn(inputs, zone).sets));
    });
  }

  /**
   * @param hasRecorded Whether it was an `up`, and succeeded.
   * @param unwanted The children that it has refused, and those that are no longer declared.
   */
  ended(hasRecorded: boolean, unwanted: Record<"refused" | "abandoned", readonly string[]>): Promise<void> {
    return this.inTurn(async () => {
      for (const child of this.children.values()) if (child.lent) child.returned(undefined, undefined);
      const round = new Round(this.accounts, this.surroundings);
      const isGone = (name: string): boolean => this.isInDoubt || !this.latest?.wishes.has(name);
      const removals = [...unwanted.refused, ...unwanted.abandoned.filter(isGone)].map(async (name) => {
        const child = this.child(name);
        const record = child.isCreated ? child.unrecorded : undefined;
        const scope = record?.zone && this.scopeAt({ zone: record.zone.id });
        if (!scope) return;
        await round.remove(scope, record);
        child.listed(undefined, unwanted.refused.includes(name));
      });
      await this.attempt(removals);
      this.isStale ||= hasRecorded || removals.length > 0;
      if (!hasRecorded) return;
      this.memory = this.briefing.after;
      this.recorded = await this.outlook(this.memory);
      const remembered = new Map(this.memory.records.map((record) => [record.child, record]));
      for (const [name, child] of this.children) {
        child.recorded(remembered.get(name));
        if (!remembered.has(name) && !child.unrecorded) this.children.delete(name);
      }
    });
  }
}
