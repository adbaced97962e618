// What the guard of kubernetes/guard.ts needs to know of a run, and what to remember of its answer.
import * as pulumi from "@pulumi/pulumi";
import { currentWatcher } from "../../watch/channel";
import { defined } from "../../dns/schema";
import { absent } from "../../kubernetes/guard/deletions";
import { guard, type Guarded, type Situation } from "../../kubernetes/guard/guard";
import type { Live } from "../../kubernetes/guard/live";
import { recall } from "../../kubernetes/guard/recall";
import { withinHour } from "../../kubernetes/guard/recent-changes";
import type { Memory } from "../component/memory";
import { hasSkippedUpstream } from "../component/upstream";
import type { KubernetesDnsArgs } from "./args";
import type { Derivation } from "./endpoints";
import { isConfirmed } from "./withheld";

export interface GuardedRun extends Guarded {
  /** What to remember of the written records. */
  readonly wanted: readonly Live[];
  /** Why there may be more records than the written and the kept ones. */
  readonly incomplete?: string;
  readonly failure?: string;
  readonly memory?: Memory;
}

/** Most runs keep nothing, and need no look at the zones or at the other components. */
async function guardFully(situation: Situation, run: Derivation): Promise<Guarded> {
  const first = guard(situation);
  if (!first.withheld && situation.incomplete !== "partial") return first;
  // The last run forgot the records that it let go, but it may have been targeted, or have failed before its deletes.
  const claimed = (await run.search()) ?? [];
  const recalled = recall(run.past.memory?.records ?? [], claimed, run.inherits);
  const others = claimed.filter(({ heldBy }) => heldBy === "component");
  const leaving = absent(
    recalled,
    situation.wanted.map(({ remembered }) => remembered),
  );
  const mayBeTaken = first.withheld && !run.checked.settings.shared;
  return guard({ ...situation, recalled, taken: mayBeTaken ? await run.neighbourhood.taken(leaving, others) : [] });
}

export async function guardRun(name: string, args: KubernetesDnsArgs, run: Derivation): Promise<GuardedRun> {
  const { past, paused, failure, recalled, formerCluster } = run;
  const wanted = failure ? [] : run.wanted;
  const remembered = wanted.map((one) => one.remembered);
  const lacksArguments = !run.incomplete && !failure && (await hasSkippedUpstream(past, remembered, args, ["source"]));
  const incomplete = lacksArguments ? "Some of its arguments are missing" : run.incomplete;
  const isPartial = paused || (incomplete !== undefined && !pulumi.runtime.isDryRun());
  const keepsAll = isPartial || Boolean(incomplete ?? failure);

  const situation: Situation = {
    ...{ wanted, recalled, formerCluster, isManaged: run.isManaged, confirmed: isConfirmed(name) },
    cluster: failure ? undefined : run.cluster,
    incomplete: isPartial ? "partial" : keepsAll ? "preview" : undefined,
    unnamed: run.unnamed.map(({ label }) => label),
    hasUnreadKinds: Boolean(run.read?.discovery.forbidden.length),
    maxDeletes: run.checked.settings.maxDeletes,
    hostsBefore: past.memory?.hostsBefore,
    recent: currentWatcher() && withinHour(past.memory?.deployment?.recent, Date.now()),
  };
  const guarded = await guardFully(situation, run);
  const { written, kept, withheld, cluster } = guarded;
  const records = written.map((one) => one.remembered);
  const { hostsBefore, dependencies } = keepsAll ? { ...past.memory } : { ...run, hostsBefore: withheld?.outOf };
  const memory = defined({ records: [...records, ...kept], cluster, hostsBefore, dependencies });
  return { ...guarded, wanted: records, incomplete, failure, memory: run.isRecalled ? memory : undefined };
}
