// What the deployment of a preview will do to DNS, zone by zone.
import { printable } from "../../base/errors";
import { setsCollide, type RecordSet } from "../../dns/record-set";
import type { RecordChange } from "../../reconcile/changes";
import { review } from "../../reconcile/review";
import { HIDDEN, type Withheld } from "../../reconcile/tag";
import { describeResource } from "../inputs";
import { awsRecordOf, RETAIN_ADVICE } from "./aws-records";
import type { ShownResource } from "./shown";
import { workOf, type Step, type Work } from "./steps";
import { Zones, type KnownZone } from "./zones";

export interface Preview {
  readonly steps: readonly Step[];
  readonly withheld?: readonly Withheld[];
  /** The `aws.route53.Record`s whose records it deletes. */
  readonly awsDeletes?: readonly ShownResource[];
  /** It leaves out resources that stay the same. */
  readonly hidesSames?: boolean;
}

/** The resource that a line is about, where the name does not tell. */
interface Attributed {
  readonly urn?: string;
}

export interface ZoneReview {
  readonly zone: KnownZone;
  readonly changes: (RecordChange & Attributed)[];
  readonly refused: ({ readonly name: string; readonly after: RecordSet } & Attributed)[];
  /** The names whose deletion is held back. */
  readonly withheld: string[];
}

export interface PreviewReview {
  readonly zones: readonly ZoneReview[];
  readonly warnings: readonly { readonly urn: string; readonly message: string }[];
}

function declaredAt({ staying, foreign, puts }: Work): RecordSet[] {
  return [...foreign, ...[...staying, ...puts.map(({ request }) => request.want)].flatMap(({ sets }) => sets)];
}

export function reviewPreview({ steps, withheld = [], awsDeletes = [], hidesSames }: Preview): PreviewReview {
  const zones = new Zones();
  const reviews = new Map<KnownZone, ZoneReview>();
  const inZone = (zone: KnownZone): ZoneReview =>
    reviews.get(zone) ?? (reviews.set(zone, { zone, changes: [], refused: [], withheld: [] }).get(zone) as ZoneReview);

  const declared = new Map<string, Work[]>();
  for (const work of workOf(steps, zones)) {
    const { name, knownZone, urn, puts, going, staying, foreign } = work;
    if (puts.length + staying.length + foreign.length > 0) declared.set(name, [...(declared.get(name) ?? []), work]);
    if (puts.length + going.length === 0) continue;
    const { changes, refused } = review(work);
    for (const change of changes) inZone(knownZone).changes.push({ ...change, urn });
    for (const after of refused) inZone(knownZone).refused.push({ name, after, urn });
  }
  for (const { name, zone } of withheld) inZone(zones.ofId(zone)).withheld.push(name);

  const warnings = awsDeletes.flatMap((resource) => {
    const record = awsRecordOf(resource);
    if (!record) return [];
    const { name, zoneId, set } = record;
    const subject = `aws.route53.Record ${describeResource(resource.urn)}`;
    const work = declared.get(name)?.find(({ knownZone: { id = zoneId } }) => id === zoneId || zoneId === HIDDEN);
    if (work) {
      const sets = declaredAt(work);
      const taken = sets.length === 0 || sets.some((other) => other.type === set.type || setsCollide(other, set));
      const note = taken ? `by ${subject}; to keep it, ${RETAIN_ADVICE}` : `by ${subject}`;
      inZone(work.knownZone).changes.push({ action: "delete", name, before: set, shared: false, note });
    }
    if (work || !hidesSames) return [];
    const message =
      `Deleting ${subject} deletes ${printable(`${name} ${set.type}`)}. If a DnsRecord has taken that over, ` +
      `${RETAIN_ADVICE}. A preview with --show-sames tells.`;
    return { urn: resource.urn, message };
  });
  return { zones: [...reviews.values()], warnings };
}
