// The first step: which records exist. It looks at names alone, never at an address.
import { ARGUMENT_SCHEMAS } from "../dns/argument-schemas";
import { unlessInvalid } from "../base/errors";
import { isWithin, parseName } from "../dns/name";
import { parseArgument } from "../dns/parse-declaration";
import type { RecordType } from "../dns/record-type";
import { containsUnknown, UNKNOWN } from "../dns/unknown";
import { closestZones, type Zone } from "../dns/zone";
import type { Notice } from "./warning";
import type { Source } from "./source";
import type { Mention, Settings } from "./endpoint";

/** One record to be: one child of the component. */
export interface Slot<M> {
  readonly type?: RecordType;
  readonly setIdentifier?: string;
  readonly mentions: M[];
}

/** One hostname in one zone. Its records can collide, so they are settled together. */
export interface Site<M> {
  readonly hostname: string;
  readonly zone: Zone;
  readonly slots: Slot<M>[];
}

export interface Placement<M> {
  readonly sites: Site<M>[];
  readonly notices: Notice[];
  /** Whether there may be more records than a preview can know. */
  readonly partial: boolean;
}

export const UNKNOWN_HOSTS =
  "Some of its hostnames will be known only during `pulumi up`, so this preview is incomplete, and deletions that it " +
  "shows may not happen. To state the names outright, pass `{ source, hostnames }`.";

const OUTSIDE = "It is outside every zone. Add its zone to `zones`, or leave it out with `domains`.";

export function sourcesOf({ source, via = [] }: Pick<Mention, "source" | "via">): Source[] {
  return [source, ...via];
}

/** Whether `domains` leaves a host out. A malformed one is not, so that it is reported. */
export function isFilteredOut(written: string, { domains }: Settings): boolean {
  const hostname = domains && written !== UNKNOWN ? unlessInvalid(() => parseName(written.trim())) : undefined;
  if (hostname === undefined) return false;
  const holds = (domain: string): boolean => isWithin(hostname, domain);
  return !(domains?.include?.some(holds) ?? true) || (domains?.exclude?.some(holds) ?? false);
}

/** A pin to none of the host's zones may be a typo, so it narrows nothing; the records are then left as they are. */
function zonesFor(hostname: string, pin: string | undefined, groups: readonly (readonly Zone[])[]): Zone[] {
  const closest = groups.flatMap((zones) => closestZones(hostname, zones));
  const pinned = closest.filter((zone) => zone.id === pin && pin !== UNKNOWN);
  return pinned.length > 0 ? pinned : closest;
}

/** @param zones No two have the same name and privacy. */
export function placeMentions<M extends Mention>(
  mentions: readonly M[],
  zones: readonly Zone[],
  settings: Settings,
): Placement<M> {
  const known = zones.filter((zone) => !containsUnknown([zone.name, zone.private]));
  const groups = [false, true].map((isPrivate) => known.filter((zone) => zone.private === isPrivate));
  const sites = new Map<string, Site<M>>();
  const slots = new Map<string, Slot<M>>();
  const notices: Notice[] = [];
  let partial = known.length < zones.length;

  function add(mention: M, hostname: string, zone: Zone): void {
    const { type, setIdentifier } = mention;
    const siteKey = `${hostname} ${zone.private}`;
    const slotKey = JSON.stringify([siteKey, type, setIdentifier]);
    const site = sites.get(siteKey) ?? { hostname, zone, slots: [] };
    const slot = slots.get(slotKey) ?? { type, setIdentifier, mentions: [] };
    if (slot.mentions.push(mention) === 1) site.slots.push(slot);
    sites.set(siteKey, site);
    slots.set(slotKey, slot);
  }

  for (const mention of mentions) {
    const sources = sourcesOf(mention);
    const skip = (hostname: string, reason: string, detail?: string): void =>
      void notices.push({ sources, hostname, reason, detail, skipped: true });
    if (mention.hostname === UNKNOWN || mention.setIdentifier === UNKNOWN) {
      notices.push({ sources: [mention.source], reason: UNKNOWN_HOSTS });
      partial = true;
      continue;
    }
    const { value: hostname, faults } = parseArgument("name", ARGUMENT_SCHEMAS.name, mention.hostname.trim());
    if (hostname === undefined) {
      skip(mention.hostname, "The hostname is malformed. Correct it.", faults[0]?.reason);
    } else if (!isFilteredOut(hostname, settings)) {
      const holding = zonesFor(hostname, mention.zoneId, groups);
      if (holding.length === 0 && known.length === zones.length) skip(hostname, OUTSIDE);
      for (const zone of holding) add(mention, hostname, zone);
    }
  }
  return { sites: [...sites].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, site]) => site), notices, partial };
}
