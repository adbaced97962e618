// The program's side of `kube-route53 watch`. Every run stores a digest of the component's arguments. A run that the
// watcher has started compares it, under the stack's lock, and tells the watcher what it read.
import { scrypt } from "node:crypto";
import { promisify } from "node:util";
import * as pulumi from "@pulumi/pulumi";
import { askWatcher, currentWatcher } from "../../base/watcher";
import { containsUnknown } from "../../dns/unknown";
import type { DeriveOptions } from "../../kubernetes/derive";
import type { Discovery } from "../../kubernetes/discovery/discover";
import { sameCluster, type ClusterIdentity } from "../../kubernetes/discovery/identity";
import type { Report } from "../../kubernetes/discovery/report";
import { isMap } from "../../kubernetes/manifest";
import type { KubeObject } from "../../kubernetes/source";
import { stackConnection } from "../record/stack-account";
import { peek, registerOutputsOnlyOf } from "../runtime/sdk-internals";
import type { KubernetesDnsArgs } from "./args";

const watcher = currentWatcher();
// `--target` does not protect outputs. Those of the stack would go back to what the watcher's checkout exports.
if (watcher) registerOutputsOnlyOf(watcher.components);

/** With its keys in order, and each resource as its URN: a refresh changes a resource's outputs, but no argument. */
async function canonical(value: unknown): Promise<unknown> {
  if (pulumi.Resource.isInstance(value)) return (await peek(value.urn)).value;
  if (typeof value === "function") return String(value).replace(/\s/g, "");
  if (Array.isArray(value)) return Promise.all(value.map(canonical));
  if (!isMap(value)) return value;
  const keys = Object.keys(value).filter((key) => value[key] !== undefined);
  return Promise.all(keys.sort().map(async (key) => [key, await canonical(value[key])]));
}

/** Undefined while any of them is unknown. How the cluster is reached is left out: a pod and a pipeline differ there. */
export async function argumentsDigest(
  args: KubernetesDnsArgs,
  { protect, retainOnDelete }: pulumi.ComponentResourceOptions,
): Promise<string | undefined> {
  const { discover, ...others } = (await peek(args)).value as Record<string, object>;
  const query = isMap(discover) ? { ...discover, kubeconfig: undefined, context: undefined } : discover;
  const all = await canonical([others, query, { protect, retainOnDelete }, stackConnection().connection]);
  if (containsUnknown(all)) return undefined;
  // Some arguments may be secret, so a guess must be slow to check.
  const digest = await promisify<string, string, number, Buffer>(scrypt)(JSON.stringify(all), pulumi.getStack(), 16);
  return digest.toString("hex");
}

export interface Run {
  readonly name: string;
  readonly digest: string | undefined;
  /** What the last run stored. */
  readonly deployed: { readonly digest?: string; readonly identity?: ClusterIdentity };
  /** Left out if the cluster was not read. */
  readonly read?: {
    readonly discovery: Discovery;
    readonly passed: readonly KubeObject[];
    readonly options: DeriveOptions;
  };
}

function whyOutdated({ name, digest, deployed, read }: Run): string | undefined {
  const component = `KubernetesDns "${name}"`;
  const catchUp = "Give the watcher the checkout and configuration of that deployment, or deploy its own.";
  if (deployed.digest === undefined) {
    return (
      `${component} is not in the stack with \`discover\`, or an earlier version of this package deployed it. ` +
      "If it was removed or renamed, update the watcher's checkout. Otherwise run `pulumi up` once."
    );
  }
  if (digest !== deployed.digest) return `${component} was last deployed with other arguments. ${catchUp}`;
  if (read && deployed.identity && !sameCluster(deployed.identity, read.discovery.identity)) {
    return `${component} was last deployed from another cluster than the watcher's kubeconfig names. ${catchUp}`;
  }
  return undefined;
}

/** Call it for each component with `discover`, before it registers a child. Under a watcher it may throw. */
export async function reportToWatcher(component: pulumi.Resource, run: Run): Promise<void> {
  if (watcher === undefined) return;
  const { observationOf } = await import("../../kubernetes/discovery/report.js");
  const { read } = run;
  const report: Report = {
    component: String((await peek(component.urn)).value),
    outdated: whyOutdated(run),
    observation: read && observationOf(read.discovery, read.passed, read.options),
  };
  await askWatcher(watcher, "report", report);
}
