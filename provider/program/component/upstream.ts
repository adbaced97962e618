// What the resources around a component are doing in this run, where that decides whether its inputs can be believed.
import { createHash } from "node:crypto";
import * as pulumi from "@pulumi/pulumi";
import { allKnown, containsUnknown, UNKNOWN, type Written } from "../../dns/unknown";
import { absent } from "../../kubernetes/guard/deletions";
import type { Remembered } from "../../kubernetes/guard/remembered";
import { awaitedResources, engineOutputs, peek, perRun, resourcesBehind } from "../sdk/internals";
import { onRegistered } from "../sdk/monitor";
import type { Past } from "./memory";

/**
 * Whether this run has not made the resource, or not yet. A component has no id to tell that by, nor has what the SDK
 * puts in place of a resource of another process, such as those behind an EKS cluster's `kubeconfig`.
 */
async function isMissing(resource: pulumi.Resource): Promise<boolean> {
  const { id } = resource as Partial<pulumi.CustomResource>;
  if (!pulumi.CustomResource.isInstance(resource) || !id) return !(await engineOutputs(resource));
  const { value } = await peek(id);
  return value === UNKNOWN || !value;
}

/**
 * Whether `up` has gone past a resource that the arguments come from without creating it. Some SDKs then give its
 * outputs as undefined, of which a program may make an empty list. It is false where no record is at stake.
 *
 * @param ignored Keys under which there are only targets. Their resources may be waiting for the component.
 */
export async function hasSkippedUpstream(
  { kind, memory }: Past,
  wanted: readonly Remembered[],
  args: object,
  ignored: readonly string[],
): Promise<boolean> {
  const mayLose = memory ? absent(memory.records, wanted).length > 0 : kind !== "new";
  if (!mayLose || pulumi.runtime.isDryRun()) return false;
  const resources = new Set(await resourcesBehind(args, ignored));
  return (await Promise.all([...resources].map(isMissing))).includes(true);
}

/**
 * A digest of the resources in `dependsOn` as this run leaves them, or `UNKNOWN` if a preview cannot tell. The engine
 * does not say which resources it means to change, but one that stays has the outputs that the last `up` saw.
 */
export async function dependencyDigest(component: pulumi.Resource, dependsOn: unknown): Promise<Written | undefined> {
  const resources = await awaitedResources(component, dependsOn);
  if (resources.length === 0) return undefined;
  const states = await Promise.all(
    resources.map(async (resource): Promise<Written> => {
      const [{ value: id }, outputs] = await Promise.all([peek(resource.id), engineOutputs(resource)]);
      if ((await isMissing(resource)) || containsUnknown(outputs)) return UNKNOWN;
      // A Kubernetes resource repeats its inputs, which a refresh does not move as it does a status or a version.
      return JSON.stringify([id, outputs?.__inputs ?? outputs]);
    }),
  );
  return allKnown(states) ? createHash("sha256").update(states.toSorted().join("\n")).digest("hex") : UNKNOWN;
}

/** By URN, the resources that make no cluster themselves, each with those that its own kubeconfig comes from. */
const passingOn = perRun(() => new Map<string, readonly string[]>());

onRegistered(({ urn, type, kind, origins }) => {
  if (kind === "read" || kind === "component") passingOn().set(urn, []);
  else if (type.startsWith("pulumi:providers:")) passingOn().set(urn, origins("inputs").get("kubeconfig") ?? []);
});

function managedBehind(urn: string): string[] {
  return passingOn().get(urn)?.flatMap(managedBehind) ?? [urn];
}

/**
 * Whether a cluster is one that this stack has made. Only that is evidence that the program means another cluster: a
 * read, a stack reference or the environment may point anywhere. A kubeconfig may owe no more than its token to a
 * managed resource, so that resource has to name the cluster too.
 *
 * @param origin The input or the provider that gave the kubeconfig.
 * @param names What the cluster goes by: its server's host, and the kubeconfig's own path or text.
 */
export async function isManagedOrigin(origin: unknown, names: readonly string[]): Promise<boolean> {
  const { value: urns } = await peek((await resourcesBehind(origin)).map(({ urn }) => urn));
  const outputs = JSON.stringify(await Promise.all((urns as string[]).flatMap(managedBehind).map(engineOutputs)));
  return names.some((name) => outputs.includes(JSON.stringify(name).slice(1, -1)));
}
