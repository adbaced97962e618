// The publishers of a stack's components, and what they have to hear of each run.
import { randomBytes } from "node:crypto";
import { EventEmitter } from "node:events";
import { isDeepStrictEqual } from "node:util";
import type { Accounts } from "../reconcile/account";
import { accountsFor, whyOtherAccount } from "./accounts";
import type { RunEvents } from "./events";
import type { History } from "./history";
import { Publisher } from "./publisher";
import type { Briefing, Credentials, Report } from "./report";
import type { Surroundings } from "./round";
import type { Result } from "./schedule";
import { nameIn, recordUrn } from "./targets";

interface Events {
  briefed: [component: string, briefing: Briefing];
  /** The program no longer has it, or no longer reads a cluster for it. */
  dropped: [component: string];
  /** Something has happened that may leave a publisher with work. */
  stirred: [];
}

export interface Beginning {
  /** Whether it is an `up`. */
  readonly records: boolean;
  /** The latest that anybody else had made by then. */
  readonly update?: string;
}

export interface Ending extends Beginning {
  readonly result: Result;
  readonly reports: readonly Report[];
  readonly events: Pick<RunEvents, "hasPolicies" | "refused">;
}

const POLICIES = "A policy pack judges the stack's runs.";

export class Publishers extends EventEmitter<Events> {
  readonly byComponent = new Map<string, Publisher>();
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
  ) {
    super();
  }

  private publisherOf(component: string): Publisher {
    const { say, random, history } = this;
    const isCurrent: Surroundings["isCurrent"] = async () =>
      this.vouchedFor.has(component) || this.heed(await history.latest());
    const publisher =
      this.byComponent.get(component) ?? new Publisher(recordUrn(component, ""), { say, random, isCurrent });
    this.byComponent.set(component, publisher);
    return publisher;
  }

  /** Gives whether this update is one that the program has been compared with. If not, nothing is published. */
  heed(update: string | undefined): boolean | undefined {
    const isAccepted = this.history.isAccepted(update);
    if (isAccepted === false) for (const publisher of this.byComponent.values()) publisher.doubt();
    return isAccepted;
  }

  /** Whether a component's changes are all left to runs. */
  isRestrained(component: string): boolean {
    return this.isOutdated || this.hasPolicies !== false || this.restraints.get(component) !== undefined;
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

  async reported({ component, briefing }: Report, { update, records }: Beginning): Promise<void> {
    if (briefing === undefined) return;
    const publisher = this.publisherOf(component);
    if (records) this.vouchedFor.add(component);
    const restraint = briefing.restraint ?? whyOtherAccount(briefing.credentials);
    if (restraint && restraint !== this.restraints.get(component))
      this.say(`Every change of KubernetesDns "${nameIn(component)}" takes a run. ${restraint}`);
    this.restraints.set(component, restraint);
    this.history.accept(update);
    await publisher.brief(briefing, this.accounts(briefing.credentials));
    this.emit("briefed", component, briefing);
  }

  async ended({ result, records, reports, events }: Ending): Promise<void> {
    this.vouchedFor.clear();
    if (events.hasPolicies && !this.hasPolicies) this.say(`Every change takes a run. ${POLICIES}`);
    // A run that is cut short may not have said so.
    const isWhole = records && result === "succeeded";
    if (reports.length > 0) this.hasPolicies = events.hasPolicies || (!isWhole && this.hasPolicies === true);
    if (reports.length > 0) this.isOutdated = result === "outdated";
    const endings = [...this.byComponent].map(([component, publisher]) => {
      const report = reports.find((one) => one.component === component);
      if (result === "outdated") publisher.doubt();
      if (result === "succeeded" && !report?.briefing && !report?.failure) {
        this.byComponent.delete(component);
        this.emit("dropped", component);
      }
      const hasRecorded = isWhole && report?.briefing !== undefined;
      const own = [...events.refused].filter((urn) => this.of(urn) === publisher);
      return publisher.ended(hasRecorded, {
        refused: own.map((urn) => urn.slice(publisher.prefix.length)),
        abandoned: report && (hasRecorded || report.outdated) ? report.abandoned : [],
      });
    });
    await Promise.all(endings);
    this.emit("stirred");
  }
}
