// When to read the live cluster, and with which settings.
import * as pulumi from "@pulumi/pulumi";
import type { z } from "zod";
import { UserError } from "../../base/errors";
import { parseArgument, type Fault } from "../../dns/parse-declaration";
import { defined } from "../../dns/schema";
import { containsUnknown } from "../../dns/unknown";
import { objectKey } from "../../kubernetes/cluster";
import type { Derived } from "../../kubernetes/derive";
import type { Discovered, Discovery, Query } from "../../kubernetes/discovery/discover";
import { KINDS } from "../../kubernetes/kinds";
import { at } from "../../kubernetes/manifest";
import { listed } from "../../kubernetes/warning";
import type { KubeObject } from "../../kubernetes/source";
import type { KubernetesDnsArgs } from "./args";
import { isDeferred } from "../runtime/unwrap";
import { discoverSchema, UNDEFINED_OUTPUT } from "./settings";
import { peek } from "../runtime/sdk-internals";

export type DiscoverQuery = z.output<typeof discoverSchema>;

export interface CheckedDiscovery {
  /** Undefined when discovery is off, or cannot run yet. */
  readonly query?: DiscoverQuery;
  readonly unknown?: boolean;
  readonly paused?: boolean;
  /** Why it cannot run. Unlike a fault, this may be no more than a cluster that is gone. */
  readonly lost?: readonly Fault[];
  readonly faults: readonly Fault[];
}

/** The cluster that the stack's default Kubernetes provider uses. */
async function configuredCluster(): Promise<object> {
  const config = new pulumi.Config("kubernetes");
  const { value } = await peek({ kubeconfig: config.getSecret("kubeconfig"), context: config.getSecret("context") });
  return defined(value as object);
}

/** An Output of undefined is a slip, such as a wrong name of a stack's output. The default may be another cluster. */
function lostInputs(input: unknown, value: unknown): Fault[] {
  return (isDeferred(input) ? [[]] : [["kubeconfig"], ["context"]])
    .filter((path) => isDeferred(at(input, ...path)) && at(value, ...path) === undefined)
    .map((path) => ({ property: ["discover", ...path].join("."), reason: UNDEFINED_OUTPUT }));
}

export async function checkDiscovery(
  input: KubernetesDnsArgs["discover"],
  component: pulumi.Resource,
): Promise<CheckedDiscovery> {
  const { value } = await peek(input);
  const lost = lostInputs(input, value);
  if (at(value, "paused") === true) return { faults: [], paused: true };
  if (lost.length > 0) return { faults: [], lost };
  if (value === undefined || value === null) return { faults: [] };
  const { value: query, faults } = parseArgument("discover", discoverSchema, value);
  if (query === undefined) return { faults, unknown: containsUnknown(value) };
  if (query.kubeconfig !== undefined) return { faults, query };
  if (query.context === undefined && component.getProvider("kubernetes:core/v1:Service") !== undefined) {
    const reason =
      "Discovery cannot read the settings of a Kubernetes provider, and will not guess a cluster. Pass the same kubeconfig here.";
    return { faults: [{ property: "discover.kubeconfig", reason }] };
  }
  return { faults, query: { ...(await configuredCluster()), ...defined(query) } };
}

/** Gives the error where the cluster cannot be listed. */
export async function runDiscovery(query: Query, passed: readonly KubeObject[]): Promise<Discovery | UserError> {
  const { discover } = await import("../../kubernetes/discovery/discover.js");
  return discover(query, passed).catch((error: unknown) =>
    error instanceof UserError ? error : Promise.reject(error),
  );
}

function hasDiscoveredHost({ records }: Derived, { objects }: Discovered): boolean {
  const keys = new Set(objects.map(objectKey));
  const endpoints = records.flatMap((record) => record.endpoints);
  return endpoints.some(({ source }) => "manifest" in source && keys.has(objectKey(source as KubeObject)));
}

/** The error for an entry of `customKinds` that the cluster does not serve. No list of kinds can catch a typo there. */
export function unservedError(name: string, { absent }: Discovered): UserError | undefined {
  const custom = absent.filter((kind) => !KINDS.includes(kind)).map(({ id }) => id);
  if (custom.length === 0) return undefined;
  return new UserError(
    `KubernetesDns "${name}" cannot list ${listed(custom)}, which the cluster does not serve, so no record was changed ` +
      "or deleted. Correct its `apiVersion` and `kind` in `customKinds`, or install its CRD.",
  );
}

/** The error for a discovery that found so little that its query is more likely wrong. */
export function emptinessError(name: string, derived: Derived, discovered: Discovered): UserError | undefined {
  const { objects, missingNamespaces } = discovered;
  if (missingNamespaces.length === 0 && hasDiscoveredHost(derived, discovered)) return undefined;
  const lack =
    missingNamespaces.length > 0
      ? `namespace ${listed(missingNamespaces)}`
      : `host of its zones (objects listed: ${objects.length})`;
  return new UserError(
    `KubernetesDns "${name}" discovered no ${lack}, so no record was ` +
      "changed or deleted. Check the context, namespaces and labelSelector of `discover`. " +
      "If there really is none, set `discover.allowEmpty`.",
  );
}
