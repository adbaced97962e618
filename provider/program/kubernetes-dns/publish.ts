// One run of a `KubernetesDns`: derive its records, guard the deletions, warn, and register the children.
import * as pulumi from "@pulumi/pulumi";
import { hostsOf } from "../../kubernetes/guard/deletions";
import type { DerivedRecord } from "../../kubernetes/derive";
import { messagesOf, type Warning } from "../../kubernetes/warning";
import { childOptions, failRun, keepChild, waitOnce } from "../component/children";
import { warn, warnIncomplete } from "../component/incomplete";
import { hostnamesOutput, memoryOutput } from "../component/memory";
import { HeldWarnings } from "../held-warnings";
import type { DnsRecord } from "../record/dns-record";
import { programError } from "../sdk/program-error";
import { peek } from "../sdk/internals";
import type { KubernetesDnsArgs, SkippedHost } from "./args";
import { createChild, heirTo, rerouted, withdrawChild, type Family } from "./children";
import { deriveRecords } from "./endpoints";
import { guardRun, strictFailure, type GuardedRun } from "./guard";
import { noteDeployment } from "../../watch/program-side";
import { refusedAmong, skippedBy } from "./skipped";
import { reportWithheld } from "./withheld";

interface Published {
  readonly records: DnsRecord[];
  readonly hostnames: pulumi.Output<string[]>;
  readonly skipped: Promise<SkippedHost[]>;
  /** Those that are known before any record is written. The stored outputs must not wait for that. */
  readonly skippedEarly: Promise<SkippedHost[]>;
  readonly memory: unknown;
}

type Report = (warnings: readonly Warning[]) => void;

/** Gives a way to warn that says nothing twice. */
function reporter(component: pulumi.Resource): Report {
  const said = new Set<string>();
  return (warnings) => {
    for (const text of messagesOf(warnings).filter((message) => !said.has(message))) {
      said.add(text);
      warn(component, text);
    }
  };
}

/** A record that waits for its source has its warnings later than the others. */
function reportingLate(
  record: DerivedRecord,
  { name, derivation }: Family,
  held: HeldWarnings<Warning>,
): DerivedRecord {
  if (!(record.outcome instanceof Promise)) return record;
  const outcome = record.outcome.then((ready) => {
    const failure = derivation.checked.settings.strict && strictFailure(name, ready.warnings);
    if (failure) throw programError(failure);
    return ready;
  });
  // A failure is reported through the child, whose inputs wait for the same outcome.
  void held.add(outcome.then(({ warnings }) => warnings).catch(() => []));
  return { ...record, outcome };
}

/** Gives the children sorted by hostname, and the warnings that came late. */
function registerChildren(
  family: Family & { readonly made: Map<DerivedRecord, DnsRecord> },
  { written, kept }: GuardedRun,
  report: Report,
): { records: DnsRecord[]; late: Promise<Warning[]> } {
  const { name, derivation, options, made } = family;
  const children = kept.map((remembered) => {
    const changed =
      (derivation.paused ? rerouted(remembered, derivation) : undefined) ?? heirTo(remembered, derivation);
    const child = changed ? createChild(changed, family) : keepChild(name, remembered, options);
    return { hostname: remembered.hostname ?? "", child };
  });

  const held = new HeldWarnings<Warning>(({ reason }) => reason, report);
  const late: Promise<readonly Warning[]>[] = [];
  for (const derived of written) {
    const record = reportingLate(derived, family, held);
    if (record.outcome instanceof Promise) late.push(record.outcome.then(({ warnings }) => warnings));
    const child = createChild(record, family);
    made.set(derived, child);
    children.push({ hostname: derived.hostname, child });
  }
  children.sort((a, b) => Number(a.hostname > b.hostname) - Number(a.hostname < b.hostname));
  return { records: children.map(({ child }) => child), late: Promise.all(late).then((lists) => lists.flat()) };
}

export async function publish(
  component: pulumi.Resource,
  name: string,
  args: KubernetesDnsArgs,
  opts: pulumi.ComponentResourceOptions,
): Promise<Published> {
  const derivation = await deriveRecords(component, name, args, opts);
  const guarded = await guardRun(name, args, derivation);
  const { wanted, kept, incomplete, withheld, failure, memory } = guarded;
  const family = { name, args, derivation, options: childOptions(component, opts), made: new Map() };
  const { watched, withdrawn } = await noteDeployment({ component, opts, family, guarded });

  const report = reporter(component);
  if (failure) failRun(component, name, failure, derivation.past);
  else report(derivation.warnings);
  if (incomplete && !failure) warnIncomplete(component, incomplete);
  const secretZones = derivation.zones.resolved.some(({ secret }) => secret);
  if (withheld) reportWithheld(component, name, withheld, secretZones);

  const { records, late } = registerChildren(family, guarded, report);
  for (const remembered of withdrawn) withdrawChild(remembered, family);
  const warnings = late.then((more) => [...derivation.warnings, ...more]);
  if ((await peek(args.waitForSync)).value) waitOnce(component, name, records);
  const all = [...wanted, ...kept];
  const isSecret = all.some(({ secret }) => secret);
  return {
    records,
    hostnames: hostnamesOutput(incomplete || failure ? undefined : hostsOf(all), isSecret),
    skipped: Promise.all([warnings, refusedAmong(family.made)]).then((lists) => skippedBy(lists.flat())),
    skippedEarly: warnings.then(skippedBy),
    memory: memoryOutput(memory && { ...memory, watched, salt: derivation.past.salt }),
  };
}
