// Which health checks nothing needs any more. Route 53 deletes a check that is in use, so the zones have to be asked.
import type { ListedCheck } from "../dns/health-check";
import type { RecordSet } from "../dns/record-set";
import type { Zone } from "../dns/zone";
import { readReference, zoneMark } from "../ownership/check-reference";
import { isMarkerName } from "../ownership/marker";
import { isDenial, isZoneGone } from "../route53/errors";
import { claimsIn } from "../ownership/marker-claims";

/** The part of `ZoneRecords` that it takes. */
export interface ZoneReader {
  listAll(): Promise<ReadonlyMap<string, readonly RecordSet[]>>;
  view(name: string): Promise<{ readonly name: string; readonly sets: readonly RecordSet[] }>;
}

function idsIn(value: unknown): string[] {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, part]) => (key === "healthCheckId" ? String(part) : idsIn(part)));
}

/** A claim counts too: the sets that it holds in reserve can be published by anyone's write. */
export function checksNamedAt(name: string, sets: readonly RecordSet[]): string[] {
  return idsIn([sets.map(({ routing }) => routing), isMarkerName(name) && claimsIn(sets)]);
}

export class CheckUsage {
  /** For each check, a place that is likely to name it. A look there saves listing a whole zone. */
  private readonly places = new Map<string, { readonly zone: Zone; readonly name: string }>();

  constructor(
    private readonly records: (zone: Zone) => ZoneReader,
    private readonly listZones: () => Promise<Zone[]>,
  ) {}

  expect(id: string, zone: Zone, name: string): void {
    this.places.set(id, { zone, name });
  }

  /** The checks that were made for a zone, by one stack or by any, and that nothing names. Parents come first. */
  async unused(all: readonly ListedCheck[], zone: Zone, stack?: string): Promise<ListedCheck[]> {
    let unused: ListedCheck[] = [];
    const keep = (isNeeded: (check: ListedCheck) => boolean): void => {
      const going = unused.filter((check) => !isNeeded(check));
      const children = all.flatMap((check) => (going.includes(check) ? [] : check.children));
      unused = going.filter(({ id }) => !children.includes(id));
    };
    const zonesOf = ({ reference }: ListedCheck): string[] => readReference(reference)?.zones ?? [];
    const own = zoneMark(zone.id);

    for (const check of all.filter((one) => zonesOf(one).includes(own))) {
      const isOurs = stack === undefined || readReference(check.reference)?.stack === stack;
      if (isOurs && !(await this.isStillNamed(check.id))) unused.push(check);
    }
    keep(() => false);
    if (unused.length === 0) return [];
    const named = await this.namedIn(zone);
    keep(({ id }) => named.has(id));

    // Where a zone may not be read, nothing shows that it has let go of a check.
    const isShared = (check: ListedCheck): boolean => zonesOf(check).length > 1;
    const zones = unused.some(isShared) ? await this.listZones().catch(unlessDenied) : [];
    if (!zones) keep(isShared);
    for (const other of zones ?? []) {
      const isFor = (check: ListedCheck): boolean => zonesOf(check).includes(zoneMark(other.id));
      if (other.id === zone.id || !unused.some(isFor)) continue;
      const namedThere = await this.namedIn(other).catch(unlessDenied);
      keep((check) => namedThere?.has(check.id) ?? isFor(check));
    }
    return unused.sort((a, b) => b.children.length - a.children.length);
  }

  private async isStillNamed(id: string): Promise<boolean> {
    const place = this.places.get(id);
    const view = place && (await this.records(place.zone).view(place.name).catch(unlessGone));
    return !!view && checksNamedAt(view.name, view.sets).includes(id);
  }

  private async namedIn(zone: Zone): Promise<Set<string>> {
    const named = new Set<string>();
    for (const [name, sets] of (await this.records(zone).listAll().catch(unlessGone)) ?? []) {
      for (const id of checksNamedAt(name, sets)) {
        named.add(id);
        this.expect(id, zone, name);
      }
    }
    return named;
  }
}

function unlessGone(error: unknown): undefined {
  if (!isZoneGone(error)) throw error;
}

export function unlessDenied(error: unknown): undefined {
  if (!isDenial(error)) throw error;
}
