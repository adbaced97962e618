// What a component knew at its last run. Pulumi deletes whichever child a program does not register, so a component
// that cannot tell what it wants must be able to name its children all the same.
//
// The memory is one of the component's own outputs. It costs no resource, no step in a preview and no request.
import * as pulumi from "@pulumi/pulumi";
import { containsUnknown } from "../../dns/unknown";
import type { ClusterIdentity } from "../../kubernetes/cluster-identity";
import { absent, type Remembered } from "../../kubernetes/deletions";
import { assertKnownVersion, STATE_VERSION } from "../../lifecycle/state";
import { engineOutputs, hasSecretOutputs } from "../runtime/sdk-internals";

/** What a watcher must match, or it would undo a deployment. */
export interface Deployment {
  /** A digest. */
  readonly arguments: string;
  /** The cluster that was read, even while the records are remembered as another's. */
  readonly cluster?: ClusterIdentity;
}

export interface Memory {
  readonly records: readonly Remembered[];
  /** The cluster that they came from. "unrecorded" until the first complete run. */
  readonly cluster?: ClusterIdentity | "unrecorded";
  /** Set while deletions are withheld: how many hosts there were before. */
  readonly hostsBefore?: number;
  /** A digest of what the component depended on. See `dependencyDigest`. */
  readonly dependencies?: string;
  readonly deployment?: Deployment;
}

export interface Past {
  /**
   * - `new`: it has had no run, or this one replaces it and leaves its children in place.
   * - `unrecorded`: its last run was of a release that kept no memory.
   * - `skipped`: the engine withholds its outputs, since something that it depends on has failed in this run.
   */
  readonly kind: "new" | "recorded" | "unrecorded" | "skipped";
  readonly memory?: Memory;
  /** Its last `hostnames` output. */
  readonly hostnames: readonly string[];
  /** Whether any of those may be a secret. Only told where it is `unrecorded`. */
  readonly hasSecrets?: boolean;
}

export async function pastOf(component: pulumi.Resource, name: string): Promise<Past> {
  const outputs = await engineOutputs(component);
  if (!outputs) return { kind: "skipped", hostnames: [] };
  const memory = outputs.__memory as (Memory & { readonly version: number }) | undefined;
  const hostnames = Array.isArray(outputs.hostnames) ? (outputs.hostnames as string[]) : [];
  if (Object.keys(outputs).length === 0) return { kind: "new", hostnames };
  if (!memory?.records) return { kind: "unrecorded", hostnames, hasSecrets: await hasSecretOutputs(component) };
  assertKnownVersion(memory.version, name);
  return { kind: "recorded", memory, hostnames };
}

/** Unknown without `names`: a partial list would pass for the whole one in the resources that use it. */
export function hostnamesOutput(names: string[] | undefined, secret: boolean): pulumi.Output<string[]> {
  const known = names ?? (pulumi.unknown as unknown as string[]);
  return secret ? pulumi.secret(known) : pulumi.output(known);
}

/** The output to register. Without a memory it still says that the component has had a run. */
export function memoryOutput(memory: Memory | undefined): unknown {
  // A saved plan holds `up` to the outputs of its preview.
  if (pulumi.runtime.isDryRun()) return pulumi.output(pulumi.unknown);
  // A record that was found in a marker comes with its sets.
  const records = memory?.records.map((record) =>
    Object.fromEntries(Object.entries(record).filter(([key, value]) => key !== "sets" && !containsUnknown(value))),
  );
  // Any name, zone or digest in it may have come from a secret, in this run or an earlier one.
  return pulumi.secret({ ...memory, records, version: STATE_VERSION });
}

/**
 * The component's children in state, or undefined if they cannot be told.
 *
 * @param search Finds them by their claims in the zones, which takes a listing. It stands in for a missing memory.
 * @param thorough Leave none out: a run that was targeted or cut short may have left children that are not in memory.
 */
export async function recall(
  { kind, memory, hostnames }: Past,
  search: () => Promise<readonly Remembered[] | undefined>,
  thorough: boolean,
): Promise<readonly Remembered[] | undefined> {
  const known = memory?.records;
  if (known && !thorough) return known;
  const claimed = await search();
  // The claims of a component that has just been renamed bear its old name.
  if (thorough && !known && claimed?.length === 0 && hostnames.length > 0) return undefined;
  if (!claimed) return kind === "new" ? [] : known;
  return [...(known ?? []), ...absent(claimed, known ?? [])];
}
