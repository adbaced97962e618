// What a component knew at its last run. Pulumi deletes whichever child a program does not register, so a component
// that cannot tell what it wants must be able to name its children all the same.
//
// The memory is one of the component's own outputs. It costs no resource, no step in a preview and no request.
import * as pulumi from "@pulumi/pulumi";
import { containsUnknown } from "../../dns/unknown";
import type { ClusterIdentity } from "../../kubernetes/cluster-identity";
import { absent, type Remembered } from "../../kubernetes/deletions";
import { assertKnownVersion, STATE_VERSION } from "../../lifecycle/state";
import { engineOutputs } from "../runtime/sdk-internals";

/** What a watcher must match, or it would undo a deployment. */
export interface Deployment {
  /** A digest. */
  readonly arguments: string;
  /** The cluster that was read, even while the records are remembered as another's. */
  readonly cluster?: ClusterIdentity;
}

export interface Memory {
  readonly records: readonly Remembered[];
  /** The cluster that they came from. */
  readonly cluster?: ClusterIdentity | "unrecorded";
  /** Set while deletions are withheld: how many hosts there were before. */
  readonly hostsBefore?: number;
  /** A digest of what the component depended on. See `dependencyDigest`. */
  readonly dependencies?: string;
  readonly deployment?: Deployment;
}

export interface Past {
  /**
   * - `new`: it has had no run.
   * - `unrecorded`: its last run was of a release that kept no memory.
   * - `skipped`: the engine withholds its outputs, since something that it depends on has failed in this run.
   */
  readonly kind: "new" | "recorded" | "unrecorded" | "skipped";
  readonly memory?: Memory;
  /** Its last `hostnames` output. */
  readonly hostnames: readonly string[];
}

export async function pastOf(component: pulumi.Resource, name: string): Promise<Past> {
  const outputs = await engineOutputs(component);
  if (!outputs) return { kind: "skipped", hostnames: [] };
  const memory = outputs.__memory as (Memory & { readonly version: number }) | undefined;
  const hostnames = Array.isArray(outputs.hostnames) ? (outputs.hostnames as string[]) : [];
  if (!memory?.records) return { kind: Object.keys(outputs).length > 0 ? "unrecorded" : "new", hostnames };
  assertKnownVersion(memory.version, name);
  return { kind: "recorded", memory, hostnames };
}

/** Unknown without `names`: a partial list would pass for the whole one in the resources that use it. */
export function hostnamesOutput(names: string[] | undefined, secret: boolean): pulumi.Output<string[]> {
  const known = names ?? (pulumi.unknown as unknown as string[]);
  return secret ? pulumi.secret(known) : pulumi.output(known);
}

/** The output to register. Without a memory it still says that the component has had a run. */
export function memoryOutput(memory: Memory | undefined, secret: boolean): unknown {
  // A saved plan holds `up` to the outputs of its preview.
  if (pulumi.runtime.isDryRun()) return pulumi.output(pulumi.unknown);
  // A record that was found in a marker comes with its sets.
  const records = memory?.records.map((record) =>
    Object.fromEntries(Object.entries(record).filter(([key, value]) => key !== "sets" && !containsUnknown(value))),
  );
  const stored = { ...memory, records, version: STATE_VERSION };
  // The digest covers the secrets among the dependencies' outputs.
  return secret || memory?.dependencies || records?.some((record) => record.secret) ? pulumi.secret(stored) : stored;
}

/**
 * The component's children in state, or undefined if they cannot be told.
 *
 * @param search Finds them by their claims in the zones, which takes a listing. It stands in for a missing memory.
 * @param thorough Search beside a memory too: a run that was cut short may have left it behind its children.
 */
export async function recall(
  { kind, memory }: Past,
  search: () => Promise<readonly Remembered[] | undefined>,
  thorough: boolean,
): Promise<readonly Remembered[] | undefined> {
  const known = kind === "new" ? [] : memory?.records;
  if (known && !thorough) return known;
  const claimed = await search();
  return claimed ? [...(known ?? []), ...absent(claimed, known ?? [])] : known;
}
