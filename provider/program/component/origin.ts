// Whether a kubeconfig comes from a resource that this stack manages. Only that is evidence that the program means
// another cluster: a read, a stack reference or the environment may point anywhere.
import { onRegistered } from "../sdk/monitor";
import { peek, perRun, resourcesBehind } from "../sdk/internals";

/** By URN, the resources that make no cluster themselves, each with those that its own kubeconfig comes from. */
const passingOn = perRun(() => new Map<string, readonly string[]>());

onRegistered(({ urn, type, kind, origins }) => {
  if (kind === "read" || kind === "component") passingOn().set(urn, []);
  else if (type.startsWith("pulumi:providers:")) passingOn().set(urn, origins("inputs").get("kubeconfig") ?? []);
});

function areManaged(urns: readonly string[]): boolean {
  const isManaged = (urn: string, behind = passingOn().get(urn)): boolean => !behind || areManaged(behind);
  return urns.length > 0 && urns.every((urn) => isManaged(urn));
}

/** @param origin An input, or a provider. */
export async function isManagedOrigin(origin: unknown): Promise<boolean> {
  const { value: urns } = await peek((await resourcesBehind(origin)).map(({ urn }) => urn));
  return areManaged(urns as string[]);
}
