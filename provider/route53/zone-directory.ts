// From what a user says of a zone to the zone.
import type { Clock } from "../base/clock";
import { printable, UserError } from "../base/errors";
import { isWithin } from "../dns/name";
import { closestZones, describeZone, statedZone, type Zone, type ZoneSelector } from "../dns/zone";
import { Answers } from "./answers";
import type { Route53Api } from "./api";
import { isZoneGone } from "./errors";

/** There is no one zone. The advice is for a program, so a command puts its own after the `problem`. */
export class ZoneChoiceError extends UserError {
  constructor(
    readonly problem: string,
    advice: string,
  ) {
    super(`${problem} ${advice}`);
  }
}

export class NoSuchZoneError extends ZoneChoiceError {}
export class AmbiguousZoneError extends ZoneChoiceError {}

/** The record that a zone is wanted for. */
interface WantedFor {
  readonly name: string;
  readonly type?: string;
}

function describeSelector({ id, name, private: isPrivate, tags }: ZoneSelector, recordName?: string): string {
  const kind = isPrivate === undefined ? "hosted zone" : `${isPrivate ? "private" : "public"} zone`;
  const tagged = Object.entries(tags ?? {}).map(([key, value]) => printable(`${key}=${value}`));
  const parts = [kind, id, name && `named ${name}`, tagged.length > 0 && `tagged ${tagged.join(", ")}`];
  return [...parts, !id && !name && recordName && `for ${recordName}`].filter(Boolean).join(" ");
}

/** Making a zone takes several times as long, so a listing of this age has any that a record has waited for. */
const FRESH_MS = 5000;

export class ZoneDirectory {
  private answers = new Answers();
  private listedAt: number;

  constructor(
    private readonly api: Route53Api,
    private readonly clock: Clock,
  ) {
    this.listedAt = clock.now();
  }

  /**
   * The one zone that matches; given a record, the closest that holds it. The run may have made it by now. So
   * unless `relist` is false, a miss is looked up again, and the closest zone is taken only from a fresh listing.
   */
  async find(selector: ZoneSelector, record?: WantedFor, relist = true): Promise<Zone> {
    const stated = statedZone(selector);
    if (stated) return stated;
    const wantsClosest = selector.id === undefined && selector.name === undefined;
    if (relist && wantsClosest && this.clock.now() - this.listedAt > FRESH_MS) this.forget();
    const { answers } = this;
    const listedEarlier = !answers.isEmpty;
    let zones = await this.matching(answers, selector, record);
    if (zones.length === 0 && relist && listedEarlier) {
      if (this.answers === answers) this.forget();
      zones = await this.matching(this.answers, selector, record);
    }
    const [zone, ...rivals] = zones;
    const wanted = describeSelector(selector, record?.name);
    if (!zone) {
      const isShort = wantsClosest && record?.name.includes(".") === false;
      throw new NoSuchZoneError(
        `This AWS account has no ${wanted}.`,
        isShort
          ? "Names are never relative: write the full name, with its domain."
          : "Check the name and the account; if this program creates the zone, pass that resource as the zone.",
      );
    }
    if (rivals.length === 0) return zone;
    throw new AmbiguousZoneError(
      `There is more than one ${wanted}: ${zones.map(describeZone).join(", ")}.`,
      "Give the zone's id, or tell them apart with `private` or `tags`.",
    );
  }

  /** Every zone of the account that a name lies in. */
  async holding(name: string): Promise<Zone[]> {
    return (await this.matching(this.answers, {}, undefined)).filter((zone) => isWithin(name, zone.name));
  }

  private forget(): void {
    this.answers = new Answers();
    this.listedAt = this.clock.now();
  }

  private async matching(answers: Answers, selector: ZoneSelector, record: WantedFor | undefined): Promise<Zone[]> {
    const { id, name, tags = {} } = selector;
    // By id, a role needs no right to list the account's zones.
    const all = await answers.get(id ?? "zones", () => (id === undefined ? this.api.listZones() : this.byId(id)));
    const bySuffix = record !== undefined && id === undefined && name === undefined;
    let zones = all.filter(
      (zone) =>
        zone.name === (name ?? zone.name) &&
        zone.private === (selector.private ?? zone.private) &&
        (!bySuffix || isWithin(record.name, zone.name)),
    );
    if (Object.keys(tags).length > 0) {
      const ids = zones.map((zone) => zone.id);
      const found = await answers.get(`tags ${ids.join()}`, () => this.api.listTags(ids));
      zones = zones.filter((zone) =>
        Object.entries(tags).every(([key, value]) => found.get(zone.id)?.get(key) === value),
      );
    }
    return bySuffix ? closestZones(record.name, zones, record.type) : zones;
  }

  private async byId(id: string): Promise<Zone[]> {
    try {
      return [await this.api.getZone(id)];
    } catch (error) {
      if (isZoneGone(error)) return [];
      throw error;
    }
  }
}
