// The program's other resources, as far as they publish a component's hosts. A host that one of them takes is no
// deletion, and one that it has already is not for a discovered object to take.
import * as pulumi from "@pulumi/pulumi";
import { previewDeadlineMs, within } from "../../base/deadlines";
import { groupBy } from "../../base/group";
import { familyOf } from "../../dns/record-type";
import { containsUnknown } from "../../dns/unknown";
import { selectorOf, type Zone } from "../../dns/zone";
import { mayShare, namesAbove } from "../../kubernetes/decide/tenancy";
import { identityKey, type ClaimHolder, type Remembered } from "../../kubernetes/guard/remembered";
import { claimedRecords, type FoundClaim } from "../../kubernetes/guard/recall";
import type { DerivedRecord } from "../../kubernetes/derive";
import type { Settings } from "../../kubernetes/settings";
import { resourceHash } from "../../lifecycle/inputs";
import { slotsMeet, urnHashOf, type Claim, type Slot } from "../../ownership/claim";
import { askWatcher, currentWatcher } from "../../watch/channel";
import { isUnrecorded } from "../../watch/unrecorded";
import type { Parent } from "../component/children";
import { childrensClaims, claimsIn } from "../component/claimed";
import type { Past } from "../component/memory";
import type { ResolvedZone } from "../component/shared";
import type { CommonArgs } from "../record/common-args";
import { declaredAt, declaredNames, declaredUrns } from "../record/declared";
import { perRun, urnOf } from "../sdk/internals";
import { untilQuiet } from "../sdk/monitor";

/** Another resource may be waiting for this component, through its `dependsOn` or an `apply`. */
const PATIENCE_MS = 5000;

/** What a component knows when it settles its hosts with the others. */
interface Standing {
  readonly settings: Settings;
  readonly recalled: readonly Remembered[];
  /** See `recall`. */
  readonly inherits: boolean;
}

/** What another resource has at a name. Components that route by annotations stand side by side on purpose. */
type Occupant = Slot & { readonly isComponent?: boolean };

const everyone = perRun(() => new Set<Neighbourhood>());

const slotOf = ({ type = "A", setIdentifier }: Remembered): Slot => ({ family: familyOf(type), setIdentifier });
export const nameOf = ({ hostname, zone }: Pick<Remembered, "hostname" | "zone">): string => `${zone?.id} ${hostname}`;
const placeOf = (record: Remembered): string => `${record.zone?.id} ${identityKey(record)}`;

/** The slots of the `DnsRecord`s that may be at a name, in its zone. */
function declaredSlots({ hostname, zone }: Pick<Remembered, "hostname" | "zone">): Slot[] {
  return declaredAt(hostname).flatMap((other) => {
    const selector = containsUnknown(other.zone) ? {} : selectorOf(other.zone);
    const fits = (["id", "name", "private"] as const).every((key) => (selector[key] ?? zone?.[key]) === zone?.[key]);
    return fits ? { family: "", ...other.slot } : [];
  });
}

const isOnlyKept = ({ endpoints }: DerivedRecord): boolean => endpoints.every(({ isStandIn }) => isStandIn);

/** The records that only discovered objects ask for, and that the component has not published. */
function newcomersAmong(wanted: readonly DerivedRecord[], recalled: readonly Remembered[]): DerivedRecord[] {
  const isPublished = ({ published, namespace, heldBy }: Remembered): unknown =>
    (published ?? namespace) || heldBy === "own";
  const keys = new Set(recalled.filter(isPublished).map(identityKey));
  return wanted.filter(
    ({ endpoints, remembered }) =>
      endpoints.every(({ source }) => source.discovered) && !keys.has(identityKey(remembered)),
  );
}

/** Like a namespace, the stack holds a whole name: every set of it, and the `_x.` names below its addresses. */
function isOccupied(derived: DerivedRecord, at: (hostname: string) => Occupant[], settings: Settings): boolean {
  const { outcome } = derived;
  const slot = slotOf(derived.remembered);
  const isCname = !(outcome instanceof Promise) && outcome.draft?.sets[0]?.type === "CNAME";
  const isOpen = mayShare(derived, settings);
  const collides = (other: Occupant): boolean => {
    if (other.family !== slot.family) return isCname;
    return slotsMeet(other, slot) || !(isOpen || other.isComponent || settings.routing);
  };
  const above = isOpen ? [] : namesAbove(derived).flatMap(at);
  return at(derived.hostname).some(collides) || above.some(({ family, isComponent }) => family === "A" && !isComponent);
}

/** A child that publishes nothing. If the other resource goes, it inherits the record, and so leaves no gap. */
function held(derived: DerivedRecord): DerivedRecord {
  const outcome = { sources: [], secret: derived.secretName, warnings: [] };
  return {
    ...derived,
    outcome,
    after: [],
    remembered: { ...derived.remembered, namespace: undefined, published: false },
  };
}

export class Neighbourhood {
  /** The component's, once it has read them. */
  zones: readonly ResolvedZone[] = [];
  past?: Past;
  private listing?: Promise<FoundClaim[] | undefined>;
  private claimed?: Promise<Remembered[] | undefined>;
  private readonly isChild: (claim: Claim, child: string) => boolean;
  private published = new Map<string, Remembered[]>();
  private tell!: (wanted: readonly Remembered[]) => void;
  private readonly wanted = new Promise<readonly Remembered[]>((resolve) => (this.tell = resolve));

  constructor(private readonly parent: Parent<CommonArgs>) {
    this.isChild = childrensClaims(parent.component, parent.name);
    everyone().add(this);
  }

  private get others(): Neighbourhood[] {
    return [...everyone()].filter((other) => other !== this);
  }

  /** The stack's claims in the component's zones. They are listed once. */
  private allClaims(): Promise<FoundClaim[] | undefined> {
    return (this.listing ??= claimsIn(this.zones, this.parent.args.owner));
  }

  /** The records that some of the stack's claims stand for, each with its holder. */
  private recordsOf(claims: readonly FoundClaim[], holders = this.holders()): Remembered[] {
    const salts = [this, ...this.others].map(({ past }) => past?.salt);
    return claimedRecords(claims, holders, salts);
  }

  /** All that the stack has in the component's zones. Undefined if they cannot be read. */
  search(): Promise<Remembered[] | undefined> {
    return (this.claimed ??= this.allClaims().then(async (claims) => {
      const records = claims && this.recordsOf(claims);
      if (!claims || records?.every(({ heldBy }) => heldBy !== "nobody")) return records;
      // Their resources may be made in an `apply` that has yet to run.
      await untilQuiet(PATIENCE_MS);
      return this.recordsOf(claims);
    }));
  }

  /** What a watcher has published since the last run. Its own runs ask it, and the others look in the zones. */
  async unrecorded(): Promise<readonly Remembered[]> {
    const [watcher, isPreview] = [currentWatcher(), pulumi.runtime.isDryRun()];
    if (watcher) return askWatcher(watcher, "unrecorded", urnOf(this.parent.component));
    // A stack's first watcher may have been killed before any run, so only a preview goes by the memory.
    if (isPreview && !this.past?.memory?.watched) return [];
    const listing = this.allClaims();
    const claims = await (isPreview ? within(previewDeadlineMs(), () => listing, Error).catch(() => []) : listing);
    const unrecorded = (claims ?? []).filter(({ claim }) => isUnrecorded(claim));
    return this.recordsOf(unrecorded).filter(({ heldBy }) => heldBy === "own");
  }

  /**
   * Call it once, with all that the component has derived. Within one stack the last write wins, and two resources
   * that differ fail the run, so a discovered host that is new yields to the others.
   */
  async settle(
    all: readonly DerivedRecord[],
    standing: Standing,
  ): Promise<Record<"wanted" | "yielding", DerivedRecord[]>> {
    const { settings, recalled } = standing;
    const asked = all.filter((one) => !isOnlyKept(one));
    this.tell(asked.map(({ remembered }) => remembered));

    const newcomers = newcomersAmong(asked, recalled);
    const names = newcomers.flatMap((one) => [one.hostname, ...namesAbove(one)]);
    const claims = await (this.listing ?? claimsIn(this.zones, this.parent.args.owner, [...new Set(names)]));
    const claimed = await this.occupants(claims ?? [], standing);
    const occupantsOf = (name: Pick<Remembered, "hostname" | "zone">): Occupant[] => {
      const published = this.others.flatMap((other) => other.published.get(nameOf(name)) ?? []);
      const declared = [...declaredSlots(name), ...published.map((one) => ({ ...slotOf(one), isComponent: true }))];
      // Only a claim tells whether the other shares its record too.
      return [...(claimed.get(nameOf(name)) ?? []), ...(settings.shared ? [] : declared)];
    };
    const yielding = new Set(
      newcomers.filter((one) => isOccupied(one, (hostname) => occupantsOf({ zone: one.zone, hostname }), settings)),
    );
    const publishing = asked.filter((one) => !yielding.has(one)).map(({ remembered }) => remembered);
    this.published = groupBy(publishing, nameOf);

    // A host that this component only keeps passes to one that asks for it.
    const onlyKept = settings.shared ? [] : all.filter(isOnlyKept).map(({ remembered }) => remembered);
    const passed = new Set(await this.taken(onlyKept, []));
    const wanted = all.filter(({ remembered }) => !passed.has(remembered));
    return { wanted: wanted.map((one) => (yielding.has(one) ? held(one) : one)), yielding: [...yielding] };
  }

  /**
   * Those of the records that another resource wants.
   *
   * @param claimed What other components hold in the zones. It speaks for one that has not answered in time.
   */
  async taken(records: readonly Remembered[], claimed: readonly Remembered[]): Promise<Remembered[]> {
    if (records.length === 0) return [];
    const answers = this.others.map(({ wanted }) => within(PATIENCE_MS, () => wanted, Error).catch(() => claimed));
    const places = new Set((await Promise.all(answers)).flat().map(placeOf));
    const isDeclared = (record: Remembered): boolean =>
      declaredSlots(record).some((slot) => slotsMeet(slot, slotOf(record)));
    return records.filter((record) => places.has(placeOf(record)) || isDeclared(record));
  }

  /** The names in these zones that other resources have so far, each as `nameOf` gives it. */
  namesOfOthers(zones: readonly Zone[]): string[] {
    const names = declaredNames().flatMap((hostname) => zones.map((zone) => ({ hostname, zone })));
    const declared = names.filter((name) => declaredSlots(name).length > 0).map(nameOf);
    return [...declared, ...this.others.flatMap(({ published }) => [...published.keys()])];
  }

  /** Tells whose a claim of this stack is. */
  private holders(): (claim: Claim, child: string) => ClaimHolder {
    const [{ others }, records] = [this, new Set([...declaredUrns()].map(resourceHash))];
    return (claim, child) => {
      if (this.isChild(claim, child)) return "own";
      if (others.some((other) => other.isChild(claim, child))) return "component";
      return records.has(urnHashOf(claim)) ? "resource" : "nobody";
    };
  }

  /** By name, the claims that are neither the component's own nor about to be. */
  private async occupants(claims: readonly FoundClaim[], standing: Standing): Promise<Map<string, Occupant[]>> {
    const holders = this.holders();
    const rivals = claims
      .filter(({ claim }) => claim.sets.length > 0 && !(claim.shared && standing.settings.shared))
      .map((found) => ({ ...found, record: this.recordsOf([found], holders)[0] }));
    const ofComponents = rivals.flatMap(({ record }) => (record?.heldBy === "component" ? record : []));
    const stillWanted = new Set(await this.taken(ofComponents, ofComponents));
    const staying = rivals.filter(({ record }) => {
      if (record?.heldBy === "component") return stillWanted.has(record);
      return record?.heldBy !== "own" && !(record?.heldBy === "nobody" && standing.inherits);
    });
    const occupant = ({ claim, record }: (typeof rivals)[number]): Occupant => ({
      ...claim,
      isComponent: record?.heldBy === "component",
    });
    return new Map([...groupBy(staying, nameOf)].map(([name, all]) => [name, all.map(occupant)]));
  }
}
