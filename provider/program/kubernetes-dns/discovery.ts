// When to read the live cluster, and with which settings.
import type * as pulumi from "@pulumi/pulumi";
import type { z } from "zod";
import { UserError } from "../../base/errors";
import { parseArgument, type Fault } from "../../dns/parse-declaration";
import { containsUnknown } from "../../dns/unknown";
import { objectKey } from "../../kubernetes/objects/cluster";
import type { Remembered } from "../../kubernetes/guard/remembered";
import type { Derived } from "../../kubernetes/derive";
import type { Discovered, Discovery, Query } from "../../kubernetes/discovery/discover";
import type { ClusterConnection } from "../../kubernetes/discovery/kubeconfig";
import { KINDS } from "../../kubernetes/kinds";
import type { Kind } from "../../kubernetes/kinds/descriptor";
import { at } from "../../kubernetes/objects/manifest";
import { listed } from "../../kubernetes/warning";
import type { KubeObject } from "../../kubernetes/objects/source";
import type { KubernetesDnsArgs } from "./args";
import { chooseCluster } from "./connection";
import { isDeferred } from "../sdk/unwrap";
import { discoverSchema, UNDEFINED_OUTPUT } from "./settings";
import { peek } from "../sdk/internals";
import { mayReadCluster } from "../sdk/mocks";

export type DiscoverQuery = Omit<z.output<typeof discoverSchema>, keyof ClusterConnection> & ClusterConnection;

export interface CheckedDiscovery {
  /** Undefined when discovery is off, or cannot run yet. */
  readonly query?: DiscoverQuery;
  /** The input or the provider that gave the kubeconfig. Undefined for that of the configuration or the environment. */
  readonly origin?: unknown;
  readonly unknown?: boolean;
  readonly paused?: boolean;
  /** Why it cannot run. Unlike a fault, this may be no more than a cluster that is gone. */
  readonly lost?: readonly Fault[];
  readonly faults: readonly Fault[];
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
  dependsOn?: unknown,
): Promise<CheckedDiscovery> {
  const { value } = await peek(input);
  const lost = lostInputs(input, value);
  if (at(value, "paused") === true) return { faults: [], paused: true };
  if (lost.length > 0) return { faults: [], lost };
  if (value === undefined || value === null) return { faults: [] };
  const { value: query, faults } = parseArgument("discover", discoverSchema, value);
  if (query === undefined) return { faults, unknown: containsUnknown(value) };
  if (!mayReadCluster()) return { faults };
  if (query.kubeconfig !== undefined) {
    return { faults, query, origin: isDeferred(input) ? input : at(input, "kubeconfig") };
  }
  const { connection, provider, fault } = await chooseCluster(query.context, component, dependsOn);
  if (fault) return { faults: [{ property: "discover", reason: fault }] };
  return connection ? { faults, query: { ...query, ...connection }, origin: provider } : { faults, unknown: true };
}

/** The kinds of which a discovered object has given one of these records. A source's label starts with its kind. */
function kindsInUse(records: readonly Remembered[], passed: readonly KubeObject[]): Kind[] {
  const own = new Set(passed.map(({ label }) => label));
  const labels = records.flatMap(({ sources = [] }) => sources).filter((label) => !own.has(label));
  return KINDS.filter(({ id }) => labels.some((label) => label.startsWith(`${id} `)));
}

/** Gives the error where the cluster cannot be listed. */
export async function runDiscovery(
  query: Query,
  passed: readonly KubeObject[],
  remembered: readonly Remembered[] = [],
): Promise<Discovery | UserError> {
  const { discover } = await import("../../kubernetes/discovery/discover.js");
  return discover({ ...query, inUse: kindsInUse(remembered, passed) }, passed).catch((error: unknown) =>
    error instanceof UserError ? error : Promise.reject(error),
  );
}

function hasDiscoveredHost({ placed }: Derived, { objects }: Discovered): boolean {
  const keys = new Set(objects.map(objectKey));
  const endpoints = placed.flatMap((record) => record.endpoints);
  return endpoints.some(({ source }) => "manifest" in source && keys.has(objectKey(source as KubeObject)));
}

function forbiddenNotes({ forbidden }: Discovered): string[] {
  if (forbidden.length === 0) return [];
  const ids = listed(forbidden.map(({ id }) => id));
  return [`It may not list ${ids}. Grant \`list\`, or name the kinds to read in \`kinds\`.`];
}

/** What to say of the kinds that were not read. */
export function kindNotes(discovered: Discovered): string[] {
  const absent = discovered.absent.map(
    ({ id }) => `The cluster does not serve ${id}. Install its CRD, or take it out of \`kinds\` or \`discover.kinds\`.`,
  );
  return [...absent, ...forbiddenNotes(discovered)];
}

/** Why the run must stop, if discovery found so little that its query is more likely wrong. */
export function whyDistrusted(
  name: string,
  derived: Derived,
  discovered: Discovered,
  allowEmpty = false,
): string | undefined {
  const { objects, absent, missingNamespaces } = discovered;
  // No list of kinds can catch a typo in `customKinds`.
  const custom = absent.filter((kind) => !KINDS.includes(kind)).map(({ id }) => id);
  if (custom.length > 0) {
    return (
      `KubernetesDns "${name}" cannot list ${listed(custom)}, which the cluster does not serve, so no record was changed ` +
      "or deleted. Correct its `apiVersion` and `kind` in `customKinds`, or install its CRD."
    );
  }
  if (allowEmpty || (missingNamespaces.length === 0 && hasDiscoveredHost(derived, discovered))) return undefined;
  const lack =
    missingNamespaces.length > 0
      ? `namespace ${listed(missingNamespaces)}`
      : `host of its zones (objects listed: ${objects.length})`;
  const sentences = [
    `KubernetesDns "${name}" discovered no ${lack}, so no record was changed or deleted.`,
    ...forbiddenNotes(discovered),
    "Check the context, namespaces and labelSelector of `discover`.",
    "If there really is none, set `discover.allowEmpty`.",
  ];
  return sentences.join(" ");
}
