// One resource's create or update at one name, from the plan to what came of it.
import { messageOf } from "../base/errors";
import { byKey, setKey, type RecordSet } from "../dns/record-set";
import { blockedRequest, type Accepted, type Plan, type PutRequest } from "../ownership/plan";
import { rejected } from "../ownership/refusals";
import { isDeniedWrite, isRejection } from "../route53/errors";
import type { Applied, RestOfRun, ZoneRecords } from "./zone-records";

export interface Publication {
  readonly plan: Plan;
  readonly changeId?: string;
  /** See `Accepted.written`. */
  readonly written?: readonly string[];
  /** The sets of others that are gone or changed, as they were. */
  readonly overwritten: readonly RecordSet[];
}

/** A batch deletes only the sets that it changes. */
function overwrittenBy({ adopted, changes }: Accepted, name: string): RecordSet[] {
  return changes
    .filter((change) => change.action === "DELETE" && change.name === name)
    .map(({ set }) => set)
    .filter((set) => adopted.some((taken) => setKey(taken) === setKey(set)));
}

/** With `blocks`, a resource that is refused keeps what it has, and can inherit. */
export async function publish(
  records: ZoneRecords,
  name: string,
  request: PutRequest,
  blocks: boolean,
  run: RestOfRun,
): Promise<Publication> {
  const put = (attempt: PutRequest): Promise<Applied<Plan>> =>
    records.put(name, attempt, run).catch(async (error: unknown) => {
      const isDenied = blocks && isDeniedWrite(error) && (await records.mayWriteAny(request, run));
      if (isRejection(error) || isDenied) return { plan: rejected(messageOf(error)), sent: [] };
      throw error;
    });
  const { plan, changeId, sent } = await put(request);
  if (plan.kind === "accepted") {
    const overwritten = [...byKey(sent.flatMap((attempt) => overwrittenBy(attempt, name))).values()];
    return { plan, changeId, written: plan.written, overwritten };
  }
  if (plan.kind === "unmanaged" || !blocks) return { plan, overwritten: [] };
  const { plan: kept } = await put(blockedRequest(request));
  return { plan, written: kept.kind === "accepted" ? kept.written : request.written, overwritten: [] };
}
