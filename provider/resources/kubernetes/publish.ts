// One run of a `KubernetesDns`: derive its records, guard the deletions, warn, and register the children.
import * as pulumi from "@pulumi/pulumi";
import { hostsOf, type Remembered } from "../../kubernetes/deletions";
import type { DerivedRecord } from "../../kubernetes/derive";
import { messagesOf, skipsOf, type Warning } from "../../kubernetes/warning";
import { childOptions, failRun, keepChild, waitOnce } from "../component/children";
import { warn, warnIncomplete } from "../component/incomplete";
import { hostnamesOutput, memoryOutput } from "../component/memory";
import type { DnsRecord } from "../record/dns-record";
import { programError } from "../runtime/program-error";
import { peek } from "../runtime/sdk-internals";
import type { KubernetesDnsArgs, SkippedHost } from "./args";
import { createChild, rerouted, withdrawChild } from "./children";
import { deriveRecords, type Derivation } from "./endpoints";
import { guard, type Guarded } from "./guard";
import { noteDeployment } from "./watch-report";

export interface Published {
  readonly records: DnsRecord[];
  readonly hostnames: pulumi.Output<string[]>;
  readonly skipped: Promise<SkippedHost[]>;
  readonly memory: unknown;
}

function strictFailure(name: string, warnings: readonly Warning[], more: readonly string[] = []): string | undefined {
  const found = [...messagesOf(warnings.filter(({ note }) => !note)), ...more];
  if (found.length === 0) return undefined;
  return `KubernetesDns "${name}" is strict, and found this:${found.map((text) => `\n  - ${text}`).join("")}`;
}

/** A strict component that has something to say fails, and so changes none of its records. */
async function guardStrictly(name: string, args: KubernetesDnsArgs, derivation: Derivation): Promise<Guarded> {
  const guarded = await guard(name, args, derivation);
  if (!derivation.checked.settings.strict || guarded.failure) return guarded;
  const failure = strictFailure(name, derivation.warnings, guarded.withheld ? [guarded.withheld.message] : []);
  return failure ? guard(name, args, { ...derivation, failure }) : guarded;
}

export async function publish(
  component: pulumi.Resource,
  name: string,
  args: KubernetesDnsArgs,
  opts: pulumi.ComponentResourceOptions,
): Promise<Published> {
  const derivation = await deriveRecords(component, name, args, opts);
  const guarded = await guardStrictly(name, args, derivation);
  const { wanted, kept, incomplete, withheld, failure, memory } = guarded;
  const { deployment, withdrawn } = await noteDeployment(component, { name, args, opts }, derivation, guarded);
  const said = new Set<string>();
  const report = (warnings: readonly Warning[]): void => {
    for (const text of messagesOf(warnings).filter((message) => !said.has(message))) {
      said.add(text);
      warn(component, text);
    }
  };
  if (failure) failRun(component, name, failure, derivation.past);
  else report(derivation.warnings);
  if (incomplete && !failure) warnIncomplete(component, incomplete);
  if (withheld) warn(component, withheld.message, withheld.tag);

  const made = new Map<DerivedRecord, DnsRecord>();
  const family = { name, args, derivation, made, options: childOptions(component, opts) };
  const late: Promise<readonly Warning[]>[] = [];
  const children = new Map<string, { readonly remembered: Remembered; readonly record: DnsRecord }>();
  for (const remembered of kept) {
    const changed = derivation.paused ? rerouted(remembered, derivation) : undefined;
    const record = changed ? createChild(changed, family) : keepChild(name, remembered, family.options);
    children.set(remembered.child, { remembered, record });
  }
  for (const [index, derived] of derivation.records.entries()) {
    const remembered = wanted[index];
    if (!remembered || children.has(remembered.child)) continue;
    let { outcome } = derived;
    if (outcome instanceof Promise) {
      outcome = outcome.then((ready) => {
        const fault = derivation.checked.settings.strict && strictFailure(name, ready.warnings);
        if (fault) throw programError(fault);
        report(ready.warnings);
        return ready;
      });
      late.push(outcome.then(({ warnings }) => warnings));
    }
    const record = createChild({ ...derived, outcome }, family);
    made.set(derived, record);
    children.set(remembered.child, { remembered, record });
  }
  for (const remembered of withdrawn) withdrawChild(remembered, family);

  const hostOf = ({ remembered }: { readonly remembered: Remembered }): string => `${remembered.hostname} `;
  const sorted = [...children.values()].sort((a, b) => Number(hostOf(a) > hostOf(b)) - Number(hostOf(a) < hostOf(b)));
  const records = sorted.map(({ record }) => record);
  if ((await peek(args.waitForSync)).value) waitOnce(component, name, records);
  const all = [...wanted, ...kept];
  return {
    records,
    hostnames: hostnamesOutput(
      incomplete || failure ? undefined : hostsOf(all),
      all.some(({ secret }) => secret),
    ),
    skipped: Promise.all(late).then((warnings) => skipsOf([...derivation.warnings, ...warnings.flat()])),
    memory: memoryOutput(
      memory && { ...memory, deployment },
      derivation.zones.resolved.some(({ secret }) => secret),
    ),
  };
}
