// Who holds the record sets of a listed zone.
import { ARGUMENT_SCHEMAS } from "../dns/argument-schemas";
import type { ExternalDnsNaming } from "../dns/declaration";
import { setKey, type ListedSet, type RecordSet } from "../dns/record-set";
import { familyOf } from "../dns/record-type";
import { defined } from "../dns/schema";
import type { Claim } from "../ownership/claim";
import { ownershipOf, type Ownership, type NameView } from "../ownership/name-view";
import { decodeMarker } from "../ownership/marker";
import { toolMarkersOf, type ToolMarker } from "../ownership/other-tools";
import { strayMarkers } from "../ownership/stray-markers";
import { counted } from "./report";
import { parseFlag, type ListedZone } from "./zone-listing";

export interface Holder {
  readonly tool: "pulumi-kube-route53" | ToolMarker["tool"] | "traffic policy";
  readonly owner?: string;
}

/** The naming flags, checked like `adopt.externalDns`. Undefined if none is given. */
export function namingOf({
  txtPrefix,
  txtSuffix,
  txtWildcardReplacement,
}: ExternalDnsNaming): ExternalDnsNaming | undefined {
  const externalDns = defined({ txtPrefix, txtSuffix, txtWildcardReplacement });
  if (Object.keys(externalDns).length === 0) return undefined;
  const flags = Object.keys(externalDns).map(
    (key) => `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`,
  );
  const adopt = parseFlag(flags.join(", "), ARGUMENT_SCHEMAS.adopt, { externalDns });
  return typeof adopt === "object" ? adopt.externalDns : undefined;
}

/** The claims in a marker: none if it cannot be read. */
export function claimsIn(markerSets: readonly RecordSet[]): readonly Claim[] {
  const reading = decodeMarker(markerSets);
  return reading.kind === "valid" ? reading.marker.claims : [];
}

/** The claims in all of a zone's markers. */
export function claimsInZone({ views, nameless }: ListedZone): Claim[] {
  return [...views.map(({ markerSets }) => markerSets), ...nameless.values()].flatMap(claimsIn);
}

/** The owners that these claims or holders name, each once and sorted. */
export function ownersOf(holders: readonly Pick<Holder, "owner">[]): string[] {
  return [...new Set(holders.flatMap(({ owner }) => owner ?? []))].sort();
}

export const holdingsAt = (view: NameView): Ownership => ownershipOf(claimsIn(view.markerSets), view.sets);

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
  const claims = holdingsAt(view).published.get(setKey(set))?.claims ?? [];
  const holders: Holder[] = [
    ...claims.toReversed().map(({ owner }) => ({ tool: "pulumi-kube-route53" as const, owner })),
    ...[...toolMarkersFor(view, set, naming), ...toolMarkersIn(view, set)].map(({ tool, owner }) => ({ tool, owner })),
    ...(set.trafficPolicy ? [{ tool: "traffic policy" as const }] : []),
  ];
  return [...new Map(holders.map((holder) => [`${holder.tool} ${holder.owner}`, holder])).values()];
}

/** A warning where markers match no record. With the wrong naming, external-dns's records look like nobody's. */
export function strayMarkerWarning(
  { records, views }: ListedZone,
  naming: ExternalDnsNaming | undefined,
): string | undefined {
  const stray = strayMarkers(records.zone, new Map(views.map(({ name, sets }) => [name, sets])), naming);
  if (stray.length === 0) return undefined;
  return (
    `No record matches ${counted(stray.length, "marker")} of external-dns, such as ${stray[0]?.name}. If it runs with --txt-prefix, ` +
    "--txt-suffix or --txt-wildcard-replacement, give the same flags here, or its records look like nobody's."
  );
}
