// Which remembered records stay although no source asks for them in this run, and what to remember next.
//
// A run that is incomplete, paused or failing keeps them all. Any other lets them go, within the limit.
import * as pulumi from "@pulumi/pulumi";
import { defined } from "../../dns/schema";
import { absent, withholding, type Remembered, type Withholding } from "../../kubernetes/deletions";
import { forgottenMessage } from "../component/incomplete";
import { recall, type Memory } from "../component/memory";
import { hasSkippedUpstream } from "../component/upstream";
import type { KubernetesDnsArgs } from "./args";
import type { Derivation } from "./endpoints";
import { toRemember } from "./remembered";
import { isUnrecorded, likelyChildren, likelyCluster } from "./unrecorded";
import { describeWithheld, isConfirmed, type Withheld } from "./withheld";

export interface Guarded {
  /** One for each derived record. */
  readonly wanted: readonly Remembered[];
  /** These stay as they are, even if they are wanted too. */
  readonly kept: readonly Remembered[];
  /** Why there may be more records than those. */
  readonly incomplete?: string;
  readonly withheld?: Withheld;
  readonly failure?: string;
  readonly memory?: Memory;
}

interface Run extends Derivation {
  readonly name: string;
  readonly wanted: readonly Remembered[];
}

function keeping({ wanted }: Run, kept: readonly Remembered[], fields: Omit<Memory, "records"> = {}): Guarded {
  return { wanted, kept, memory: defined({ ...fields, records: [...absent(wanted, kept), ...kept] }) };
}

/** The component's children in state. Undefined if they cannot be told, in a run that could delete them. */
async function childrenOf(run: Run, thorough: boolean): Promise<readonly Remembered[] | undefined> {
  const recalled = await recall(run.past, run.search, thorough);
  if (!recalled && !pulumi.runtime.isDryRun()) return undefined;
  return [...(recalled ?? []), ...likelyChildren(run, recalled ?? [], run.wanted)];
}

/** Those that are still wanted, but perhaps not by all their sources. They must not pass to the ones that are left. */
function lackingSources(remembered: readonly Remembered[], wanted: readonly Remembered[]): Remembered[] {
  const asking = new Map(wanted.map(({ child, sources = [] }) => [child, sources]));
  return remembered.filter(({ child, sources }) => {
    const left = asking.get(child);
    return left && !sources?.every((one) => left.includes(one));
  });
}

function keepAll(run: Run, remembered: readonly Remembered[], isPartial: boolean): Guarded {
  const { past, wanted, incomplete, failure } = run;
  const kept = [...absent(remembered, wanted), ...(isPartial ? lackingSources(remembered, wanted) : [])];
  const cluster = isUnrecorded(past) ? "unrecorded" : (past.memory?.cluster ?? run.cluster);
  return { ...keeping(run, kept, { ...past.memory, cluster }), incomplete, failure };
}

/** The absent records that may be of a source whose names cannot be told. */
function unaccounted({ unnamed, wanted }: Run, remembered: readonly Remembered[]): Remembered[] {
  const labels = new Set(unnamed.map(({ label }) => label));
  return absent(remembered, wanted).filter(({ sources }) => sources?.some((one) => labels.has(one)) ?? labels.size > 0);
}

async function limitDeletions(run: Run, known: readonly Remembered[]): Promise<Guarded> {
  const { name, past, cluster, dependencies, checked, zones } = run;
  const { hostsBefore, cluster: stored } = past.memory ?? {};
  const formerCluster = stored && stored !== "unrecorded" ? stored : await likelyCluster(run, known);
  const situation = { maxDeletes: checked.settings.maxDeletes, cluster, formerCluster, hostsBefore };
  const withheldOf = (remembered: readonly Remembered[]): Withholding | undefined =>
    withholding({ ...situation, remembered, wanted: [...run.wanted, ...unaccounted(run, remembered)] });
  const withholds = !isConfirmed(name) && withheldOf(known) !== undefined;
  // The last run forgot the records that it let go, but it may have been targeted, or have failed before its deletes.
  const mayHaveMore = withholds && past.kind === "recorded" && hostsBefore === undefined;
  const remembered = mayHaveMore ? ((await childrenOf(run, true)) ?? known) : known;
  const withheld = withholds ? (withheldOf(remembered) ?? withheldOf(known)) : undefined;

  const kept = [...unaccounted(run, remembered), ...(withheld?.records ?? [])];
  const source = withheld?.cause === "another cluster" ? formerCluster : cluster;
  const secretZones = zones.resolved.some(({ secret }) => secret);
  return {
    ...keeping(run, kept, { cluster: source, hostsBefore: withheld?.outOf, dependencies }),
    withheld: withheld && describeWithheld(name, withheld, secretZones),
  };
}

export async function guard(name: string, args: KubernetesDnsArgs, derivation: Derivation): Promise<Guarded> {
  const { past, cluster, paused = false, failure, unnamed, checked } = derivation;
  const wanted = failure ? [] : derivation.records.map(toRemember);
  const lacksArguments =
    !derivation.incomplete && !failure && (await hasSkippedUpstream(past, wanted, args, ["source"]));
  const incomplete = lacksArguments ? "Some of its arguments are missing" : derivation.incomplete;
  const run = { ...derivation, name, wanted, incomplete };

  const keepsAll = Boolean(incomplete ?? failure) || paused;
  if (!keepsAll && !cluster && !checked.settings.maxDeletes && unnamed.length === 0) return keeping(run, []);

  // Whether the deployment itself goes ahead without some of the sources.
  const isPartial = paused || (incomplete !== undefined && !pulumi.runtime.isDryRun());
  const remembered = await childrenOf(run, isPartial);
  if (!remembered) return { wanted, kept: [], failure: failure ?? forgottenMessage(`KubernetesDns "${name}"`) };
  return keepsAll ? keepAll(run, remembered, isPartial) : limitDeletions(run, remembered);
}
