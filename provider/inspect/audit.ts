// Who holds each record set, and where a name is not as its marker says.
import { quoted } from "../base/errors";
import type { ExternalDnsNaming } from "../dns/declaration";
import { describeData, describeSets, setKey, type RecordSet } from "../dns/record-set";
import type { Claim } from "../ownership/claim";
import { driftedSets } from "../ownership/drift";
import { isMarkerName, markerName } from "../ownership/marker";
import { claimsAt } from "../ownership/marker-claims";
import type { NameView } from "../ownership/name-view";
import { liveSetsOf } from "../ownership/published";
import { adviceOf } from "../ownership/refusals";
import { holdersOf, ownershipAt, ownersOf, type Holder } from "../reconcile/holders";
import type { ListedZone } from "../reconcile/listing";
import { contentOf, hazardsOf, type ZoneContent } from "./hazards";
import { bareSet, namelessViews } from "./offline";
import { secretsAt } from "./secrets";

export interface HeldSet extends RecordSet {
  readonly name: string;
  readonly owners: readonly Holder[];
}

/** With these the name is as its marker says, although the record may not do what its owner wants. */
const HAZARDS = ["kept", "missing-health-check", "dangling", "below-delegation", "duplicate-spf"] as const;
type Fault = "drift" | "lone-marker" | "unreadable-marker" | "orphaned-claim" | "left-over-health-check";

export interface AuditFinding {
  readonly kind: Fault | (typeof HAZARDS)[number];
  /** The record's name; the marker's, where that is all there is. */
  readonly name: string;
  readonly owners: readonly string[];
  readonly message: string;
}

export const isHazard = ({ kind }: AuditFinding): boolean => HAZARDS.some((hazard) => hazard === kind);

export type IsOrphan = (claim: Claim, name: string) => boolean;

const listOf = (owners: readonly string[]): string => owners.map(quoted).join(", ");

function driftAt(view: NameView, stored: readonly Claim[]): AuditFinding[] {
  return driftedSets(view, stored).map(({ set, claims }) => {
    const live = view.sets.find((other) => setKey(other) === setKey(set));
    const owners = ownersOf(claims);
    const message =
      `${view.name} ${set.type} ${live ? `holds ${describeData(live)}` : "is missing"}, but ${listOf(owners)} ` +
      `wrote ${describeData(set)}. To restore that, run \`pulumi up --refresh\` in that stack.`;
    return { kind: "drift", name: view.name, owners, message };
  });
}

function loneMarker({ name, zone }: NameView, claims: readonly Claim[]): AuditFinding {
  const marker = isMarkerName(name) ? name : markerName(name, zone.name);
  const owners = ownersOf(claims);
  const message =
    `The marker ${marker} of ${listOf(owners)} stands without a record, which can hide its name from a wildcard. ` +
    "Run `pulumi up --refresh` in that stack to restore the record, or `kube-route53 release` to remove the marker.";
  return { kind: "lone-marker", name, owners, message };
}

function orphan(name: string, { owner, family, sets }: Claim): AuditFinding {
  const message =
    `${name} ${sets.map(({ type }) => type).join(", ") || family} is owned by ${quoted(owner)}, but that stack has ` +
    "no resource for it. Declare the record again, or run `kube-route53 release` with --state.";
  return { kind: "orphaned-claim", name, owners: [owner], message };
}

export function findingsAt(view: NameView, isOrphan: IsOrphan): AuditFinding[] {
  const { name } = view;
  const claims = claimsAt(view);
  if ("kind" in claims) {
    const nameless = `The marker ${name} stands without a record, and cannot be read. Upgrade pulumi-kube-route53, or delete it.`;
    return [{ kind: "unreadable-marker", name, owners: [], message: isMarkerName(name) ? nameless : adviceOf(claims) }];
  }
  const lone = view.sets.length === 0 && view.markerSets.length > 0;
  const orphans = claims.filter((claim) => isOrphan(claim, name)).map((claim) => orphan(name, claim));
  return [...(lone ? [loneMarker(view, claims)] : driftAt(view, claims)), ...orphans];
}

/** A load balancer that is gone leaves such a record, and its address may be a stranger's by now. */
function keptAt(view: NameView): AuditFinding[] {
  const { claims, published } = ownershipAt(view);
  return claims.flatMap((claim): AuditFinding[] => {
    const kept = claim.pending ? liveSetsOf(claim, published).filter(({ values }) => values?.length !== 0) : [];
    if (kept.length === 0) return [];
    const message =
      `${view.name} is only being kept by ${quoted(claim.owner)}, which has nothing to publish there at present: ` +
      `${describeSets(kept)}. If that is no longer yours, give the record a target or remove it from the stack.`;
    return [{ kind: "kept", name: view.name, owners: [claim.owner], message }];
  });
}

export function hazardsAt(content: ZoneContent, view: NameView, naming?: ExternalDnsNaming): AuditFinding[] {
  const { name, sets } = view;
  const hazards = sets.flatMap((set) =>
    [...hazardsOf(content, name, set)].map(({ kind, message }) => {
      return { kind, name, owners: ownersOf(holdersOf(view, set, naming)), message };
    }),
  );
  return [...(sets.length > 0 ? keptAt(view) : []), ...hazards];
}

export function heldSets(view: NameView, naming?: ExternalDnsNaming): HeldSet[] {
  return view.sets.map((set) => ({ name: view.name, ...bareSet(set), owners: holdersOf(view, set, naming) }));
}

export async function auditZone(
  listed: ListedZone,
  isOrphan: IsOrphan,
  naming?: ExternalDnsNaming,
): Promise<{ recordSets: HeldSet[]; findings: AuditFinding[]; secrets: Map<string, string[]> }> {
  const { records, listing } = listed;
  // A write between two pages of the listing looks like drift, so a name with a finding is read again, consistently.
  const confirmed = async (view: NameView): Promise<NameView> =>
    findingsAt(view, isOrphan).length === 0 ? view : { ...(await records.view(view.name)), elsewhere: listing };
  const views = [...(await Promise.all(listed.views.map(confirmed))), ...namelessViews(listed)];
  const sound = new Set(listed.views);
  const found = views.flatMap((view) => (sound.has(view) ? [] : findingsAt(view, isOrphan)));
  const content = contentOf(records.zone, listing);
  return {
    recordSets: views.flatMap((view) => heldSets(view, naming)),
    findings: [...found, ...views.flatMap((view) => hazardsAt(content, view, naming))],
    secrets: new Map(views.map((view) => [view.name, secretsAt(view)])),
  };
}
