// Whether a cluster is one that this stack has made. Only that is evidence that the program means another cluster: a
// read, a stack reference or the environment may point anywhere.
import { engineOutputs, peek, perRun, resourcesBehind } from "../sdk/internals";
import { onRegistered } from "../sdk/monitor";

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
 * A kubeconfig may owe no more than its token to a managed resource, so that resource has to name the cluster too.
 *
 * @param origin The input or the provider that gave the kubeconfig.
 * @param names What the cluster goes by: its server's host, and the kubeconfig's own path or text.
 */
export async function isManagedOrigin(origin: unknown, names: readonly string[]): Promise<boolean> {
  const { value: urns } = await peek((await resourcesBehind(origin)).map(({ urn }) => urn));
  const outputs = JSON.stringify(await Promise.all((urns as string[]).flatMap(managedBehind).map(engineOutputs)));
  return names.some((name) => outputs.includes(JSON.stringify(name).slice(1, -1)));
}
