// Reads the live cluster, and judges what was found.
import { UserError } from "../../base/errors";
import type { Derived } from "../../kubernetes/derive";
import type { Discovered, Discovery, Query } from "../../kubernetes/discovery/discover";
import type { Remembered } from "../../kubernetes/guard/remembered";
import { KINDS } from "../../kubernetes/kinds";
import type { Kind } from "../../kubernetes/kinds/descriptor";
import { objectKey } from "../../kubernetes/objects/cluster";
import type { KubeObject } from "../../kubernetes/objects/source";
import { listed } from "../../kubernetes/warning";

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
  remembered: readonly Remembered[],
): Promise<Discovery | UserError> {
  const { discover } = await import("../../kubernetes/discovery/discover.js");
  return discover({ ...query, inUse: kindsInUse(remembered, passed) }, passed).catch((error: unknown) =>
    error instanceof UserError ? error : Promise.reject(error),
  );
}

function hasDiscoveredHost({ placed }: Derived, objects: readonly KubeObject[]): boolean {
  const keys = new Set(objects.map(objectKey));
  const endpoints = placed.flatMap((record) => record.endpoints);
  return endpoints.some(({ source }) => "manifest" in source && keys.has(objectKey(source as KubeObject)));
}

function forbiddenNotes(forbidden: readonly Kind[]): string[] {
  if (forbidden.length === 0) return [];
  const ids = listed(forbidden.map(({ id }) => id));
  return [`It may not list ${ids}. Grant \`list\`, or name the kinds to read in \`kinds\`.`];
}

/** What to say of the kinds that were not read. */
export function kindNotes(discovered: Discovered): string[] {
  const absent = discovered.absent.map(
    ({ id }) => `The cluster does not serve ${id}. Install its CRD, or take it out of \`kinds\` or \`discover.kinds\`.`,
  );
  return [...absent, ...forbiddenNotes(discovered.forbidden)];
}

/** Why the run must stop, if discovery found so little that its query is more likely wrong. */
export function whyDistrusted(
  name: string,
  derived: Derived,
  { objects = [], absent = [], forbidden = [], missingNamespaces = [] }: Partial<Discovered>,
  allowEmpty = false,
): string | undefined {
  // No list of kinds can catch a typo in `customKinds`.
  const custom = absent.filter((kind) => !KINDS.includes(kind)).map(({ id }) => id);
  if (custom.length > 0) {
    return (
      `KubernetesDns "${name}" cannot list ${listed(custom)}, which the cluster does not serve, so no record was changed ` +
      "or deleted. Correct its `apiVersion` and `kind` in `customKinds`, or install its CRD."
    );
  }
  if (allowEmpty || (missingNamespaces.length === 0 && hasDiscoveredHost(derived, objects))) return undefined;
  const lack =
    missingNamespaces.length > 0
      ? `namespace ${listed(missingNamespaces)}`
      : `host of its zones (objects listed: ${objects.length})`;
  const sentences = [
    `KubernetesDns "${name}" discovered no ${lack}, so no record was changed or deleted.`,
    ...forbiddenNotes(forbidden),
    "Check the context, namespaces and labelSelector of `discover`.",
    "If there really is none, set `discover.allowEmpty`.",
  ];
  return sentences.join(" ");
}
