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
import { isDenial } from "../route53/errors";
import { findingsAt, hazardsAt, heldSets, type AuditFinding, type HeldSet } from "./audit";
import { delegationIn, targetIn, type ZoneContent } from "./hazards";
import { ownershipAt } from "../reconcile/holders";
import { bareSet } from "./offline";
import type { ZoneRecords } from "../reconcile/zone-records";
import { secretsAt, withoutSecrets } from "./secrets";

interface StandIn {
  readonly kind: "wildcard" | "delegation";
  readonly name: string;
  readonly recordSets: readonly RecordSet[];
}

/** What answers for a name in place of its own records in the zone. */
export type Answer = StandIn | (OtherZone & Partial<ZoneAnswer>);

/** A private zone answers in its VPCs, a public one outside them, and a parent if it does not delegate the zone. */
interface OtherZone {
  readonly kind: "private-zone" | "public-zone" | "parent-zone";
  readonly zone: Zone;
}

/** What another zone has for a name. It is left out for a zone that may not be read. */
interface ZoneAnswer {
  readonly recordSets: readonly RecordSet[];
  /** The wildcard or the delegation that these sets stand at. */
  readonly via?: string;
}

interface ExplainOptions {
  readonly naming?: ExternalDnsNaming;
  /** Whether to show the secrets of other zones. The caller hides those of the zone itself, which `secrets` lists. */
  readonly showSecrets?: boolean;
}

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

/** The delegation or the wildcard that answers for a name within its zone, or the wildcard that is kept from it. */
function standInFor(content: ZoneContent, name: string): { standIn?: StandIn; hiddenWildcard?: string } {
  const delegation = delegationIn(content, name, "CNAME");
  if (delegation) {
    const recordSets = content.setsAt(delegation).filter(({ type }) => type === "NS");
    return { standIn: { kind: "delegation", name: delegation, recordSets } };
  }
  const wildcard = wildcardOver(name, content.zone.name, content.exists);
  const recordSets = content.setsAt(wildcard);
  if (content.setsAt(name).length > 0 || recordSets.length === 0) return {};
  if (content.exists(name)) return { hiddenWildcard: wildcard };
  return { standIn: { kind: "wildcard", name: wildcard, recordSets } };
}

async function answerOf(records: ZoneRecords, name: string, showSecrets = false): Promise<ZoneAnswer> {
  const content = await contentAround(records, [name]);
  const { standIn } = standInFor(content, name);
  const found = standIn ?? { name, recordSets: content.setsAt(name) };
  const secrets = showSecrets ? [] : secretsAt(await records.view(found.name));
  return { recordSets: withoutSecrets(found, secrets).recordSets, via: standIn?.name };
}

async function otherZones(account: Account, zone: Zone, name: string, zones: readonly Zone[]): Promise<OtherZone[]> {
  const others = zones.filter(({ id }) => id !== zone.id);
  const publics = others.filter((other) => !other.private);
  const answers: OtherZone[] = others
    .filter((other) => other.private && (!zone.private || isWithin(other.name, zone.name)))
    .map((other) => ({ kind: "private-zone", zone: other }));
  if (zone.private) {
    return [
      ...answers,
      ...closestZones(name, publics).map((other): OtherZone => ({ kind: "public-zone", zone: other })),
    ];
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
  { naming, showSecrets }: ExplainOptions = {},
): Promise<Explanation> {
  const records = account.records(zone);
  const read = await records.view(name);
  const elsewhere = new Map<string, (typeof read)["sets"]>();
  for (const other of new Set(read.sets.flatMap(({ type }) => toolMarkerNames(read, familyOf(type), naming)))) {
    elsewhere.set(other, (await records.view(other)).sets);
  }
  const view = { ...read, elsewhere };
  const content = await contentAround(records, [name, ...view.sets.flatMap((set) => targetIn(zone, set) ?? [])]);

  const { standIn, hiddenWildcard } = standInFor(content, name);
  const delegation = standIn?.kind === "delegation" ? standIn.name : undefined;
  const answeredBy: Answer[] = standIn ? [standIn] : [];
  for (const other of await otherZones(account, zone, name, zones)) {
    const answer = await answerOf(account.records(other.zone), name, showSecrets).catch((error: unknown) => {
      if (!isDenial(error)) throw error;
    });
    answeredBy.push({ ...other, ...answer });
  }
  const answering = standIn ? [await records.view(standIn.name)] : [];
  const { claims, published } = ownershipAt(view);
  return {
    name,
    zone,
    recordSets: heldSets(view, naming),
    answeredBy,
    hiddenWildcard,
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
