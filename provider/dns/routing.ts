import { isDeepStrictEqual } from "node:util";

/** How Route 53 chooses among the sets of one name and type. It has one policy field; see `policyOf`. */
export interface Routing {
  readonly setIdentifier: string;
  readonly healthCheckId?: string;
  readonly weight?: number;
  readonly region?: string;
  readonly failover?: "PRIMARY" | "SECONDARY";
  readonly geolocation?: { readonly continent?: string; readonly country?: string; readonly subdivision?: string };
  readonly geoproximity?: {
    readonly region?: string;
    readonly localZoneGroup?: string;
    readonly coordinates?: { readonly latitude: number; readonly longitude: number };
    readonly bias?: number;
  };
  readonly multivalue?: true;
  readonly cidr?: { readonly collectionId: string; readonly locationName: string };
  readonly azAffinity?: {
    readonly availabilityZone?: string;
    readonly availabilityZoneGroup?: string;
    readonly region?: string;
    readonly partition?: string;
    readonly global?: true;
  };
}

/** In place of a health check's id, in a new routing for sets that stay: each keeps the check that it has. */
export const SAME_CHECK = "(same)";

export const POLICIES = [
  "weight",
  "region",
  "failover",
  "geolocation",
  "geoproximity",
  "multivalue",
  "cidr",
  "azAffinity",
] as const;
export type Policy = (typeof POLICIES)[number];

/** Under these policies, each region, role or place belongs to one set. */
const EXCLUSIVE: readonly Policy[] = ["region", "failover", "geolocation", "cidr", "azAffinity"];

/** Undefined for a listed set whose policy is newer than this library. */
export function policyOf(routing: Routing): Policy | undefined {
  return POLICIES.find((policy) => routing[policy] !== undefined);
}

/** Whether two sets of one name and type can stand side by side. */
export function routingsCoexist(a: Routing | undefined, b: Routing | undefined): boolean {
  if (!a || !b || a.setIdentifier === b.setIdentifier) return false;
  const policy = policyOf(a);
  if (policy === undefined || policy !== policyOf(b)) return false;
  return !EXCLUSIVE.includes(policy) || !isDeepStrictEqual(a[policy], b[policy]);
}
