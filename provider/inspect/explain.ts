// Everything about one name, from a few reads.
import type { ExternalDnsNaming } from "../dns/declaration";
import { isWithin } from "../dns/name";
import type { RecordSet } from "../dns/record-set";
import { familyOf } from "../dns/record-type";
import { namesUpTo, wildcardOver } from "../dns/wildcard";
import { closestZones, type Zone } from "../dns/zone";
import { setsOf, type Claim } from "../ownership/claim";
import { toolMarkerNames } from "../ownership/other-tools";
import { publishedFor } from "../ownership/published";
import type { Account } from "../reconcile/account";
import { findingsAt, hazardsAt, heldSets, type AuditFinding, type HeldSet } from "./audit";
import { delegationIn, targetIn, type ZoneContent } from "./hazards";
import { ownershipAt } from "../reconcile/holders";
import { bareSet } from "./offline";
import type { ZoneRecords } from "../reconcile/zone-records";
import { secretsAt } from "./secrets";

/** What answers for a name in place of its own records in the zone. */
export type Answer =
  | { readonly kind: "wildcard" | "delegation"; readonly name: string; readonly recordSets: readonly RecordSet[] }
  /** A private zone answers in its VPCs, a public one outside them, and a parent if it does not delegate the zone. */
  | { readonly kind: "private-zone" | "public-zone" | "parent-zone"; readonly zone: Zone };

export interface ExplainedClaim extends Pick<Claim, "owner" | "contributor" | "shared"> {
  /** `displaced`: a later claim publishes in its place. `withdrawn`: it has only a fallback. */
  readonly status: "published" | "pending" | "withdrawn" | "displaced";
  readonly wants: readonly RecordSet[];
  /** What it changes to once all owners have declared the new routing policy. */
  readonly waitsFor?: readonly RecordSet[];
}

export interface Explanation {
  readonly name: string;
  readonly zone: Zone;
  readonly recordSets: readonly HeldSet[];
  readonly answeredBy: readonly Answer[];
  /** The wildcard that would answer, if a marker or a name below did not make this name exist. */
  readonly hiddenWildcard?: string;
  /** The zones of the account that a delegation may lead to. */
  readonly childZones: readonly Zone[];
  readonly claims: readonly ExplainedClaim[];
  readonly findings: readonly AuditFinding[];
  /** The texts in all this that may be secrets. */
  readonly secrets: readonly string[];
}

/** Reads what decides the answer for these names: they, the names above them, and those names' wildcards. */
async function contentAround(records: ZoneRecords, names: readonly string[]): Promise<ZoneContent> {
  const { zone } = records;
  const sets = new Map<string, readonly RecordSet[]>();
  const existing = new Set<string>();
  for (const name of new Set(names.flatMap((one) => namesUpTo(one, zone.name)))) {
    if (!(await records.exists(name))) continue;
    existing.add(name);
    for (const one of [name, `*.${name}`])
      if (!one.startsWith("*.*")) sets.set(one, (await records.view(one)).sets.map(bareSet));
  }
  return { zone, setsAt: (name) => sets.get(name) ?? [], exists: (name) => existing.has(name) };
}

async function otherZones(account: Account, zone: Zone, name: string, zones: readonly Zone[]): Promise<Answer[]> {
  const others = zones.filter(({ id }) => id !== zone.id);
  const publics = others.filter((other) => !other.private);
  const answers: Answer[] = others
    .filter((other) => other.private && (!zone.private || isWithin(other.name, zone.name)))
    .map((other) => ({ kind: "private-zone", zone: other }));
  if (zone.private) {
    return [...answers, ...closestZones(name, publics).map((other): Answer => ({ kind: "public-zone", zone: other }))];
  }
  const above = publics.filter((other) => !isWithin(other.name, zone.name));
  for (const parent of closestZones(name, above)) {
    const content = await contentAround(account.records(parent), [zone.name]);
    if (!delegationIn(content, zone.name, "SOA")) answers.push({ kind: "parent-zone", zone: parent });
  }
  return answers;
}

function statusOf(claim: Claim, publishes: boolean): ExplainedClaim["status"] {
  if (claim.pending) return "pending";
  return claim.sets.length === 0 ? "withdrawn" : publishes ? "published" : "displaced";
}

/** `zones` are those of the account that the name lies in. */
export async function explain(
  account: Account,
  { zone, name }: Pick<Explanation, "zone" | "name">,
  zones: readonly Zone[],
  naming?: ExternalDnsNaming,
): Promise<Explanation> {
  const records = account.records(zone);
  const read = await records.view(name);
  const elsewhere = new Map<string, (typeof read)["sets"]>();
  for (const other of new Set(read.sets.flatMap(({ type }) => toolMarkerNames(read, familyOf(type), naming)))) {
    elsewhere.set(other, (await records.view(other)).sets);
  }
  const view = { ...read, elsewhere };
  const content = await contentAround(records, [name, ...view.sets.flatMap((set) => targetIn(zone, set) ?? [])]);

  const delegation = delegationIn(content, name, "CNAME");
  const wildcard = wildcardOver(name, zone.name, content.exists);
  const isCovered = !delegation && view.sets.length === 0 && content.setsAt(wildcard).length > 0;
  const answeredBy = await otherZones(account, zone, name, zones);
  if (delegation) {
    const recordSets = content.setsAt(delegation).filter(({ type }) => type === "NS");
    answeredBy.unshift({ kind: "delegation", name: delegation, recordSets });
  } else if (isCovered && !content.exists(name)) {
    answeredBy.unshift({ kind: "wildcard", name: wildcard, recordSets: content.setsAt(wildcard) });
  }
  const answering = await Promise.all(
    answeredBy.flatMap((answer) => ("name" in answer ? [records.view(answer.name)] : [])),
  );
  const { claims, published } = ownershipAt(view);
  return {
    name,
    zone,
    recordSets: heldSets(view, naming),
    answeredBy,
    hiddenWildcard: isCovered && content.exists(name) ? wildcard : undefined,
    childZones: zones.filter((other) => delegation !== undefined && !other.private && isWithin(other.name, delegation)),
    claims: claims.map((claim) => {
      const { owner, contributor, shared } = claim;
      const status = statusOf(claim, publishedFor(claim, published).length > 0);
      return { owner, contributor, shared, status, wants: setsOf(claim), waitsFor: claim.next?.sets };
    }),
    findings: [...findingsAt(view, () => false), ...hazardsAt(content, view, naming)],
    secrets: [view, ...answering].flatMap(secretsAt),
  };
}
