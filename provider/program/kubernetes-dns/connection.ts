// Which cluster discovery reads: the one that `discover` names, or else the one that a Kubernetes resource in the
// component's place would go to.
import * as pulumi from "@pulumi/pulumi";
import { containsUnknown } from "../../dns/unknown";
import type { ClusterConnection } from "../../kubernetes/discovery/kubeconfig";
import { isDefaultProviderDisabled } from "../sdk/default-providers";
import { awaitedResources, engineOutputs, peek, resourcesBehind } from "../sdk/internals";

export interface Chosen {
  /** Undefined where there is a fault, or the provider's settings are not known yet. */
  readonly connection?: ClusterConnection;
  /** Set if the kubeconfig is this provider's own, and not the environment's. */
  readonly provider?: pulumi.ProviderResource;
  readonly fault?: string;
}

const NAME_ONE = "Pass the cluster's provider in the `providers` option, or set `discover.kubeconfig` or `context`.";

const providerOf = (resource: pulumi.Resource): pulumi.ProviderResource | undefined =>
  resource.getProvider("kubernetes:core/v1:Service");

/** The provider takes an empty setting for none. A context that `discover` names brings its own cluster. */
function connectionOf(settings: ClusterConnection, context: string | undefined): ClusterConnection {
  const kubeconfig = settings.kubeconfig || undefined;
  if (context !== undefined) return { kubeconfig, context };
  return { kubeconfig, context: settings.context || undefined, cluster: settings.cluster || undefined };
}

async function fromProvider(provider: pulumi.ProviderResource, context: string | undefined): Promise<Chosen> {
  const settings = await engineOutputs(provider);
  if (settings === undefined) return {};
  if (settings.renderYamlToDirectory) return { fault: `Its provider renders YAML, and has no cluster. ${NAME_ONE}` };
  const connection = connectionOf(settings, context);
  if (containsUnknown(connection)) return {};
  // The provider's SDK fills in this variable where it is given no kubeconfig.
  const isAmbient = [undefined, process.env.KUBECONFIG].some((value) => value === connection.kubeconfig);
  return isAmbient ? { connection: { ...connection, kubeconfig: undefined } } : { connection, provider };
}

async function stackSettings(): Promise<ClusterConnection> {
  const config = new pulumi.Config("kubernetes");
  const entries = ["kubeconfig", "context", "cluster"].map((key) => [key, config.getSecret(key)]);
  return (await peek(Object.fromEntries(entries))).value as ClusterConnection;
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

/** For a `discover` that has no kubeconfig of its own. */
export async function chooseCluster(
  context: string | undefined,
  component: pulumi.Resource,
  dependsOn: unknown,
): Promise<Chosen> {
  const provider = providerOf(component);
  if (provider) return fromProvider(provider, context);
  if (context === undefined && isDefaultProviderDisabled("kubernetes")) {
    return { fault: `It names no cluster, and pulumi:disable-default-providers rules out the default. ${NAME_ONE}` };
  }
  const connection = connectionOf(await stackSettings(), context);
  if (!Object.values(connection).some(Boolean) && (await awaitsExplicitProvider(component, dependsOn))) {
    const doubt = "It names no cluster, and kubectl's may not be that of the Kubernetes provider in `dependsOn`.";
    return { fault: `${doubt} ${NAME_ONE}` };
  }
  return { connection };
}
