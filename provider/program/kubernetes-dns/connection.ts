// Whether discovery can run, and which cluster it reads: the one that `discover` names, or else the one that a
// Kubernetes resource in the component's place would go to.
import * as pulumi from "@pulumi/pulumi";
import type { z } from "zod";
import { parseArgument, type Fault } from "../../dns/parse-declaration";
import { containsUnknown } from "../../dns/unknown";
import type { ClusterConnection } from "../../kubernetes/discovery/kubeconfig";
import { at } from "../../kubernetes/objects/manifest";
import { isDefaultProviderDisabled } from "../sdk/default-providers";
import { awaitedResources, engineOutputs, peek, resourcesBehind } from "../sdk/internals";
import { mayReadCluster } from "../sdk/mocks";
import { isDeferred } from "../sdk/unwrap";
import { discoverSchema, UNDEFINED_OUTPUT } from "./settings";

type Query = Omit<z.output<typeof discoverSchema>, keyof ClusterConnection> & ClusterConnection;

export interface CheckedDiscovery {
  /** Undefined when discovery is off, or cannot run yet. */
  readonly query?: Query;
  /** The input or the provider that gave the kubeconfig. Undefined for that of the configuration or the environment. */
  readonly origin?: unknown;
  readonly unknown?: boolean;
  readonly paused?: boolean;
  /** Why it cannot run. Unlike a fault, this may be no more than a cluster that is gone. */
  readonly lost?: readonly Fault[];
  readonly faults?: readonly Fault[];
}

function unnamed(why: string): CheckedDiscovery {
  const fix = "Pass the cluster's provider in the `providers` option, or set `discover.kubeconfig` or `context`.";
  return { faults: [{ property: "discover", reason: `${why} ${fix}` }] };
}

const providerOf = (resource: pulumi.Resource): pulumi.ProviderResource | undefined =>
  resource.getProvider("kubernetes:core/v1:Service");

/** The provider takes an empty setting for none. A context that `discover` names brings its own cluster. */
function connectionOf(settings: ClusterConnection, { context }: Query): ClusterConnection {
  const kubeconfig = settings.kubeconfig || undefined;
  if (context !== undefined) return { kubeconfig, context };
  return { kubeconfig, context: settings.context || undefined, cluster: settings.cluster || undefined };
}

async function fromProvider(query: Query, provider: pulumi.ProviderResource): Promise<CheckedDiscovery> {
  const settings = await engineOutputs(provider);
  if (settings?.renderYamlToDirectory) return unnamed("Its provider renders YAML, and has no cluster.");
  const connection = settings && connectionOf(settings, query);
  if (!connection || containsUnknown(connection)) return { unknown: true };
  // The provider's SDK fills in this variable where it is given no kubeconfig.
  if (connection.kubeconfig === undefined || connection.kubeconfig === process.env.KUBECONFIG)
    return { query: { ...query, ...connection, kubeconfig: undefined } };
  return { query: { ...query, ...connection }, origin: provider };
}

/** A resource of another package inherits a Kubernetes provider too, but says nothing about a cluster. */
async function isOfExplicitProvider(resource: pulumi.Resource): Promise<boolean> {
  const [, , types = ""] = String((await peek(resource.urn)).value).split("::");
  const type = types.slice(types.lastIndexOf("$") + 1);
  return type === "pulumi:providers:kubernetes" || (type.startsWith("kubernetes:") && !!providerOf(resource));
}

async function awaitsExplicitProvider(component: pulumi.Resource, dependsOn: unknown): Promise<boolean> {
  const resources = [...(await resourcesBehind(dependsOn)), ...(await awaitedResources(component, dependsOn))];
  return (await Promise.all(resources.map(isOfExplicitProvider))).includes(true);
}

async function fromStack(query: Query, component: pulumi.Resource, dependsOn: unknown): Promise<CheckedDiscovery> {
  if (query.context === undefined && isDefaultProviderDisabled("kubernetes"))
    return unnamed("It names no cluster, and pulumi:disable-default-providers rules out the default.");
  const config = new pulumi.Config("kubernetes");
  const settings = Object.fromEntries(["kubeconfig", "context", "cluster"].map((key) => [key, config.getSecret(key)]));
  const connection = connectionOf((await peek(settings)).value as ClusterConnection, query);
  if (!Object.values(connection).some(Boolean) && (await awaitsExplicitProvider(component, dependsOn)))
    return unnamed("It names no cluster, and kubectl's may not be that of the Kubernetes provider in `dependsOn`.");
  return { query: { ...query, ...connection } };
}

/** An Output of undefined is a slip, such as a wrong name of a stack's output. The default may be another cluster. */
function lostInputs(input: unknown, value: unknown): Fault[] {
  return (isDeferred(input) ? [[]] : [["kubeconfig"], ["context"]])
    .filter((path) => isDeferred(at(input, ...path)) && at(value, ...path) === undefined)
    .map((path) => ({ property: ["discover", ...path].join("."), reason: UNDEFINED_OUTPUT }));
}

export async function checkDiscovery(
  input: unknown,
  component: pulumi.Resource,
  dependsOn: unknown,
): Promise<CheckedDiscovery> {
  const { value } = await peek(input);
  const lost = lostInputs(input, value);
  if (at(value, "paused") === true) return { paused: true };
  if (lost.length > 0) return { lost };
  if (value === undefined || value === null) return {};
  const { value: query, faults } = parseArgument("discover", discoverSchema, value);
  if (query === undefined) return { faults, unknown: containsUnknown(value) };
  if (!mayReadCluster()) return {};
  if (query.kubeconfig !== undefined) return { query, origin: isDeferred(input) ? input : at(input, "kubeconfig") };
  const provider = providerOf(component);
  return provider ? fromProvider(query, provider) : fromStack(query, component, dependsOn);
}
