// The children that both components make, besides the records that they want.
import * as pulumi from "@pulumi/pulumi";
import { defined } from "../../dns/schema";
import type { Remembered } from "../../kubernetes/guard/remembered";
import { unpackedState } from "../../lifecycle/packed";
import type { State } from "../../lifecycle/state";
import type { PendingChange } from "../../lifecycle/sync-provider";
import type { DnsRecordArgs } from "../record/args";
import { DnsRecord } from "../record/dns-record";
import { instructed } from "../record/instructions";
import { LoadedResource } from "../sdk/loader";
import { programError } from "../sdk/program-error";
import { engineOutputs, isMocked, peek } from "../sdk/internals";
import { warn } from "./incomplete";
import type { Past } from "./memory";

/** The options of a component that Pulumi does not hand down to its children by itself. */
export function childOptions(
  parent: pulumi.Resource,
  opts: pulumi.ComponentResourceOptions = {},
): pulumi.CustomResourceOptions {
  const { dependsOn, retainOnDelete, deletedWith } = opts;
  return defined({ parent, dependsOn, retainOnDelete, deletedWith });
}

class Sync extends LoadedResource {
  constructor(name: string, changes: pulumi.Output<PendingChange[]>, parent: pulumi.Resource) {
    super("sync", name, { __changes: changes }, { parent, protect: false });
  }
}

/**
 * Adds the child that waits for all the records' changes to be INSYNC. It is a resource so that `dependsOn` the
 * component waits for it. The records must be `syncedByParent`.
 */
export function waitOnce(parent: pulumi.Resource, name: string, records: readonly DnsRecord[]): void {
  const changes = pulumi
    .all(records.map((record) => record.__state))
    .apply((stored: (State | string | undefined)[]) => {
      const states = stored.flatMap((one) => (one ? unpackedState(one) : []));
      const byId = new Map(states.flatMap(({ changeId, connection }) => (changeId ? [[changeId, connection]] : [])));
      return [...byId].map(([id, connection]) => ({ id, connection })).sort((a, b) => (a.id < b.id ? -1 : 1));
    });
  new Sync(`${name}-sync`, changes, parent);
}

/** Registers a remembered child, so that the engine neither deletes nor changes it. */
export function keepChild(
  component: string,
  { child, hostname, zone, secret, retain }: Remembered,
  options: pulumi.CustomResourceOptions,
): DnsRecord {
  const args = { name: secret ? pulumi.secret(hostname) : hostname, zone, targets: [] } as DnsRecordArgs;
  return new DnsRecord(
    `${component}/${child}`,
    instructed(args, { keep: true, quiet: true }),
    retain ? { ...options, retainOnDelete: true } : options,
  );
}

class Failure extends LoadedResource {
  constructor(name: string, message: Promise<string>, parent: pulumi.Resource) {
    super("failure", name, { __message: message }, { parent });
  }
}

/**
 * Stops the run before any delete, with a child that fails its check. Throwing would do that too, but would also stop
 * `destroy --run-program` and a run that targets other resources, in which the engine checks nothing here.
 */
export function failRun(component: pulumi.Resource, name: string, message: string, past: Past): void {
  // Nor does it check the children of a component that it has skipped.
  if (past.kind === "skipped" || isMocked()) throw programError(message);
  // A round trip lets the component's outputs go first. The SDK prints a stack trace if the run ends while they wait.
  const later = engineOutputs(component).then(() => message);
  const { urn } = new Failure(name, later, component);
  if (pulumi.runtime.isDryRun()) return;
  // It gets a URN only in a run that goes on, which would otherwise not say why no record has changed.
  peek(urn).then(
    () => warn(component, message),
    () => {},
  );
}
