// Create, update and delete.
import { messageOf, UserError } from "../base/errors";
import { defined } from "../dns/schema";
import { containsUnknown } from "../dns/unknown";
import { selectorOf } from "../dns/zone";
import { keeping, type Claim, type Want } from "../ownership/claim";
import type { Plan, PutRequest } from "../ownership/plan";
import type { Accounts } from "../reconcile/account";
import { isRejection, isZoneGone } from "../route53/errors";
import type { Applied, ZoneRecords } from "../reconcile/zone-records";
import { sameZoneArguments } from "./diff";
import { connectionOf, requestOf, type Inputs } from "./inputs";
import { blockedNotice, unmanagedNotice } from "./notices";
import { redact } from "./redact";
import { inputsOf, STATE_VERSION, type Outputs } from "./state";
import type { RecordStatus } from "./status";

type AccountSource = Pick<Accounts, "get">;

interface Result {
  readonly status: RecordStatus;
  readonly written?: readonly string[];
  readonly notice?: string;
  readonly changeId?: string;
}

/** The record is written, and the engine must keep it in state although the operation failed. */
export class UnfinishedError extends UserError {
  constructor(
    message: string,
    readonly outputs: Outputs,
  ) {
    super(message);
  }
}

function statusOf(want: Want): RecordStatus {
  if (want.pending) return "pending";
  return want.sets.length > 0 ? "published" : "withdrawn";
}

async function publish(records: ZoneRecords, { name, onConflict }: Inputs, request: PutRequest): Promise<Result> {
  const put = (attempt: PutRequest): Promise<Applied<Plan>> =>
    records.put(name, attempt).catch((error: unknown) => {
      if (isRejection(error)) return { plan: { kind: "refused", message: messageOf(error) } };
      throw error;
    });
  const { plan, changeId } = await put(request);
  if (plan.kind === "unmanaged") return { status: "unmanaged", notice: unmanagedNotice({ name, zone: records.zone }) };
  if (plan.kind === "accepted") {
    return {
      status: statusOf(request.want),
      written: plan.written,
      changeId,
      notice: plan.notices.join("\n") || undefined,
    };
  }
  if (onConflict !== "warn") throw new UserError(plan.message);
  // If this is a rename, the old resource is about to be deleted, and its record must pass to this one.
  const held = await put({ ...request, want: keeping(request.want), adopt: undefined, touch: false });
  const written = held.plan.kind === "accepted" ? held.plan.written : request.written;
  return { status: "blocked", written, notice: blockedNotice(name, plan.message) };
}

/** Creates a record or, given its old outputs, updates it. */
export async function write(accounts: AccountSource, news: object, token: string, olds?: Outputs): Promise<Outputs> {
  const inputs = inputsOf(news);
  if (containsUnknown(inputs)) {
    throw new UserError(
      "An input is still unknown, as a resource that it comes from was skipped. Deploy that one too.",
    );
  }
  const { name, waitForSync, __context: context } = inputs;
  const connection = connectionOf(inputs);
  const account = await accounts.get(connection);
  const zone =
    olds && sameZoneArguments(olds, inputs)
      ? olds.__state.zone
      : await account.zones.find(selectorOf(inputs.zone), inputs);
  const moved = olds !== undefined && (olds.name !== name || olds.zoneId !== zone.id);
  const request = {
    ...requestOf(inputs, zone, token),
    written: olds && !moved ? olds.__state.written : undefined,
    touch: waitForSync ?? context.syncedByParent,
  };
  const result = await publish(account.records(zone), inputs, request);
  const { status, written, changeId } = result;
  const leftAlone = olds?.status === "unmanaged" && status === "withdrawn" && !written;
  const notice = leftAlone
    ? `${name} was unmanaged, so withdrawing leaves its record. Delete it by hand.`
    : result.notice;
  // `diff` could not look the new zone up, so it could not ask for a replacement.
  if (moved) await remove(accounts, olds);
  const state = {
    version: STATE_VERSION,
    token,
    zone,
    connection,
    written,
    changeId: context.syncedByParent ? changeId : undefined,
    notice: notice && redact(notice, inputs),
  };
  const outputs = { ...inputs, fqdn: name, zoneId: zone.id, status, __state: defined(state) };
  if (waitForSync && changeId) {
    await account.changes.wait(changeId).catch((error: unknown) => {
      throw new UnfinishedError(messageOf(error), outputs);
    });
  }
  return outputs;
}

export async function remove(
  accounts: AccountSource,
  { name, waitForSync, __state: state }: Outputs,
  waiting: readonly Claim[] = [],
): Promise<void> {
  const account = await accounts.get(state.connection);
  try {
    // Even where state knows of no claim: a run that was killed may have written one.
    const { plan, changeId } = await account.records(state.zone).release(name, [state.token], waiting);
    if (plan.kind === "refused" && state.written) throw new UserError(plan.message);
    if (waitForSync && changeId) await account.changes.wait(changeId);
  } catch (error) {
    if (!isZoneGone(error)) throw error;
  }
}
