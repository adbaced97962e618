// The watcher's writes of one moment. They go through the provider of a run, and share its pages and its batches.
import { isDeepStrictEqual } from "node:util";
import * as pulumi from "@pulumi/pulumi";
import { UserError } from "../base/errors";
import { loggedLine } from "../cli/diff/lines";
import type { RecordSet } from "../dns/record-set";
import { defined } from "../base/defined";
import { changesBetween } from "../inspect/changes";
import { asListed } from "../inspect/offline";
import { HIDDEN } from "../inspect/placeholders";
import { namesAbove } from "../kubernetes/decide/tenancy";
import type { Remembered } from "../kubernetes/guard/remembered";
import { claimantOf, wantIn, type Inputs, type Props } from "../lifecycle/inputs";
import { createRecordProvider, type RecordProvider } from "../lifecycle/record-provider";
import type { Outputs } from "../lifecycle/state";
import type { RecordStatus } from "../lifecycle/status";
import { isSameResource, type Claim } from "../ownership/claim";
import type { NameView } from "../ownership/name-view";
import type { Plan } from "../ownership/plan";
import type { Account, Accounts } from "../reconcile/account";
import { findDelegation } from "../reconcile/delegation";
import type { Postpone } from "../reconcile/health-checks";
import { claimsOf } from "../ownership/marker-claims";
import { connectionKey, type Connection } from "../route53/connection";
import {
  aheadToken,
  childClaim,
  isOfStack,
  isUnrecorded,
  storedFormOf,
  type ChildClaim,
  type Scope,
} from "./unrecorded";

export interface Surroundings {
  /** Whether the watcher's program is still what was last deployed. Undefined if that cannot be told now. */
  isCurrent(): Promise<boolean | undefined>;
  /** Whether the watcher's own `up` holds the lock, and has found the program current. No other update is under way then. */
  holdsLock(): boolean;
  /** Whether every change is left to a run. */
  isRestrained(): boolean;
  /** Gives a new text of letters and digits. */
  random(): string;
  say(line: string): void;
}

/** The write is left to a run. */
export class Deferred extends Error {
  /**
   * - `unexpected`: the claim is not as the watcher knows it, so a deployment or a destroy may be under way.
   * - `neighbour`: the stack has something else at the name.
   * - `unconfirmed`: the watcher may be outdated.
   */
  constructor(readonly why: "unexpected" | "neighbour" | "unconfirmed") {
    super(why);
  }
}

export interface Put {
  readonly scope: Scope;
  readonly inputs: Inputs;
  /** What the child's claim may hold, each as `shapeOf` gives it. Default: anything. */
  readonly expected?: readonly string[];
  /** The program declares another resource at the name. */
  readonly hasNeighbour?: boolean;
  /** Asked if the host may be new: false where a destroy may be under way. */
  isStanding?(): Promise<boolean>;
  /** Told before each batch, which may be committed whatever the answer. */
  sending(claim: Claim | undefined): void;
}

export interface Written {
  readonly status: RecordStatus;
  readonly notice?: string;
  /** What its claim holds now. */
  readonly sets: readonly RecordSet[];
  readonly hasChanged: boolean;
}

/** The id of a health check is not known before the write. */
export function shapeOf(sets: readonly RecordSet[] = []): string {
  const sorted = (key: string, value: unknown): unknown => {
    if (key === "healthCheckId") return undefined;
    return value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort()) : value;
  };
  return JSON.stringify(sets, sorted);
}

function linesOf({ name, __context }: Inputs, { zone }: Scope, ...sides: (readonly RecordSet[])[]): string[] {
  const [before, after] = sides.map((sets) => ({ name, zone, sets: sets.map(asListed), markerSets: [] }));
  const hidden = __context.secrets?.includes("name") ? HIDDEN : `${name} ${HIDDEN}`;
  return changesBetween(before as NameView, after as NameView).map((change) =>
    loggedLine(__context.secrets ? { action: change.action, zone, name: hidden } : { ...change, zone }),
  );
}

export class Round {
  private readonly accounts = new Map<string, Promise<Account>>();
  /** By token. */
  private readonly vetoes = new Map<string, (view: NameView, plan: Plan) => void>();
  private confirmation?: Promise<boolean | undefined>;

  constructor(
    private readonly lasting: Pick<Accounts, "get">,
    private readonly surroundings: Surroundings,
    private readonly postpone?: Postpone,
  ) {}

  /** What a round has read does not outlive it. */
  readonly get = (connection: Connection): Promise<Account> => {
    const key = connectionKey(connection);
    const afresh = (account: Account): Account =>
      account.afresh((view, { token }, plan) => this.vetoes.get(token)?.(view, plan), this.postpone);
    const account = this.accounts.get(key) ?? this.lasting.get(connection).then(afresh);
    this.accounts.set(key, account);
    return account;
  };

  private provider(token = ""): RecordProvider {
    return createRecordProvider(this, this.surroundings.say, { newToken: () => token });
  }

  /** The inputs in canonical form. It asks nothing of AWS. */
  async check(props: Props, provider = this.provider()): Promise<Inputs> {
    const { inputs, failures } = await provider.check({}, props);
    if (failures[0]) throw new UserError(failures[0].reason);
    const plain = Object.entries(inputs).map(([key, value]) => [key, pulumi.runtime.unwrapRpcSecret(value)]);
    return Object.fromEntries(plain) as Inputs;
  }

  /** Throws `Deferred` where the zone would change, and may not. */
  async put({ scope, inputs, expected, hasNeighbour, isStanding, sending }: Put): Promise<Written> {
    const { zone, stackId } = scope;
    const { name, __context: context } = inputs;
    const wanted = wantIn(inputs, zone).sets;
    const claimant = claimantOf(inputs, "", stackId);
    const ownIn = (view: NameView): Claim | undefined => claimsOf(view).find((one) => isSameResource(one, claimant));
    const hasOthers = (view: NameView): boolean =>
      claimsOf(view).some(
        (claim) => isOfStack(claim, scope) && !childClaim(scope, { hostname: view.name, zone, claim }),
      );

    // It takes longer than the reads, so it goes on beside them.
    if (expected?.length !== 0) this.confirmation ??= this.surroundings.isCurrent();
    const records = (await this.get(scope.connection)).records(zone);
    await findDelegation(records, name, wanted);
    const above = await Promise.all(namesAbove({ hostname: name, zone }).map((other) => records.view(other)));
    const mayBeNew = expected?.includes(shapeOf()) ?? true;
    const [first, stands = true] = await Promise.all([records.view(name), mayBeNew ? isStanding?.() : true]);
    const former = ownIn(first);
    const token = former?.token ?? aheadToken(this.surroundings.random());
    const isCurrent = await this.confirmation;

    let sent: readonly RecordSet[] | undefined;
    this.vetoes.set(token, (view, plan) => {
      if (plan.kind !== "accepted" || plan.changes.length === 0) return;
      const own = ownIn(view);
      const isNew = !own?.sets.length;
      const isExpected = expected?.includes(shapeOf(own?.sets)) ?? true;
      // An earlier attempt may have been committed, although its reply was lost.
      const isOwnWork = sent !== undefined && isDeepStrictEqual(own?.sets, sent);
      if (!(isExpected || isOwnWork) || (own && own.token !== token) || (former && !own) || (isNew && !stands))
        throw new Deferred("unexpected");
      if (!(isCurrent ?? (!isNew && expected))) throw new Deferred("unconfirmed");
      if (isNew && (hasNeighbour || [view, ...above].some(hasOthers))) throw new Deferred("neighbour");
      const claim = plan.outcome?.claims.find((one) => one.token === token);
      sending(claim);
      sent = claim?.sets;
    });

    // Adoption waits for a run, and nothing here waits for INSYNC.
    const provider = this.provider(token);
    const props = defined({ ...inputs, adopt: undefined, __context: { ...context, run: { stackId } } });
    const { outs } = await provider.create((await this.check(props, provider)) as unknown as Props);
    const { status, __state: state } = outs as Outputs;
    const { notice } = pulumi.runtime.unwrapRpcSecret(state) as Outputs["__state"];
    // A record that waits for a change of policy is blocked too, but follows its address.
    const kept = sent && status === "blocked" ? ownIn(await records.view(name)) : undefined;
    const after = status !== "blocked" || (kept?.next && isDeepStrictEqual(kept.sets, sent)) ? sent : undefined;
    for (const line of after ? linesOf(inputs, scope, former?.sets ?? [], after) : []) this.surroundings.say(line);
    return { status, notice, sets: after ?? former?.sets ?? [], hasChanged: after !== undefined };
  }

  /** The claims that a child has now. */
  async claimsOf(scope: Scope, { hostname = "", child }: Remembered): Promise<ChildClaim[]> {
    const { zone, connection } = scope;
    const view = await (await this.get(connection)).records(zone).view(hostname);
    const all = claimsOf(view).flatMap((claim) => childClaim(scope, { hostname, zone, claim }) ?? []);
    return all.filter(({ record }) => record.child === child);
  }

  /** Ends a child's claim, unless a run has recorded it. */
  async remove(scope: Scope, record: Remembered): Promise<void> {
    for (const found of (await this.claimsOf(scope, record)).filter(({ claim }) => isUnrecorded(claim))) {
      const [{ token, sets }, stored] = [found.claim, storedFormOf(found)];
      await this.provider().delete(token, stored);
      for (const line of linesOf(stored as unknown as Inputs, scope, sets, [])) this.surroundings.say(line);
    }
  }
}
