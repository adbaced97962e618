// Removes everything that a trial made. It goes by what Route 53 lists, so it needs no memory of the trial.
import { paginateListHealthChecks, type HealthCheck, type ResourceRecordSet } from "@aws-sdk/client-route-53";
import { messageOf } from "../../provider/base/errors";
import { remove } from "./changes";
import { codeOf, type Sandbox } from "./sandbox";

const ROUNDS = 4;
const SETS_PER_BATCH = 200;
/** Lets a request land that a killed process had already sent. */
const SETTLING_MS = 2000;

/** A guardrail may hold on to one set, which must not keep the others. Gives the errors. */
async function deleteSets(sandbox: Sandbox, sets: readonly ResourceRecordSet[]): Promise<unknown[]> {
  if (sets.length <= SETS_PER_BATCH) {
    try {
      await sandbox.change(sets.map(remove));
      return [];
    } catch (error) {
      if (sets.length === 1 || codeOf(error) !== "InvalidChangeBatch") return [error];
    }
  }
  const half = Math.ceil(sets.length / 2);
  return [...(await deleteSets(sandbox, sets.slice(0, half))), ...(await deleteSets(sandbox, sets.slice(half)))];
}

async function deleteRecords(sandbox: Sandbox): Promise<void> {
  let errors: unknown[] = [];
  for (let round = 0; ; round++) {
    await sandbox.pass(SETTLING_MS);
    const sets = await sandbox.under(sandbox.root);
    if (sets.length === 0) return;
    if (round === ROUNDS) throw new Error(`Record sets that are left: ${sets.length}. ${messageOf(errors[0] ?? "")}`);
    const aliasesFirst = sets.toSorted((a, b) => Number(!a.AliasTarget) - Number(!b.AliasTarget));
    errors = await deleteSets(sandbox, aliasesFirst);
  }
}

async function deleteHealthChecks({ client, label }: Sandbox): Promise<void> {
  const ours: HealthCheck[] = [];
  for await (const { HealthChecks = [] } of paginateListHealthChecks({ client }, {})) {
    ours.push(...HealthChecks.filter(({ CallerReference }) => CallerReference?.startsWith(`${label}.`)));
  }
  const children = (check: HealthCheck): number => check.HealthCheckConfig?.ChildHealthChecks?.length ?? 0;
  for (const { Id } of ours.sort((a, b) => children(b) - children(a))) {
    await client.deleteHealthCheck({ HealthCheckId: Id });
  }
}

/** Gives what kept it from finishing, which is nothing if the zone is as it was. */
export async function cleanUp(sandbox: Sandbox): Promise<string[]> {
  const problems: string[] = [];
  await deleteRecords(sandbox.unstoppable()).catch((error) => problems.push(messageOf(error)));
  if (sandbox.mayHaveHealthChecks) {
    await deleteHealthChecks(sandbox).catch((error) => problems.push(`Health checks may be left. ${messageOf(error)}`));
  }
  return problems;
}
