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
import type { Postpone } from "../reconcile/health-checks";
import { Child } from "./child";
import { hostOf, type ComponentHosts, type Host } from "./hosts";
import { outlookOf, type Current, type Outlook, type Wish } from "./outlook";
import type { Briefing, Done, Turn, Turns } from "./report";
import { Deferred, Round, type Surroundings, type Written } from "./round";
import type { Need } from "./schedule";
import { recordUrn } from "./targets";
import { childClaimsIn, scopeOf, type Scope } from "./unrecorded";

/** So that one record which was deleted by hand holds up no new host. */
const WITNESSES = 3;

export class Publisher implements Turns {
  /** A write has failed, and is to be tried again. */
  hasFailed = false;
  /** Another update has ended, and the program has not been asked since. */
  isInDoubt = false;
  briefing!: Briefing;
  /** The URN of its records, less their names. */
  readonly prefix: string;
  private accounts!: Pick<Accounts, "get">;
  private scopes: readonly Scope[] = [];
  private memory!: Briefing["before"];
  private readonly children = new Map<string, Child>();
  private isListed = false;
  private recorded?: Outlook;
  private latest?: Outlook;
  private isStale = true;
  private mayWrite = false;
  private queue: Promise<unknown> = Promise.resolve();
  /** Settles once all that the sweeps so far wait for has come. */
  private sweepsReady = Promise.resolve();
  private lastError?: string;

  constructor(
    private readonly component: string,
    private readonly surroundings: Surroundings,
  ) {
    this.prefix = recordUrn(component, "");
  }

  private inTurn<T>(work: () => T | Promise<T>): Promise<T> {
    const result = this.queue.then(work);
    this.queue = result.catch(() => {});
    return result;
  }

  /** An old health check outlasts its record by up to a minute, for which no new address may wait. */
  private readonly postpone: Postpone = async (ready, work) => {
    // A round knows only of its own changes, and an earlier one may have left the check unused.
    this.sweepsReady = Promise.allSettled([this.sweepsReady, ready]).then(() => {});
    void this.attempt([Promise.all([ready, this.sweepsReady]).then(() => this.inTurn(work))]);
  };

  private child(name: string): Child {
    const child = this.children.get(name) ?? new Child();
    this.children.set(name, child);
    return child;
  }

  private readonly nameAt = (urn: string): string => urn.slice(this.prefix.length);

  private round(): Round {
    return new Round(this.accounts, this.surroundings, this.postpone);
  }

  private each<T>(pick: (child: Child) => T | undefined): T[] {
    return [...this.children.values()].map(pick).filter((one) => one !== undefined);
  }

  private readonly scopeAt = ({ zone }: Pick<Inputs, "zone">): Scope | undefined =>
    this.scopes.find((scope) => scope.zone.id === selectorOf(zone).id);

  private outlook(memory: Briefing["before"], current?: Current): Promise<Outlook> {
    return outlookOf(this.briefing, { ...memory, claimed: this.each(({ found }) => found) }, current);
  }

  /** Gives the results, or nothing if any has failed. One cause is said once, however many records it strikes. */
  private async attempt<T>(work: readonly Promise<T>[]): Promise<T[] | undefined> {
    const errors = (await Promise.allSettled(work)).flatMap((one) => (one.status === "rejected" ? [one.reason] : []));
    const [first, ...more] = errors.filter((error) => !(error instanceof Deferred)).map(messageOf);
    const error = first && first + (more.length > 0 ? ` ${more.length} more writes have failed.` : "");
    if (error && error !== this.lastError) this.surroundings.say(`error: ${error}`);
    if (work.length > 0) this.lastError = error;
    return errors.length > 0 ? undefined : Promise.all(work);
  }

  /** Finds the component's claims, among them those of a watcher that was killed before its run. */
  private async list(): Promise<boolean> {
    if (this.isListed) return true;
    this.isListed = true;
    const round = this.round();
    const listings = await this.attempt(this.scopes.map((scope) => childClaimsIn(scope, round)));
    this.isListed &&= listings !== undefined;
    if (!listings) return false;
    const claims = new Map(listings.flat().map((one) => [one.record.child, one]));
    const published = new Set(this.memory.records.filter((one) => one.published).map(({ child }) => child));
    for (const name of new Set([...this.children.keys(), ...claims.keys(), ...published]))
      this.child(name).listed(claims.get(name), published.has(name));
    this.changed();
    return true;
  }

  /** Takes what a run has read, if its program is the deployed one. */
  brief(briefing: Briefing, accounts: Pick<Accounts, "get">): Promise<void> {
    return this.inTurn(() => {
      const scopes = briefing.templates.map(scopeOf);
      this.isListed &&= isDeepStrictEqual(scopes, this.scopes);
      this.scopes = scopes;
      this.briefing = briefing;
      this.accounts = accounts;
      this.memory = briefing.before;
      this.isInDoubt = false;
      this.changed();
    });
  }

  /** Another update has ended. It may have changed the program, and anything in the zone. */
  doubt(): void {
    this.isInDoubt = true;
    this.isListed = false;
  }

  /** The next round has to derive again. */
  changed(): void {
    this.isStale = true;
  }

  private async derive(current: Current): Promise<Outlook> {
    if (this.latest && !this.isStale) return this.latest;
    this.isStale = false;
    const unrecorded = this.each((child) => child.unrecorded);
    const records = withUnrecorded(this.memory.records, unrecorded);
    this.latest = await this.outlook({ ...this.memory, records }, current);
    // By the time that one comes back, a successor may have displaced it.
    for (const name of this.latest.absent) this.children.get(name)?.forget();
    return this.latest;
  }

  /**
   * Whether the component still has a recorded claim, if it had any. A destroy enters the history only when it ends, which
   * may be long after it has removed the records, and the watcher may not live to take back what it creates meanwhile.
   */
  private async isStanding(round: Round): Promise<boolean> {
    if (this.surroundings.holdsLock()) return true;
    const recorded = this.memory.records.filter(({ child }) => this.children.get(child)?.isWitness);
    for (const record of recorded.slice(0, WITNESSES)) {
      const scope = record.zone && this.scopeAt({ zone: record.zone.id });
      if (scope && (await round.claimsOf(scope, record)).length > 0) return true;
    }
    return recorded.length === 0;
  }

  private follow(wishes: Outlook["wishes"], retries: boolean, round: Round): Promise<Written | undefined>[] {
    const neighbours = new Set(this.briefing.neighbours);
    const writes = new Map<string, Promise<Written | undefined>>();
    let standing: Promise<boolean> | undefined;
    const isStanding = (): Promise<boolean> => (standing ??= this.isStanding(round));
    const write = async (wish: Wish, child: Child): Promise<Written | undefined> => {
      const { after, hostname, zone } = wish.record;
      // Route 53 refuses an alias to a name that has no record yet.
      await Promise.allSettled((await after).map(({ remembered }) => writes.get(remembered.child)));
      const index = this.scopes.findIndex((scope) => scope.zone.id === zone.id);
      const [scope, template] = [this.scopes[index], this.briefing.templates[index]];
      const names = [hostname, ...namesAbove(wish.record)];
      const hasNeighbour = names.some((name) => neighbours.has(nameOf({ hostname: name, zone })));
      const written =
        scope && template && (await child.follow(wish, { round, scope, template, hasNeighbour, isStanding }));
      if (written?.notice) this.surroundings.say(`warning: ${written.notice}`);
      return written;
    };
    for (const [name, wish] of wishes) {
      const child = this.child(name);
      const isDue = child.signature !== wish.signature || (retries && child.isUnsure);
      if (isDue && !child.lent) writes.set(name, write(wish, child));
    }
    return [...writes.values()];
  }

  /** Writes what differs, and gives whether the zone has changed. `retries` adds the hosts that it is unsure of. */
  publish(current: Current, retries: boolean): Promise<boolean> {
    return this.inTurn(async () => {
      if (this.isInDoubt) return false;
      const isListed = await this.list();
      const { wishes, fails, lacksLists } = await this.derive(current);
      this.mayWrite = isListed && !(this.surroundings.isRestrained() || fails || lacksLists);
      const round = this.round();
      const blocked = this.each((child) => (retries && child.status === "blocked" && !child.lent ? child : undefined));
      const written = await this.attempt(
        this.mayWrite ? this.follow(wishes, retries, round) : blocked.map((one) => one.lookAgain(round, this.scopeAt)),
      );
      this.hasFailed = !isListed || !written;
      return written?.some((one) => one?.hasChanged) ?? false;
    });
  }

  /** Whether it takes a new briefing to go on. */
  get asks(): boolean {
    return this.isInDoubt || this.hasFailed || Boolean(this.latest?.lacksLists);
  }

  /** It compares the watcher's derivations with each other, so where a run decides otherwise, that takes only one run. */
  need(): Need {
    const { latest, recorded, children } = this;
    if (!latest || !recorded || this.isInDoubt) return "nothing";
    const all = [...children.values()];
    const changed = [...latest.wishes].filter(
      ([name, wish]) => wish.signature !== recorded.wishes.get(name)?.signature,
    );
    const hasLost = [...latest.absent].some((name) => !recorded.absent.has(name));
    if (hasLost || all.some(({ demands }) => demands) || changed.some(([name]) => children.get(name)?.hurries))
      return "run";
    if (changed.length > 0 || latest.rest !== recorded.rest) return this.mayWrite ? "record" : "run";
    // A deployment may have recorded an address that has come and gone.
    return all.some((child) => child.isNewer || (child.unrecorded && !child.isCreated)) ? "record" : "nothing";
  }

  /** Undefined while that is not known. */
  hosts(): ComponentHosts | undefined {
    if (!this.latest || this.isInDoubt) return undefined;
    const references = this.latest.references();
    // The last run was asked for an address, and has given the name to another resource.
    const yielding = new Set(
      this.memory.records.flatMap(({ child, published }) =>
        published === false && this.recorded?.wishes.get(child)?.hasSets ? child : [],
      ),
    );
    const statusOf = (name: string): Host["status"] => {
      const status = this.children.get(name)?.status ?? "waiting";
      return yielding.has(name) && status !== "published" ? "skipped" : status;
    };
    const hosts = this.latest
      .requests()
      .map((one) => ({ ...hostOf(one, statusOf), object: references.get(one.source) }));
    return { component: this.component, access: this.briefing.access, hosts };
  }

  /** A run is about to list the cluster. It gets what has been published and not recorded. */
  begin(): Promise<Remembered[]> {
    return this.inTurn(async () => {
      await this.list();
      for (const child of this.children.values()) child.isNewer = false;
      return this.each((child) => child.unrecorded);
    });
  }

  write(news: Props): Promise<Turn> {
    return this.inTurn(() => this.child(this.nameAt(news.__context.urn)).lend(news));
  }

  delete(urn: string): Promise<void> {
    return this.inTurn(async () => {
      const name = this.nameAt(urn);
      if (this.latest?.wishes.has(name) && !(await this.outlook(this.briefing.after)).wishes.has(name))
        throw new UserError(`${name} has come back since this run listed the cluster, so it was not deleted.`);
      this.child(name).lent = "delete";
    });
  }

  done({ urn, status }: Done): Promise<void> {
    return this.inTurn(() => {
      const child = this.child(this.nameAt(urn));
      const inputs = child.lent as unknown as Inputs;
      const zone = typeof inputs === "object" ? this.scopeAt(inputs)?.zone : undefined;
      child.returned(status, zone && unlessInvalid(() => wantIn(inputs, zone).sets));
    });
  }

  /**
   * @param hasRecorded Whether it was an `up`, and succeeded.
   * @param refusedUrns The records that a policy has refused.
   * @param abandoned The children that are no longer declared.
   */
  ended(hasRecorded: boolean, refusedUrns: readonly string[], abandoned: readonly string[]): Promise<void> {
    return this.inTurn(async () => {
      for (const child of this.children.values()) if (child.lent) child.returned(undefined);
      const round = this.round();
      const refused = refusedUrns.map(this.nameAt);
      const isGone = (name: string): boolean => this.isInDoubt || !this.latest?.wishes.has(name);
      const removals = [...refused, ...abandoned.filter(isGone)].map(async (name) => {
        const child = this.child(name);
        const record = child.isCreated ? child.unrecorded : undefined;
        const scope = record?.zone && this.scopeAt({ zone: record.zone.id });
        if (!scope) return;
        await round.remove(scope, record);
        child.listed(undefined, refused.includes(name));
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
