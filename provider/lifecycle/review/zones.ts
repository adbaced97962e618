// Which zone each record is in. State says so for an old record. For a new one there are only its arguments and the
// other zones in the preview, since `diff` uses no network.
import { isDeepStrictEqual } from "node:util";
import { isWithin } from "../../dns/name";
import { defined } from "../../dns/schema";
import { closestZones, selectorOf, type Zone, type ZoneSelector } from "../../dns/zone";
import { connectionOf, type Inputs } from "../inputs";
import type { Outputs } from "../state";
import { connectionKey } from "../../route53/connection";
import { hasPlaceholder } from "../../reconcile/placeholders";

/** As much as the preview tells of a zone. There is one object for each. */
export interface KnownZone extends Partial<Zone> {
  readonly tags?: ZoneSelector["tags"];
  /** Where nothing is known: a domain that the records' names lie under. */
  readonly under?: string;
}

interface Sighting {
  readonly zone: KnownZone;
  readonly inputs: Inputs;
  readonly account: string;
}

/** What the `zone` argument says in the clear. */
export function shownSelector({ zone }: Inputs): ZoneSelector {
  const selector = typeof zone === "string" && hasPlaceholder(zone) ? {} : selectorOf(zone);
  return Object.fromEntries(Object.entries(selector).filter(([key, value]) => key !== "aws" && !hasPlaceholder(value)));
}

/** Whether the `zone` argument cannot mean this zone. */
export function rulesOut(inputs: Inputs, zone: KnownZone): boolean {
  const selector = shownSelector(inputs);
  // An id settles it, and the provider has compared those.
  if (selector.id !== undefined) return false;
  return (["name", "private"] as const).some(
    (key) => selector[key] !== undefined && zone[key] !== undefined && selector[key] !== zone[key],
  );
}

const accountOf = (inputs: Inputs): string => connectionKey(connectionOf(inputs));

export class Zones {
  private readonly zones = new Map<string, KnownZone>();
  private readonly accounts = new Map<KnownZone, Set<string>>();
  private readonly oldByName = new Map<string, Sighting[]>();

  /** The zone of a record in state. Call it for all of them before `ofNew`. */
  ofOld(inputs: Inputs, { __state: state, zoneId }: Partial<Outputs>): KnownZone {
    const secret = hasPlaceholder(inputs.zone);
    // Any secret input makes `__state` secret, and then only the arguments can name the zone.
    const { name, private: isPrivate } = shownSelector(inputs);
    const stored = state?.zone ?? defined({ id: zoneId, name, private: isPrivate });
    const zone = this.intern(secret ? this.guess(inputs) : stored, inputs);
    const sighting = { zone, inputs, account: accountOf(inputs) };
    this.oldByName.set(inputs.name, [...(this.oldByName.get(inputs.name) ?? []), sighting]);
    return zone;
  }

  /** The zone of a record to be created. `left` is a zone that it is known not to be in. */
  ofNew(inputs: Inputs, left?: KnownZone): KnownZone {
    const selector = shownSelector(inputs);
    if (selector.id !== undefined) return this.intern(selector, inputs);
    const account = accountOf(inputs);
    const twin = this.oldByName
      .get(inputs.name)
      ?.find((old) => old.zone !== left && old.account === account && isDeepStrictEqual(old.inputs.zone, inputs.zone));
    if (twin) return twin.zone;
    // A zone whose id is not known yet is about to be created, and state does not tell a zone's tags.
    const comparable = !hasPlaceholder(inputs.zone) && selector.tags === undefined;
    const fitting = [...this.zones.values()].filter(
      (zone): zone is KnownZone & { name: string } =>
        comparable &&
        zone !== left &&
        zone.name !== undefined &&
        zone.name === (selector.name ?? zone.name) &&
        (selector.private === undefined || selector.private === (zone.private ?? false)) &&
        this.accounts.get(zone)?.has(account) === true,
    );
    const [zone, ...rivals] =
      hasPlaceholder(inputs.name) && selector.name ? fitting : closestZones(inputs.name, fitting, inputs.type);
    return zone && rivals.length === 0 ? zone : this.intern(this.guess(inputs), inputs, left);
  }

  /** The zone that something other than a record names, as far as it is shown. */
  ofId(zone: KnownZone & { readonly id: string }): KnownZone {
    return this.intern(zone, {} as Inputs);
  }

  private guess(inputs: Inputs): KnownZone {
    const selector = shownSelector(inputs);
    const named = selector.name !== undefined || hasPlaceholder(inputs.name);
    return defined({ ...selector, under: named ? undefined : inputs.name.split(".").slice(-2).join(".") });
  }

  private intern(zone: KnownZone, inputs: Inputs, left?: KnownZone): KnownZone {
    const account = accountOf(inputs);
    const told = zone.id ?? JSON.stringify([zone.name, zone.private, zone.tags, zone.under, account]);
    // Two secret zones look the same.
    const key = left && this.zones.get(told) === left ? `${told} other` : told;
    const known = this.zones.get(key) ?? {};
    // One record may know only the id of a zone whose name another knows.
    Object.assign(known, { ...zone, ...known });
    this.zones.set(key, known);
    this.accounts.set(known, (this.accounts.get(known) ?? new Set<string>()).add(account));
    return known;
  }
}

/** A zone in which a record's sets can be worked out, whatever is known of the real one. */
export function standIn(zone: KnownZone, name: string): Zone {
  const holding = zone.name !== undefined && isWithin(name, zone.name);
  return {
    id: zone.id ?? "(this zone)",
    name: (holding && zone.name) || name.slice(name.lastIndexOf(".") + 1),
    private: zone.private ?? false,
  };
}

export function describeKnownZone({ id, name, private: isPrivate, tags = {}, under }: KnownZone): string {
  const tagged = Object.entries(tags).map(([key, value]) => `${key}=${value}`);
  const parts = [isPrivate ? "private zone" : "zone", name ?? id, name && id && `(${id})`];
  if (under) parts.push(`for names under ${under}`);
  else if (!name && !id) parts.push("that the preview does not show");
  if (!id && tagged.length > 0) parts.push(`tagged ${tagged.join(", ")}`);
  return parts.filter(Boolean).join(" ");
}
