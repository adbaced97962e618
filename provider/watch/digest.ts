// A digest of a component's arguments, by which a watcher tells whether its program is the one that was deployed.
import { scrypt } from "node:crypto";
import { promisify } from "node:util";
import * as pulumi from "@pulumi/pulumi";
import { containsUnknown } from "../dns/unknown";
import { isMap } from "../kubernetes/objects/manifest";
import type { KubernetesDnsArgs } from "../program/kubernetes-dns/args";
import { awsProviderOf } from "../program/record/aws-provider";
import { accountInput, stackConnection } from "../program/record/stack-account";
import { peek } from "../program/sdk/internals";
import { isDeferred } from "../program/sdk/unwrap";
import { callbackText } from "./callbacks";

/** With its keys in order, and each resource as its URN: a refresh changes a resource's outputs, but no argument. */
async function canonical(input: unknown): Promise<unknown> {
  const value = isDeferred(input) ? (await peek(input)).value : input;
  if (pulumi.Resource.isInstance(value)) return canonical(value.urn);
  if (typeof value === "function") return callbackText(value).replace(/\s/g, "");
  if (Array.isArray(value)) return Promise.all(value.map(canonical));
  if (!isMap(value)) return value;
  // The source of stated hostnames may itself wait for the component.
  const keys = Object.keys(value).filter((key) => !(key === "source" && "hostnames" in value));
  const entries = await Promise.all(keys.sort().map(async (key) => [key, await canonical(value[key])]));
  return entries.filter(([, part]) => part !== undefined);
}

/** Undefined while any of them is unknown. How the cluster is reached is left out: a pod and a pipeline differ there. */
export async function digestOf(
  args: KubernetesDnsArgs,
  query: unknown,
  opts: pulumi.ResourceOptions,
): Promise<string | undefined> {
  const discover = isMap(query) ? { ...query, kubeconfig: undefined, context: undefined } : query;
  const { protect, retainOnDelete } = opts;
  const accounts = [stackConnection().connection, ...(awsProviderOf(opts) ? [accountInput(args, opts)] : [])];
  const all = await canonical([{ ...args, discover }, { protect, retainOnDelete }, ...accounts]);
  if (containsUnknown(all)) return undefined;
  // Some arguments may be secret, so a guess must be slow to check.
  const digest = await promisify<string, string, number, Buffer>(scrypt)(JSON.stringify(all), "arguments", 16);
  return digest.toString("hex");
}
