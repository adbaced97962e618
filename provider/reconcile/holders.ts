// Who holds the record sets of a listed zone.
import type { ExternalDnsNaming } from "../dns/declaration";
import { setKey, type ListedSet, type RecordSet } from "../dns/record-set";
import { familyOf } from "../dns/record-type";
import { ownershipOf, type Ownership, type NameView } from "../ownership/name-view";
import { claimsOf } from "../ownership/marker-claims";
import { toolMarkersOf, type ToolMarker } from "../ownership/other-tools";
import { withTextAsClaimed } from "../ownership/text-boundaries";

export interface Holder {
  readonly tool: "pulumi-kube-route53" | ToolMarker["tool"] | "traffic policy";
  readonly owner?: string;
}

/** The owners that these claims or holders name, each once and sorted. */
export function ownersOf(holders: readonly Pick<Holder, "owner">[]): string[] {
  return [...new Set(holders.flatMap(({ owner }) => owner ?? []))].sort();
}

export const ownershipAt = (view: NameView): Ownership => ownershipOf(claimsOf(view), withTextAsClaimed(view).sets);

/** The markers of other tools that a set is or contains, whichever name they may be about. */
export function toolMarkersIn({ zone, name }: NameView, set: ListedSet): ToolMarker[] {
  // Put where each tool would keep the marker of a probe, the set is read as that tool reads it.
  const probe = { zone, name: `probe.${zone.name}`, sets: [set], markerSets: [] };
  // Gardener's marker states the prefix that its own name starts with.
  const prefix = set.values?.find((value) => value.startsWith("prefix="))?.slice("prefix=".length) ?? "comment-";
  const gardeners = name.replace(/^\*\./, "").startsWith(prefix) ? [set] : [];
  return toolMarkersOf({ ...probe, elsewhere: new Map([[`comment-${probe.name}`, gardeners]]) }, "TXT");
}

/** The markers of other tools that speak for a set. */
function toolMarkersFor(view: NameView, set: RecordSet, naming: ExternalDnsNaming | undefined): ToolMarker[] {
  return toolMarkersOf(view, familyOf(set.type), naming).filter(
    (marker) => marker.set !== set && marker.holds.includes(set),
  );
}

/** Everyone who marks a set: several for a shared one, and none where it is nobody's. */
export function holdersOf(view: NameView, set: ListedSet, naming: ExternalDnsNaming | undefined): Holder[] {
  const claims = ownershipAt(view).published.get(setKey(set))?.claims ?? [];
  const holders: Holder[] = [
    ...claims.toReversed().map(({ owner }) => ({ tool: "pulumi-kube-route53" as const, owner })),
    ...[...toolMarkersFor(view, set, naming), ...toolMarkersIn(view, set)].map(({ tool, owner }) => ({ tool, owner })),
    ...(set.trafficPolicy ? [{ tool: "traffic policy" as const }] : []),
  ];
  return [...new Map(holders.map((holder) => [`${holder.tool} ${holder.owner}`, holder])).values()];
}
