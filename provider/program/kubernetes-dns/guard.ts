// What the guard needs to know of a run, and what to remember of its answer.
import * as pulumi from "@pulumi/pulumi";
import { defined } from "../../base/defined";
import { absent } from "../../kubernetes/guard/deletions";
import type { Remembered } from "../../kubernetes/guard/remembered";
import { guardFully, type Guarded, type Situation } from "../../kubernetes/guard/guard";
import { recall } from "../../kubernetes/guard/recall";
import { withinHour, withRun, type RecentChange } from "../../kubernetes/guard/recent-changes";
import { messagesOf, type Warning } from "../../kubernetes/warning";
import { currentWatcher } from "../../watch/channel";
import type { Memory } from "../component/memory";
import { hasSkippedUpstream } from "../component/upstream";
import type { Derivation } from "./endpoints";
import { isConfirmed, withheldMessage } from "./withheld";

export interface GuardedRun extends Omit<Guarded, "memory"> {
  /** What to remember of the written records, and the kept ones. */
  readonly staying: readonly Remembered[];
  /** Why there may be more records than the written and the kept ones. */
  readonly incomplete?: string;
  readonly failure?: string;
  readonly memory?: Memory;
}

export function strictFailure(
  name: string,
  warnings: readonly Warning[],
  more: readonly string[] = [],
): string | undefined {
  const found = [...messagesOf(warnings.filter(({ note }) => !note)), ...more];
  if (found.length === 0) return undefined;
  return `KubernetesDns "${name}" is strict, and found this:${found.map((text) => `\n  - ${text}`).join("")}`;
}

/** Whether the deployment goes ahead although there may be more records. */
function isPartial({ paused }: Derivation, incomplete: string | undefined): boolean {
  return Boolean(paused) || (incomplete !== undefined && !pulumi.runtime.isDryRun());
}

async function recallWithClaims({ remembered, inherits, neighbourhood }: Derivation): Promise<Remembered[]> {
  return recall(remembered, (await neighbourhood.search()) ?? [], inherits);
}

/** A run that fails changes none of its records. */
async function failed(run: Derivation, failure: string): Promise<GuardedRun> {
  const recalled = isPartial(run, run.incomplete) ? await recallWithClaims(run) : run.recalled;
  const kept = recalled.filter(({ heldBy }) => heldBy !== "component");
  const { cluster, hostsBefore, dependencies } = { ...run.past.memory };
  const memory = run.isRecalled ? defined({ records: kept, cluster, hostsBefore, dependencies }) : undefined;
  return { written: [], kept, staying: kept, incomplete: run.incomplete, failure, memory };
}

/** What the watcher has done in the last hour, be it recorded or not. */
export function recentChanges({ past: { memory }, remembered }: Derivation, now: number): RecentChange[] {
  return withRun(withinHour(memory?.watched?.recent, now), { before: memory?.records ?? [], after: remembered }, now);
}

function situationOf(run: Derivation, incomplete: string | undefined): Situation {
  const { name, wanted, recalled, cluster, isManaged, hasUnreadKinds, past } = run;
  return {
    wanted,
    recalled,
    cluster,
    formerCluster: past.memory?.cluster,
    isManaged,
    confirmed: isConfirmed(name),
    incomplete: isPartial(run, incomplete) ? "partial" : incomplete ? "preview" : undefined,
    unnamed: run.unnamed.map(({ label }) => label),
    hasUnreadKinds,
    maxDeletes: run.checked.settings.maxDeletes,
    hostsBefore: past.memory?.hostsBefore,
    recent: currentWatcher() && recentChanges(run, Date.now()),
  };
}

export async function guardRun(run: Derivation): Promise<GuardedRun> {
  if (run.failure) return failed(run, run.failure);
  const { strict, shared } = run.checked.settings;
  const wanted = run.wanted.map(({ remembered }) => remembered);
  const lacksArguments = !run.incomplete && (await hasSkippedUpstream(run.past, wanted, run.args, ["source"]));
  const incomplete = lacksArguments ? "Some of its arguments are missing" : run.incomplete;

  const situation = situationOf(run, incomplete);
  const guarded = await guardFully(situation, async ({ withheld }) => {
    const recalled = await recallWithClaims(run);
    if (!withheld || shared) return { recalled };
    const others = ((await run.neighbourhood.search()) ?? []).filter(({ heldBy }) => heldBy === "component");
    return { recalled, taken: await run.neighbourhood.taken(absent(recalled, wanted), others) };
  });
  const failure =
    strict && strictFailure(run.name, run.warnings, guarded.withheld && [withheldMessage(run, guarded.withheld)]);
  if (failure) return failed(run, failure);

  const dependencies = situation.incomplete ? run.past.memory?.dependencies : run.dependencies;
  const memory = run.isRecalled ? defined({ ...guarded.memory, dependencies }) : undefined;
  return { ...guarded, staying: guarded.memory.records, incomplete, memory };
}
