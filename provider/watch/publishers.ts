// The publishers of a stack's components, and what they have to hear of each run.
import { randomBytes } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import type { Accounts } from "../reconcile/account";
import { accountsFor, whyOtherAccount, type Credentials } from "./credentials";
import type { RunEvents } from "./events";
import type { History } from "./history";
import { Publisher } from "./publisher";
import type { Report } from "./report";
import type { Result } from "./schedule";
import { nameIn } from "./targets";

interface Run {
  /** Whether it is an `up`. */
  readonly records: boolean;
  readonly result: Result;
  readonly reports: readonly Report[];
  readonly events: Pick<RunEvents, "hasPolicies" | "refused">;
}

export class Publishers {
  readonly byComponent = new Map<string, Publisher>();
  /** Is called whenever a publisher has come or gone, or may be left with work. */
  stirred = (): void => {};
  /** Undefined until a run has shown it. */
  private hasPolicies?: boolean;
  /** One component that is outdated stops the runs of all. */
  private isOutdated = false;
  private readonly restraints = new Map<string, string | undefined>();
  private opened?: { readonly credentials: Credentials; readonly accounts: Pick<Accounts, "get"> };
  /** The components that the `up` in progress has found current. While it holds the lock, no other update can end. */
  private readonly vouchedFor = new Set<string>();

  constructor(
    readonly history: History,
    private readonly say: (line: string) => void,
    private readonly open: (credentials: Credentials) => Pick<Accounts, "get"> = accountsFor,
    private readonly random = (): string => randomBytes(8).toString("hex"),
  ) {}

  private newPublisher(component: string): Publisher {
    return new Publisher(component, {
      say: this.say,
      random: this.random,
      isCurrent: async () => this.vouchedFor.has(component) || this.heed(await this.history.latest()),
      holdsLock: () => this.vouchedFor.has(component),
      isRestrained: () => this.isOutdated || this.hasPolicies !== false || Boolean(this.restraints.get(component)),
    });
  }

  /** Gives whether this update is one that the program has been compared with. If not, nothing is published. */
  heed(update: string | undefined): boolean | undefined {
    if (update === undefined) return undefined;
    const isAccepted = update === this.history.accepted;
    if (!isAccepted) for (const publisher of this.byComponent.values()) publisher.doubt();
    return isAccepted;
  }

  /** The publisher of a record. One component's name may begin with another's. */
  of(urn: string): Publisher | undefined {
    const matching = [...this.byComponent.values()].filter(({ prefix }) => urn.startsWith(prefix));
    return matching.sort((a, b) => b.prefix.length - a.prefix.length)[0];
  }

  /** A new client would assume its roles anew. */
  private accounts(credentials: Credentials): Pick<Accounts, "get"> {
    if (!this.opened || !isDeepStrictEqual(this.opened.credentials, credentials))
      this.opened = { credentials, accounts: this.open(credentials) };
    return this.opened.accounts;
  }

  /** @param update The latest that anybody else had made when the run began. */
  async reported({ component, briefing }: Report, update: string | undefined, isUp: boolean): Promise<void> {
    if (briefing === undefined) return;
    if (isUp) this.vouchedFor.add(component);
    const restraint = briefing.restraint ?? whyOtherAccount(briefing.credentials);
    if (restraint && restraint !== this.restraints.get(component))
      this.say(`Every change of KubernetesDns "${nameIn(component)}" takes a run. ${restraint}`);
    this.restraints.set(component, restraint);
    this.history.accepted = update ?? this.history.accepted;
    const publisher = this.byComponent.get(component) ?? this.newPublisher(component);
    await publisher.brief(briefing, this.accounts(briefing.credentials));
    this.byComponent.set(component, publisher);
    this.stirred();
  }

  async ended({ result, records, reports, events }: Run): Promise<void> {
    this.vouchedFor.clear();
    if (events.hasPolicies && !this.hasPolicies)
      this.say("Every change takes a run. A policy pack judges the stack's runs.");
    const isWhole = records && result === "succeeded";
    if (reports.length > 0) {
      // A run that is cut short may not have said so.
      this.hasPolicies = events.hasPolicies || (!isWhole && this.hasPolicies === true);
      this.isOutdated = result === "outdated";
    }
    const endings = [...this.byComponent].map(([component, publisher]) => {
      const report = reports.find((one) => one.component === component);
      if (result === "outdated") publisher.doubt();
      // The program no longer has it, or no longer reads a cluster for it.
      if (result === "succeeded" && !report?.briefing && !report?.failure) this.byComponent.delete(component);
      const hasRecorded = isWhole && report?.briefing !== undefined;
      const refused = [...events.refused].filter((urn) => this.of(urn) === publisher);
      return publisher.ended(hasRecorded, refused, report && (hasRecorded || report.outdated) ? report.abandoned : []);
    });
    await Promise.all(endings);
    this.stirred();
  }
}
