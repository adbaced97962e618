// The Kubernetes provider previews a write by a dry run on the API server, and by echoing its inputs where it cannot.
// A dry run makes some fields up, and knows nothing of the status that `up` will wait for.
import { isKnown, UNKNOWN, type Written } from "../../dns/unknown";
import { at, isMap, listAt, textAt, textsOf, writtenAt } from "../../kubernetes/objects/manifest";

/** A dry run allocates no address, but answers with the first of the range. */
const FIRST_OF_A_RANGE = /(\.0|::)$/;

/** The server's notes of who wrote the object and when, less those about the status. */
function writesOf(manifest: unknown): unknown[] {
  return listAt(manifest, "metadata", "managedFields").filter((entry) => at(entry, "subresource") === undefined);
}

/** The engine does not tell a program which resources it would update, but a dry run that changes anything is dated. */
function isWrittenSince(manifest: unknown, start: number): boolean {
  const startSecond = start - (start % 1000);
  return writesOf(manifest).some((entry) => Date.parse(textAt(entry, "time") ?? "") >= startSecond);
}

/**
 * Whether `up` will wait for a status other than this one. By itself the provider waits for a load balancer of its
 * own to have any address, be it new or lost. What `waitFor` asks for, it waits for after a write.
 */
function awaitsStatus(manifest: unknown, isWritten: boolean): boolean {
  const annotation = (name: string): unknown => at(manifest, "metadata", "annotations", `pulumi.com/${name}`);
  if (annotation("skipAwait") === "true") return false;
  if (annotation("waitFor") !== undefined) return isWritten;
  const isOwn = textsOf(writesOf(manifest), "manager").some((manager) => manager.startsWith("pulumi-kubernetes"));
  const balancer = at(manifest, "status", "loadBalancer");
  return (isWritten || isOwn) && balancer !== undefined && listAt(balancer, "ingress").length === 0;
}

/** The spec, with its cluster address unknown if `isMadeUp` says so. */
function specOf({ spec }: Record<string, unknown>, isMadeUp: (address: Written) => boolean): unknown {
  const address = writtenAt(spec, "clusterIP");
  if (!isMap(spec) || address === undefined || !isMadeUp(address)) return spec;
  return { ...spec, clusterIP: UNKNOWN, clusterIPs: [UNKNOWN] };
}

/** What is known of an object that is yet to be created. */
export function beforeCreation(manifest: Record<string, unknown>): Record<string, unknown> {
  return { ...manifest, spec: specOf(manifest, (address) => address !== "None"), status: UNKNOWN };
}

/** What is known of an existing object in a preview that began at `start`. */
export function beforeUpdate(manifest: Record<string, unknown>, start: number): Record<string, unknown> {
  const isEcho = textAt(manifest, "metadata", "uid") === undefined;
  if (isEcho) return { ...manifest, status: manifest.status ?? UNKNOWN };

  // In a preview the SDK calls whatever is absent unknown, but the server has said all there is.
  const status = manifest.status === UNKNOWN ? undefined : manifest.status;
  const isWritten = isWrittenSince(manifest, start);
  return {
    ...manifest,
    spec: specOf(manifest, (address) => isWritten && isKnown(address) && FIRST_OF_A_RANGE.test(address)),
    status: awaitsStatus({ ...manifest, status }, isWritten) ? UNKNOWN : status,
  };
}
