import { UserError } from "../base/errors";
import { belongsToParent } from "./delegation";
import { isWithin } from "./name";

export interface Zone {
  readonly id: string;
  readonly name: string;
  readonly private: boolean;
}

export interface AssumeRole {
  readonly roleArn: string;
  readonly externalId?: string;
  readonly sessionName?: string;
}

/** How to reach an account. It never holds a credential. */
export interface AwsOptions {
  readonly region?: string;
  readonly profile?: string;
  readonly endpoint?: string;
  readonly assumeRole?: AssumeRole;
}

/** What a user says of a zone. A zone must match every field that is given. */
export interface ZoneSelector {
  readonly id?: string;
  readonly name?: string;
  readonly private?: boolean;
  readonly tags?: Readonly<Record<string, string>>;
  readonly aws?: AwsOptions;
}

/** The selector that a canonical `zone` argument stands for. Ids are in upper case and names in lower case. */
export function selectorOf(zone: string | ZoneSelector | undefined): ZoneSelector {
  if (typeof zone !== "string") return zone ?? {};
  return /^[A-Z]/.test(zone) ? { id: zone } : { name: zone };
}

/** The zone itself, where the selector says enough to need no look-up. */
export function statedZone(selector: ZoneSelector): Zone | undefined {
  const { id, name } = selector;
  return id === undefined || name === undefined ? undefined : { id, name, private: selector.private ?? false };
}

export function describeZone(zone: Zone): string {
  return `${zone.private ? "private zone" : "zone"} ${zone.name} (${zone.id})`;
}

/**
 * The zones that hold `name` and lie closest to it. More than one is a tie.
 * For an NS or DS record, a zone of the record's own name counts only if there is none above it.
 */
export function closestZones<T extends { readonly name: string }>(
  name: string,
  zones: readonly T[],
  type?: string,
): T[] {
  const all = zones.filter((zone) => isWithin(name, zone.name));
  const above = all.filter((zone) => zone.name !== name);
  const holding = belongsToParent(type) && above.length > 0 ? above : all;
  const longest = Math.max(...holding.map((zone) => zone.name.length));
  return holding.filter((zone) => zone.name.length === longest);
}

export function assertInZone(name: string, zone: Pick<Zone, "name">): void {
  if (isWithin(name, zone.name)) return;
  throw new UserError(
    `${name} is outside the zone ${zone.name}. Names are never relative: write the full name, or choose another zone.`,
  );
}
