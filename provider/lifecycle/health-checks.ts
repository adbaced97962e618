// A record's part in the life of its health checks.
import { isDeepStrictEqual } from "node:util";
import { messageOf, UserError } from "../base/errors";
import { withChecks, type CheckIds } from "../dns/health-check";
import type { Zone } from "../dns/zone";
import { scopeOf, stackMark } from "../ownership/check-reference";
import { blockedRequest, type Plan, type PutRequest } from "../ownership/plan";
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
  return { stack, scope: scopeOf(stack, zone.id, others), settings, zone, name, sets: wantIn(inputs, zone).sets };
}

/** Whether a check that a record was written with has been deleted since, or does something else now. */
export async function hasLostCheck({ checks }: Account, outputs: Outputs): Promise<boolean> {
  const { zone, stackId, checks: ids } = outputs.__state;
  const request = outputs.status === "published" && checkRequestOf(outputs, zone, stackId);
  if (!request) return false;
  const found: CheckIds = await idsOf(request, async (spec) => (await checks.find(request.scope, spec)) ?? "");
  return !isDeepStrictEqual(found, ids);
}

/** Whether a plan lets go of a check other than the user's own. A record can have inherited one that it never knew of. */
function dropsCheck(plan: Plan | undefined, stated: string | undefined): boolean {
  if (plan?.kind !== "accepted") return false;
  const named = (action: string): string[] =>
    plan.changes.flatMap((change) => (change.action === action ? checksNamedAt(change.name, [change.set]) : []));
  const before = named("DELETE").filter((id) => id !== stated);
  return before.length > 0 && !before.every((id) => named("CREATE").includes(id));
}

/** Route 53's word that it will not make this check, as against any check. */
const isRefusal = (error: unknown): boolean => isRejection(error) || hasCode(error, "TooManyHealthChecks");

/** Makes a record's checks, and then writes it. If it `blocks`, it is blocked by a check that is refused. */
export async function publishWithChecks(
  { checks }: Account,
  wanted: CheckRequest | undefined,
  request: PutRequest,
  put: (request: PutRequest) => Promise<Publication>,
  blocks: boolean,
): Promise<Publication & { readonly checks?: CheckIds }> {
  if (!wanted) return put(request);
  try {
    return await checks.use(wanted, async (ids) => {
      const publication = await put({ ...request, want: { ...request.want, sets: withChecks(wanted.sets, ids) } });
      return publication.plan.kind === "accepted" ? { ...publication, checks: ids } : publication;
    });
  } catch (error) {
    if (blocks && isRefusal(error))
      return { ...(await put(blockedRequest(request))), plan: rejected(messageOf(error)) };
    // A create that fails leaves nothing in state, so no later operation would come for its check.
    await checks.sweep(wanted.zone, wanted.stack).catch(() => undefined);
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
  const hasChecks = inputs?.healthCheck ?? olds?.__state.checks;
  if (!hasChecks && !(dropsCheck(plan, olds?.routing?.healthCheckId) && (await checks.list().catch(unlessDenied))))
    return;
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
