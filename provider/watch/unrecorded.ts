// The claims that the watcher has made and no run has recorded. Their tokens tell them, since the run that records one
// gives it the resource's own.
import { defined } from "../base/defined";
import type { Zone } from "../dns/zone";
import { claimedRecords, type FoundClaim } from "../kubernetes/guard/recall";
import type { Remembered } from "../kubernetes/guard/remembered";
import { claimantOf, connectionOf, resourceHash, type Context, type Inputs, type Props } from "../lifecycle/inputs";
import { identityOf } from "../lifecycle/program";
import { stackHash, STATE_VERSION } from "../lifecycle/state";
import { isSameOwner, urnHashOf, type Claim } from "../ownership/claim";
import { fingerprintsOf } from "../ownership/lost-claim";
import type { Accounts } from "../reconcile/account";
import { claimsOf } from "../ownership/marker-claims";
import { listNames } from "../reconcile/listing";
import type { Connection } from "../route53/connection";

const AHEAD = "ahead-";

export const aheadToken = (random: string): string => AHEAD + random;
export const isUnrecorded = ({ token }: Claim): boolean => token.startsWith(AHEAD);

/** The inputs that a component's records in one zone have in common. Its URN is theirs, less the child's name. */
export interface Template {
  readonly zone: Zone;
  readonly props: Props;
  /** See `childName`. */
  readonly salt?: string;
}

/** Where a component writes, and as whom. It is stored in state. */
export interface Scope extends Pick<Inputs, "owner" | "shared"> {
  readonly zone: Zone;
  readonly connection: Connection;
  readonly stackId?: string;
  readonly salt?: string;
  readonly __context: Pick<Context, "urn" | "defaultOwner" | "secrets">;
}

/** The claim of one of the component's children. */
export interface ChildClaim {
  readonly scope: Scope;
  readonly record: Remembered;
  readonly claim: Claim;
}

export function scopeOf({ zone, props, salt }: Template): Scope {
  const { urn, defaultOwner, secrets, run } = props.__context;
  const identity = identityOf({ ...props, name: zone.name });
  return defined({
    zone,
    connection: connectionOf(identity),
    stackId: run?.stackId,
    salt,
    owner: identity.owner,
    shared: props.shared === true || undefined,
    __context: defined({ urn, defaultOwner, secrets }),
  });
}

export function isOfStack(claim: Claim, scope: Scope): boolean {
  return isSameOwner(claim, claimantOf(scope as unknown as Inputs, "", scope.stackId));
}

/** Undefined unless one of the component's children holds the claim. */
export function childClaim(scope: Scope, found: FoundClaim): ChildClaim | undefined {
  const { claim } = found;
  if (!isOfStack(claim, scope)) return undefined;
  const isOwn = (child: string): boolean => resourceHash(scope.__context.urn + child) === urnHashOf(claim);
  const [record] = claimedRecords([found], (_, child) => (isOwn(child) ? "own" : "nobody"), [scope.salt]);
  return record?.heldBy === "own" ? { scope, record, claim } : undefined;
}

/** It lists the whole zone. */
export async function childClaimsIn(scope: Scope, accounts: Pick<Accounts, "get">): Promise<ChildClaim[]> {
  const { zone, connection } = scope;
  const records = (await accounts.get(connection)).records(zone);
  const { views } = await listNames(records, () => records.listAll());
  return views.flatMap((view) =>
    claimsOf(view).flatMap((claim) => childClaim(scope, { hostname: view.name, zone, claim }) ?? []),
  );
}

/** What state would hold of the claim's resource, as far as its delete needs that. */
export function storedFormOf({ scope, record, claim }: ChildClaim): Props {
  const { zone, connection, stackId, owner, shared, __context: common } = scope;
  const { child, hostname: name, type, setIdentifier, secret } = record;
  const secrets = secret ? [...(common.secrets ?? []), "__hold", "name"] : common.secrets;
  const __context = defined({ ...common, urn: common.urn + child, secrets });
  const [stack, written] = [stackHash({ __context }), fingerprintsOf(claim)];
  return defined({
    ...{ name, zone: zone.id, targets: [], owner, shared },
    ...{ fqdn: name, zoneId: zone.id, status: "published" },
    __hold: defined({ type, setIdentifier }),
    __context,
    __state: { version: STATE_VERSION, token: claim.token, stack, stackId, zone, connection, written },
  });
}
