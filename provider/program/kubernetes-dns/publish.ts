// One run of a `KubernetesDns`: derive its records, guard the deletions, warn, and register the children.
import type { DerivedRecord } from "../../kubernetes/derive";
import { hostsOf } from "../../kubernetes/guard/deletions";
import { messagesOf, type Warning } from "../../kubernetes/warning";
import { noteDeployment } from "../../watch/program-side";
import { failRun, waitOnce, warn, warnIncomplete, type Parent } from "../component/children";
import { hostnamesOutput, memoryOutput, type Published } from "../component/memory";
import { HeldWarnings } from "../held-warnings";
import type { DnsRecord } from "../record/dns-record";
import { peek } from "../sdk/internals";
import { programError } from "../sdk/program-error";
import type { KubernetesDnsArgs, SkippedHost } from "./args";
import { createChild, keptChild, withdrawChild } from "./children";
import { deriveRecords, type Derivation } from "./endpoints";
import { guardRun, strictFailure } from "./guard";
import { refusedAmong, skippedBy } from "./skipped";
import { reportWithheld } from "./withheld";

interface WithSkipped extends Published {
  readonly skipped: Promise<SkippedHost[]>;
  /** Those that are known before any record is written. The stored outputs must not wait for that. */
  readonly skippedEarly: Promise<SkippedHost[]>;
}

/** Gives a way to warn that says nothing twice. */
function reporter(parent: Parent): (warnings: readonly Warning[]) => void {
  const said = new Set<string>();
  return (warnings) => {
    for (const text of messagesOf(warnings).filter((message) => !said.has(message))) {
      said.add(text);
      warn(parent, text);
    }
  };
}

/** A record that waits for its source has its warnings later than the others. */
function reportingLate(record: DerivedRecord, run: Derivation, held: HeldWarnings<Warning>): DerivedRecord {
  if (!(record.outcome instanceof Promise)) return record;
  const outcome = record.outcome.then((ready) => {
    const failure = run.checked.settings.strict && strictFailure(run.name, ready.warnings);
    if (failure) throw programError(failure);
    return ready;
  });
  // A failure is reported through the child, whose inputs wait for the same outcome.
  void held.add(outcome.then(({ warnings }) => warnings).catch(() => []));
  return { ...record, outcome };
}

export async function publish(parent: Parent<KubernetesDnsArgs>): Promise<WithSkipped> {
  const run = await deriveRecords(parent);
  const guarded = await guardRun(run);
  const { written, kept, staying, incomplete, withheld, failure, memory } = guarded;
  const { watched, withdrawn } = await noteDeployment(run, guarded);

  const report = reporter(run);
  if (failure) failRun(run, failure, run.past);
  else report(run.warnings);
  if (incomplete && !failure) warnIncomplete(run, incomplete);
  if (withheld) reportWithheld(run, withheld);

  const children = kept.map((record) => ({ hostname: record.hostname ?? "", child: keptChild(record, run) }));
  const made = new Map<DerivedRecord, DnsRecord>();
  const held = new HeldWarnings<Warning>(({ reason }) => reason, report);
  const late: Promise<readonly Warning[]>[] = [];
  for (const derived of written) {
    const record = reportingLate(derived, run, held);
    if (record.outcome instanceof Promise) late.push(record.outcome.then(({ warnings }) => warnings));
    const child = createChild(record, run, made);
    made.set(derived, child);
    children.push({ hostname: derived.hostname, child });
  }
  for (const remembered of withdrawn) withdrawChild(remembered, run);

  children.sort((a, b) => Number(a.hostname > b.hostname) - Number(a.hostname < b.hostname));
  const records = children.map(({ child }) => child);
  const warnings = Promise.all(late).then((lists) => [...run.warnings, ...lists.flat()]);
  if ((await peek(run.args.waitForSync)).value) waitOnce(run, records);
  const isSecret = staying.some(({ secret }) => secret);
  return {
    records,
    names: hostnamesOutput(incomplete || failure ? undefined : hostsOf(staying), isSecret),
    skipped: Promise.all([warnings, refusedAmong(made)]).then((lists) => skippedBy(lists.flat())),
    skippedEarly: warnings.then(skippedBy),
    memory: memoryOutput(memory && { ...memory, watched, salt: run.past.salt }),
  };
}
