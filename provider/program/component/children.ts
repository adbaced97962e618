// What every component does in a run: it registers children, and says what it cannot do.
import * as pulumi from "@pulumi/pulumi";
import { defined } from "../../base/defined";
import type { Remembered } from "../../kubernetes/guard/remembered";
import { unpackedState } from "../../lifecycle/packed";
import { INCOMPLETE } from "../../lifecycle/phrases";
import type { State } from "../../lifecycle/state";
import type { DnsRecordArgs } from "../record/args";
import { DnsRecord } from "../record/dns-record";
import { instructed, type Instructions } from "../record/instructions";
import { engineOutputs, isMocked, peek } from "../sdk/internals";
import { LoadedResource, type TYPES } from "../sdk/loader";
import { programError } from "../sdk/program-error";
import type { Past } from "./memory";

/** A component, as the program has declared it. */
export interface Parent<Args = unknown> {
  readonly component: pulumi.Resource;
  readonly name: string;
  readonly args: Args;
  readonly opts: pulumi.ComponentResourceOptions;
}

export function warn({ component }: Parent, message: string): void {
  void pulumi.log.warn(message, component);
}

/**
 * For a run in which a component cannot tell all the records that it wants, and so keeps those that it has.
 * @param cause Such as "Its clusters are not known yet".
 */
export function warnIncomplete(parent: Parent, cause: string): void {
  const effect = pulumi.runtime.isDryRun()
    ? `so this preview is incomplete: ${INCOMPLETE}`
    : "as a resource has failed or was not targeted, so no record is deleted. Run `pulumi up` again once that is deployed.";
  warn(parent, `${cause}, ${effect}`);
}

/** The options of a component that Pulumi does not hand down to its children by itself. */
export function childOptions({ component: parent, opts }: Parent): pulumi.CustomResourceOptions {
  const { dependsOn, retainOnDelete, deletedWith } = opts;
  return defined({ parent, dependsOn, retainOnDelete, deletedWith });
}

export function childRecord(
  parent: Parent,
  child: string,
  args: object,
  instructions: Instructions = {},
  own?: pulumi.CustomResourceOptions,
): DnsRecord {
  const options = own ? pulumi.mergeOptions(childOptions(parent), own) : childOptions(parent);
  return new DnsRecord(`${parent.name}/${child}`, instructed(args as DnsRecordArgs, instructions), options);
}

/** Registers a remembered child, so that the engine neither deletes nor changes it. */
export function keepChild(parent: Parent, { child, hostname, zone, secret, retain }: Remembered): DnsRecord {
  const args = { name: secret ? pulumi.secret(hostname) : hostname, zone, targets: [] };
  return childRecord(parent, child, args, { keep: true, quiet: true }, retain ? { retainOnDelete: true } : undefined);
}

/** A child that is no record. */
export class OtherChild extends LoadedResource {
  constructor(provider: keyof typeof TYPES, name: string, props: pulumi.Inputs, opts: pulumi.CustomResourceOptions) {
    super(provider, name, props, opts);
  }
}

/**
 * Adds the child that waits for all the records' changes to be INSYNC. It is a resource so that `dependsOn` the
 * component waits for it. The records must be `syncedByParent`.
 */
export function waitOnce({ component: parent, name }: Parent, records: readonly DnsRecord[]): void {
  const changes = pulumi
    .all(records.map((record) => record.__state))
    .apply((stored: (State | string | undefined)[]) => {
      const states = stored.flatMap((one) => (one ? unpackedState(one) : []));
      const byId = new Map(states.flatMap(({ changeId, connection }) => (changeId ? [[changeId, connection]] : [])));
      return [...byId].map(([id, connection]) => ({ id, connection })).sort((a, b) => (a.id < b.id ? -1 : 1));
    });
  new OtherChild("sync", `${name}-sync`, { __changes: changes }, { parent, protect: false });
}

/**
 * Stops the run before any delete, with a child that fails its check. Throwing would do that too, but would also stop
 * `destroy --run-program` and a run that targets other resources, in which the engine checks nothing here.
 */
export function failRun(parent: Parent, message: string, past: Past): void {
  const { component, name } = parent;
  // Nor does it check the children of a component that it has skipped.
  if (past.kind === "skipped" || isMocked()) throw programError(message);
  // A round trip lets the component's outputs go first. The SDK prints a stack trace if the run ends while they wait.
  const later = engineOutputs(component).then(() => message);
  const { urn } = new OtherChild("failure", name, { __message: later }, { parent: component });
  if (pulumi.runtime.isDryRun()) return;
  // It gets a URN only in a run that goes on, which would otherwise not say why no record has changed.
  peek(urn).then(
    () => warn(parent, message),
    () => {},
  );
}
