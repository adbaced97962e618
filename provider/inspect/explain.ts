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
import { ownershipAt } from "../reconcile/holders";
import type { ZoneRecords } from "../reconcile/zone-records";
import { isDenial } from "../route53/errors";
import { findingsAt, hazardsAt, heldSets, type AuditFinding, type HeldSet } from "./audit";
import { delegationIn, targetIn, type ZoneContent } from "./hazards";
import { bareSet } from "./offline";
import { secretsAt, withoutSecrets } from "./secrets";

interface StandIn {
  readonly kind: "wildcard" | "delegation";
  readonly name: string;
  readonly recordSets: readonly RecordSet[];
}

/** A private zone answers in its VPCs, a public one outside them, and a parent if it does not delegate the zone. */
interface OtherZone {
  readonly kind: "private-zone" | "public-zone" | "parent-zone";
  readonly zone: Zone;
  /** What it has for the name. It is left out for a zone that may not be read. */
  readonly recordSets?: readonly RecordSet[];
  /** The wildcard or the delegation that these sets stand at. */
  readonly via?: string;
}

/** What answers for a name in place of its own records in the zone. */
export type Answer = StandIn | OtherZone;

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
  /** The texts that the caller has to hide. Those of other zones are hidden already. */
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

async function otherZones(account: Account, zone: Zone, name: string, zones: readonly Zone[]): Promise<OtherZone[]> {
  const others = zones.filter(({ id }) => id !== zone.id);
  const privates = others.filter((other) => other.private && (!zone.private || isWithin(other.name, zone.name)));
  const answers = privates.map((other): OtherZone => ({ kind: "private-zone", zone: other }));
  const publics = others.filter((other) => !other.private && (zone.private || !isWithin(other.name, zone.name)));
  for (const other of closestZones(name, publics)) {
    const delegates =
      !zone.private && delegationIn(await contentAround(account.records(other), [zone.name]), zone.name, "SOA");
    if (!delegates) answers.push({ kind: zone.private ? "public-zone" : "parent-zone", zone: other });
  }
  return answers;
}

function statusOf(claim: Claim, publishes: boolean): ExplainedClaim["status"] {
  if (claim.pending) return "pending";
  if (claim.sets.length === 0) return "withdrawn";
  return publishes ? "published" : "displaced";
}

/** `zones` are those of the account that the name lies in. */
export async function explain(
  account: Account,
  { zone, name }: Pick<Explanation, "zone" | "name">,
  zones: readonly Zone[],
  naming?: ExternalDnsNaming,
  showSecrets = false,
): Promise<Explanation> {
  const secretsIn = async (records: ZoneRecords, at: string): Promise<string[]> =>
    showSecrets ? [] : secretsAt(await records.view(at));
  async function withAnswer(other: OtherZone): Promise<OtherZone> {
    const records = account.records(other.zone);
    const content = await contentAround(records, [name]);
    const { standIn } = standInFor(content, name);
    const found = standIn ?? { name, recordSets: content.setsAt(name) };
    const { recordSets } = withoutSecrets(found, await secretsIn(records, found.name));
    return { ...other, recordSets, via: standIn?.name };
  }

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
    const answer = await withAnswer(other).catch((error: unknown) => {
      if (!isDenial(error)) throw error;
    });
    answeredBy.push(answer ?? other);
  }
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
    secrets: showSecrets ? [] : [...secretsAt(view), ...(standIn ? await secretsIn(records, standIn.name) : [])],
  };
}
