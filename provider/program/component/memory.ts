// What a component knew at its last run. Pulumi deletes whichever child a program does not register, so a component
// that cannot tell what it wants must be able to name its children all the same.
//
// The memory is one of the component's own outputs. It costs no resource, no step in a preview and no request.
import { randomBytes } from "node:crypto";
import * as pulumi from "@pulumi/pulumi";
import { containsUnknown } from "../../dns/unknown";
import type { ClusterIdentity } from "../../kubernetes/guard/cluster-identity";
import type { Remembered } from "../../kubernetes/guard/remembered";
import type { RecentChange } from "../../kubernetes/guard/recent-changes";
import { STATE_VERSION } from "../../lifecycle/state";
import { storedMemory } from "../../lifecycle/stored";
import type { DnsRecord } from "../record/dns-record";
import { engineOutputs } from "../sdk/internals";

/** What a watcher has done since the last deployment. */
export interface Watched {
  readonly recent?: readonly RecentChange[];
  /** The records that its last run let go of, and that Pulumi may have kept. */
  readonly unsettled?: readonly Remembered[];
}

export interface Memory {
  readonly records: readonly Remembered[];
  /** The cluster that they came from, once that is known. */
  readonly cluster?: ClusterIdentity;
  /** Set while deletions are withheld: how many hosts there were before. */
  readonly hostsBefore?: number;
  /** A digest of what the component depended on. See `dependencyDigest`. */
  readonly dependencies?: string;
  /** Set from the first run of a watcher on. */
  readonly watched?: Watched;
  /** See `childName`. */
  readonly salt?: string;
}

export interface Past {
  /**
   * - `new`: it has had no run, or this one replaces it and leaves its children in place.
   * - `unrecorded`: its last run could not tell its records, or was of a release that kept no memory.
   * - `skipped`: the engine withholds its outputs, since something that it depends on has failed in this run.
   */
  readonly kind: "new" | "recorded" | "unrecorded" | "skipped";
  readonly memory?: Memory;
  /** The memory's, or else a new one. */
  readonly salt: string;
}

export async function pastOf(component: pulumi.Resource, name: string): Promise<Past> {
  const outputs = await engineOutputs(component);
  const memory = outputs && (storedMemory(outputs, name) as Memory | undefined);
  const salt = memory?.salt ?? randomBytes(16).toString("base64url");
  if (!outputs) return { kind: "skipped", salt };
  if (Object.keys(outputs).length === 0) return { kind: "new", salt };
  return { kind: memory ? "recorded" : "unrecorded", memory, salt };
}

/** What a component's run gives for its outputs. */
export interface Published {
  readonly records: DnsRecord[];
  readonly names: pulumi.Output<string[]>;
  readonly memory: unknown;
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
  // What a marker has said of a record holds for this run only.
  const isStored = ([key, value]: [string, unknown]): boolean =>
    !["sets", "heldBy"].includes(key) && !containsUnknown(value);
  const records = memory?.records.map((record) => Object.fromEntries(Object.entries(record).filter(isStored)));
  // Any name, zone or digest in it may have come from a secret, in this run or an earlier one.
  return pulumi.secret({ ...memory, records, version: STATE_VERSION });
}
