// The engine does not check a resource that it skips, as one whose upstream has failed or that is not targeted. It
// still deletes the resource that this one succeeds. So the program tells the provider of such records, through a read:
// the one call that reaches a provider in any run. The next `up` discards what the read leaves in state.
import * as pulumi from "@pulumi/pulumi";
import type { Props } from "../../lifecycle/inputs";
import { identityOf, UNDEPLOYED_ID, type Undeployed } from "../../lifecycle/program";
import { LoadedResource } from "../runtime/loader";
import { engineOutputs, isMocked, keepRunOpen, peek, perRun } from "../runtime/sdk-internals";
import { UNKNOWN } from "../../dns/unknown";

interface Registered {
  readonly record: pulumi.Resource;
  readonly inputs: pulumi.Inputs;
  readonly deployed: Promise<boolean>;
}

class UndeployedRecords extends LoadedResource {
  constructor(name: string, word: pulumi.Input<Undeployed>) {
    super("undeployed", name, { __undeployed: word }, { id: UNDEPLOYED_ID });
  }
}

const run = perRun(() => ({ records: [] as Registered[], told: 0, reads: 0 }));

async function tell(undeployed: readonly Registered[], all: readonly Registered[]): Promise<void> {
  const peeked = await Promise.all(all.map(({ inputs }) => peek(inputs)));
  const identities = peeked.map(({ value }) => identityOf(value as Props));
  const missing = new Set(undeployed);
  const records = [];
  for (const [index, registered] of all.entries()) {
    const identity = identities[index];
    if (!identity || !missing.has(registered)) continue;
    // One with no name yet could succeed any record. That must not stop a destroy, so it counts only after a failure.
    const counts = identity.name ?? (!registered.inputs.__keep && !(await engineOutputs(registered.record)));
    if (counts) records.push(identity);
  }
  if (records.length === 0) return;
  const names = new Set(records.map(({ name }) => name));
  const word = { records, beside: identities.filter(({ name }) => names.has(name)).map(({ urn }) => urn) };
  const secret = peeked.some((inputs) => inputs.secret);
  new UndeployedRecords(`records-not-deployed-${++run().reads}`, secret ? pulumi.secret(word) : word);
}

/** Waits for the records that are registered by then too, so that one read serves many. */
async function watch(): Promise<void> {
  const state = run();
  const undeployed: Registered[] = [];
  for (let next; (next = state.records[state.told]); state.told++) if (!(await next.deployed)) undeployed.push(next);
  if (undeployed.length > 0) await tell(undeployed, [...state.records]);
}

export function watchDeployment(record: pulumi.Resource & { readonly status: unknown }, inputs: pulumi.Inputs): void {
  if (pulumi.runtime.isDryRun() || isMocked()) return;
  const { records, told } = run();
  // A registration that is rejected ends the program, and the engine then deletes nothing.
  const deployed = peek(record.status).then(
    ({ value }) => value !== undefined && value !== UNKNOWN,
    () => true,
  );
  if (records.push({ record, inputs, deployed }) === told + 1) keepRunOpen(watch());
}
