// Where a name is not as its marker says.
import { byKey, describeData, sameSet, setKey, type RecordSet } from "../dns/record-set";
import { quoted } from "../base/errors";
import type { Claim } from "../ownership/claim";
import { ownershipOf, type Ownership, type NameView } from "../ownership/name-view";
import { decodeMarker, markerName } from "../ownership/marker";
import { claimsAt } from "../ownership/marker-claims";
import { isShared, isUnion, type Published } from "../ownership/published";
import { adviceOf } from "../ownership/refusals";
import { claimsIn, ownersOf } from "./holders";

export interface Finding {
  readonly kind: "drift" | "lone-marker" | "unreadable-marker" | "orphaned-claim";
  /** The record's name; the marker's, where that is all there is. */
  readonly name: string;
  readonly owners: readonly string[];
  readonly message: string;
}

export type IsOrphan = (claim: Claim, name: string | undefined) => boolean;

const listOf = (owners: readonly string[]): string => owners.map(quoted).join(", ");

function hasDrifted(published: Published, live: RecordSet | undefined, { unclaimed }: Ownership): boolean {
  const { set } = published;
  if (set.values?.length === 0) return false;
  if (!live) return true;
  // Values that no claim lists are no drift, nor is the TTL that somebody else's set forces on a weighted group.
  const among = isShared(published) && isUnion(set) && set.values?.every((value) => live.values?.includes(value));
  const levelled =
    set.routing?.weight !== undefined && unclaimed.some(({ type, routing }) => type === set.type && routing);
  return !sameSet({ ...set, values: among ? live.values : set.values, ttl: levelled ? live.ttl : set.ttl }, live);
}

function driftAt(view: NameView, holdings: Ownership): Finding[] {
  const listed = byKey(view.sets);
  return [...holdings.published.values()].flatMap((published) => {
    const { set, claims } = published;
    const live = listed.get(setKey(set));
    if (!hasDrifted(published, live, holdings)) return [];
    const owners = ownersOf(claims);
    const message =
      `${view.name} ${set.type} ${live ? `holds ${describeData(live)}` : "is missing"}, but is claimed as ` +
      `${describeData(set)} by ${listOf(owners)}. Run \`pulumi up --refresh\` in that stack.`;
    return [{ kind: "drift", name: view.name, owners, message }];
  });
}

function loneMarker(name: string, marker: string, claims: readonly Claim[]): Finding {
  const owners = ownersOf(claims);
  const message =
    `The marker ${marker} of ${listOf(owners)} stands without a record, which can hide its name from a wildcard. ` +
    "Run `pulumi up --refresh` in that stack to restore the record, or `kube-route53 release` to remove the marker.";
  return { kind: "lone-marker", name, owners, message };
}

function orphans(name: string, claims: readonly Claim[]): Finding[] {
  return claims.map(({ owner, family, sets }) => ({
    kind: "orphaned-claim",
    name,
    owners: [owner],
    message:
      `${name} ${sets.map(({ type }) => type).join(", ") || family} is claimed by ${quoted(owner)}, but no resource of ` +
      "the stack holds the claim. Declare the record again, or run `kube-route53 release` with --state.",
  }));
}

export function findingsAt(view: NameView, isOrphan: IsOrphan): Finding[] {
  const { name, zone } = view;
  const claims = claimsAt(view);
  if ("kind" in claims) return [{ kind: "unreadable-marker", name, owners: [], message: adviceOf(claims) }];
  const lone = view.sets.length === 0 && view.markerSets.length > 0;
  return [
    ...(lone ? [loneMarker(name, markerName(name, zone.name), claims)] : driftAt(view, ownershipOf(claims, view.sets))),
    ...orphans(
      name,
      claims.filter((claim) => isOrphan(claim, name)),
    ),
  ];
}

/** For a marker that is named by a hash, and whose record is gone. */
export function findingsOfNameless(name: string, sets: readonly RecordSet[], isOrphan: IsOrphan): Finding[] {
  if (decodeMarker(sets).kind !== "valid") {
    const message = `The marker ${name} stands without a record, and cannot be read. Upgrade pulumi-kube-route53, or delete it.`;
    return [{ kind: "unreadable-marker", name, owners: [], message }];
  }
  const claims = claimsIn(sets);
  return [
    loneMarker(name, name, claims),
    ...orphans(
      name,
      claims.filter((claim) => isOrphan(claim, undefined)),
    ),
  ];
}
