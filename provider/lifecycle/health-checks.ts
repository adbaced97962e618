// A record's part in the life of its health checks.
import { isDeepStrictEqual } from "node:util";
import { messageOf, UserError } from "../base/errors";
import { targetsOf, whyUnprobeable, withChecks, type CheckIds } from "../dns/health-check";
import { defined } from "../base/defined";
import type { Zone } from "../dns/zone";
import { scopeOf, stackMark } from "../ownership/check-reference";
import type { Want } from "../ownership/claim";
import { claimsOf } from "../ownership/marker-claims";
import type { NameView } from "../ownership/name-view";
import { blockedRequest, NO_CHANGES, type Plan, type PutRequest } from "../ownership/plan";
import { planPut } from "../ownership/plan-put";
import { liveSetsOf, publishedBy } from "../ownership/published";
import { rejected } from "../ownership/refusals";
import type { Account } from "../reconcile/account";
import { checksNamedAt, unlessDenied } from "../reconcile/check-usage";
import { idsOf, type CheckRequest } from "../reconcile/health-checks";
import type { Publication } from "../reconcile/publish";
import { hasCode, isRejection } from "../route53/errors";
import { wantIn, type Inputs } from "./inputs";
import { stackHash, type Outputs } from "./state";

export function checkRequestOf(inputs: Inputs, zone: Zone, stackId: string | undefined): CheckRequest | undefined {
  const { name, healthCheck: settings, __checkZones: others } = inputs;
  if (!settings) return undefined;
  const stack = stackMark(stackHash(inputs), stackId);
  const scope = scopeOf(stack, zone.id, others);
  const { sets, pending } = wantIn(inputs, zone);
  const awaitsAddress = pending && !inputs.__hold;
  return { stack, scope, author: inputs.__context.defaultOwner, settings, zone, name, sets, awaitsAddress };
}

/** Stands for the id of a check that does not exist yet. */
const UNMADE = "(new)";

const knownIds = ({ checks }: Account, wanted: CheckRequest): Promise<CheckIds> =>
  idsOf(wanted, async (spec) => (await checks.find(wanted.scope, spec)) ?? UNMADE);

/** What a resource keeps in effect for want of anything new, if that lacks its checks and can be probed. */
async function keptWithoutCheck(account: Account, wanted: CheckRequest, token: string): Promise<Want | undefined> {
  const { zone, name, settings } = wanted;
  const claims = claimsOf(await account.records(zone).view(name));
  const claim = claims.find((one) => one.token === token);
  if (!claim || liveSetsOf(claim, publishedBy(claims)).length < claim.sets.length) return undefined;
  const { family, contributor, shared, sets } = claim;
  if (sets.some((set) => !set.routing || whyUnprobeable(targetsOf(set), settings, zone))) return undefined;
  const own = await knownIds(account, { ...wanted, sets });
  const existing = (await account.checks.list()).map(({ id }) => id);
  // A record that is held or blocked changes no more than it must.
  const lost = sets.find(({ type, routing: { healthCheckId: id } = {} }) =>
    wanted.awaitsAddress ? id !== own[type] : id && !existing.includes(id),
  );
  return lost && defined({ family, contributor, shared, sets, setIdentifier: lost.routing?.setIdentifier });
}

/** Whether a record's check has been deleted or changed since it was written. */
export async function hasLostCheck(account: Account, outputs: Outputs): Promise<boolean> {
  const { zone, stackId, token, checks: ids } = outputs.__state;
  const wanted = checkRequestOf(outputs, zone, stackId);
  if (!wanted) return false;
  if (outputs.status !== "published") return (await keptWithoutCheck(account, wanted, token)) !== undefined;
  return !isDeepStrictEqual(await knownIds(account, wanted), ids);
}

/** Without its check a dead address could be answered, and Route 53 would refuse the set a new weight. */
async function renewKept(account: Account, wanted: CheckRequest, request: PutRequest): Promise<void> {
  const kept = await keptWithoutCheck(account, wanted, request.token);
  if (!kept) return;
  // The watcher may have deleted the check just now, for a new address that must not be undone.
  const isStillKept = (view: NameView): boolean =>
    claimsOf(view).some(({ token, sets }) => token === request.token && isDeepStrictEqual(sets, kept.sets));
  await account.checks.use({ ...wanted, sets: kept.sets }, (ids) => {
    const renewed = { ...request, want: { ...kept, sets: withChecks(kept.sets, ids) } };
    const plan = (view: NameView, revision: string): Plan =>
      isStillKept(view) ? planPut(view, renewed, revision) : NO_CHANGES;
    return account.records(wanted.zone).apply(wanted.name, { plan, stack: wanted.author });
  });
}

/** The checks that a plan lets go of. A record can have inherited one that it never knew of. */
function droppedBy(plan: Plan | undefined): string[] {
  if (plan?.kind !== "accepted") return [];
  const named = (action: string): string[] =>
    plan.changes.flatMap((change) => (change.action === action ? checksNamedAt(change.name, [change.set]) : []));
  const before = named("DELETE");
  const after = before.length > 0 ? named("CREATE") : [];
  return before.filter((id) => !after.includes(id));
}

/** Route 53's word that it will not make this check, as against any check. */
const isRefusal = (error: unknown): boolean => isRejection(error) || hasCode(error, "TooManyHealthChecks");

/** Makes a record's checks, and then writes it. If it `blocks`, it is blocked by a check that is refused. */
export async function publishWithChecks(
  account: Account,
  wanted: CheckRequest | undefined,
  request: PutRequest,
  put: (request: PutRequest) => Promise<Publication>,
  blocks: boolean,
): Promise<Publication & { readonly checks?: CheckIds }> {
  if (!wanted) return put(request);
  const { want } = request;
  const naming = (checks: CheckIds): PutRequest => ({
    ...request,
    want: { ...want, sets: withChecks(want.sets, checks) },
  });
  try {
    if (want.pending) await renewKept(account, wanted, request);
    // A blocked record is tried again and again, and must not make a check each time.
    const known = await knownIds(account, wanted);
    const trial = Object.values(known).includes(UNMADE) ? await put({ ...naming(known), trial: true }) : undefined;
    const publication =
      trial && trial.plan.kind !== "accepted"
        ? trial
        : await account.checks.use(wanted, async (checks) => ({ ...(await put(naming(checks))), checks }));
    if (publication.plan.kind === "accepted") return publication;
    await renewKept(account, wanted, request);
    return { ...publication, checks: {} };
  } catch (error) {
    if (blocks && isRefusal(error))
      return { ...(await put(blockedRequest(request))), plan: rejected(messageOf(error)) };
    // A create that fails leaves nothing in state, so no later operation would come for its check.
    await account.checks.sweep(wanted.zone, wanted.stack).catch(() => undefined);
    throw error;
  }
}

/** A create, an update or a delete, whether or not it has succeeded. */
interface Operation {
  readonly olds?: Outputs;
  readonly inputs?: Inputs;
  readonly stackId?: string;
  readonly plan?: Plan;
}

/** Deletes the checks that an operation may have left with no record. A stack that has none needs no right to list them. */
export async function sweepAfter({ checks }: Account, zone: Zone, operation: Operation): Promise<void> {
  const { olds, inputs, stackId, plan } = operation;
  if (inputs?.__context.sweptByWatcher) return;
  const hasChecks = inputs?.healthCheck ?? olds?.__state.checks;
  const dropped = droppedBy(plan).filter((id) => id !== olds?.routing?.healthCheckId);
  if (!hasChecks && !(dropped.length > 0 && (await checks.list().catch(unlessDenied)))) return;
  // They differ where the stack has been renamed.
  const stacks = [
    inputs && stackMark(stackHash(inputs), stackId),
    olds && stackMark(olds.__state.stack, olds.__state.stackId),
  ];
  try {
    for (const stack of new Set(stacks)) if (stack) await checks.sweep(zone, stack);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    throw new UserError(`The record is as it should be, but a health check may be left over. ${error.message}`);
  }
}
