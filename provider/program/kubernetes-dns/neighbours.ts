// The program's other resources, as far as they publish a component's hosts. A host that one of them takes is no
// deletion, and one that it has already is not for a discovered object to take.
import type * as pulumi from "@pulumi/pulumi";
import { within } from "../../base/deadlines";
import { familyOf } from "../../dns/record-type";
import { containsUnknown } from "../../dns/unknown";
import { selectorOf } from "../../dns/zone";
import { absent, type Remembered } from "../../kubernetes/guard/deletions";
import type { Wanted } from "../../kubernetes/guard/guard";
import { keyOf, type Holder, type Recalled } from "../../kubernetes/guard/recall";
import { resourceHash } from "../../lifecycle/inputs";
import type { Identity } from "../../lifecycle/program";
import { slotsMeet, urnHashOf, type Claim, type Slot } from "../../ownership/claim";
import { childrensClaims } from "../component/claimed";
import { declaredAt, declaredUrns } from "../record/declared";
import { perRun } from "../sdk/internals";

/** Another component may be waiting for this one, through its `dependsOn`. */
const PATIENCE_MS = 5000;

const everyone = perRun(() => new Set<Neighbourhood>());

const slotOf = ({ type = "A", setIdentifier }: Remembered): Slot => ({ family: familyOf(type), setIdentifier });
const placeOf = (record: Remembered): string => `${record.zone?.id} ${keyOf(record)}`;

/** The `DnsRecord`s that may be at a record's name, in its zone. */
function recordsAt({ hostname, zone }: Remembered): Identity[] {
  return declaredAt(hostname).filter((other) => {
    const selector = containsUnknown(other.zone) ? {} : selectorOf(other.zone);
    return (["id", "name", "private"] as const).every((key) => (selector[key] ?? zone?.[key]) === zone?.[key]);
  });
}

function isDeclared(record: Remembered): boolean {
  return recordsAt(record).some(({ slot }) => slotsMeet({ family: "", ...slot }, slotOf(record)));
}

/** The records that only discovered objects ask for, and that the component has not published. */
function newcomersAmong(wanted: readonly Wanted[], recalled: readonly Recalled[]): Wanted[] {
  const isPublished = ({ published, namespace, heldBy }: Recalled): unknown =>
    (published ?? namespace) || heldBy === "own";
  const keys = new Set(recalled.filter(isPublished).map(keyOf));
  return wanted.filter(
    ({ derived, remembered }) =>
      derived.endpoints.every(({ source }) => source.discovered) && !keys.has(keyOf(remembered)),
  );
}

export class Neighbourhood {
  private readonly isChild: (claim: Claim, child: string) => boolean;
  private remembered = new Set<string>();
  private published = new Set<string>();
  private tell!: (wanted: readonly Remembered[]) => void;
  private readonly wanted = new Promise<readonly Remembered[]>((resolve) => (this.tell = resolve));

  constructor(component: pulumi.Resource, name: string) {
    this.isChild = childrensClaims(component, name);
    everyone().add(this);
  }

  private get others(): Neighbourhood[] {
    return [...everyone()].filter((other) => other !== this);
  }

  remember(records: readonly Remembered[] = []): void {
    this.remembered = new Set(records.map(placeOf));
  }

  /** Tells whose a claim of this stack is. */
  holders(): (claim: Claim, child: string) => Holder {
    const [{ others }, records] = [this, new Set([...declaredUrns()].map(resourceHash))];
    return (claim, child) => {
      if (this.isChild(claim, child)) return "own";
      if (others.some((other) => other.isChild(claim, child))) return "component";
      return records.has(urnHashOf(claim)) ? "resource" : "nobody";
    };
  }

  /**
   * Call it once, with all that the component has derived. Within one stack the last write wins, and two resources
   * that differ fail the run, so a discovered host that is new yields to the others.
   *
   * @param recalled Left out where the component shares its records, and so is nobody's rival.
   */
  async settle(
    all: readonly Wanted[],
    recalled?: readonly Recalled[],
  ): Promise<Record<"wanted" | "yielding", Wanted[]>> {
    const asked = all.filter(({ derived }) => !derived.endpoints.every(({ isStandIn }) => isStandIn));
    this.tell(asked.map(({ remembered }) => remembered));
    if (!recalled) return { wanted: [...all], yielding: [] };
    const yielding = await this.yielding(newcomersAmong(asked, recalled));
    const onlyKept = absent(
      all.map(({ remembered }) => remembered),
      await this.wanted,
    );
    const passed = onlyKept.length > 0 ? await this.taken(onlyKept, []) : [];
    const dropped = new Set([...passed, ...yielding.map(({ remembered }) => remembered)]);
    return { wanted: all.filter(({ remembered }) => !dropped.has(remembered)), yielding };
  }

  private async yielding(newcomers: readonly Wanted[]): Promise<Wanted[]> {
    const places = newcomers.map(({ remembered }) => placeOf(remembered));
    const holders = this.others.filter((other) => places.some((place) => other.remembered.has(place)));
    const kept = await Promise.all(
      holders.map(async (other) => (await other.wanted).map(placeOf).filter((place) => other.remembered.has(place))),
    );
    const wanted = await this.wanted;
    const held = new Set([...kept.flat(), ...this.others.flatMap((other) => [...other.published])]);
    const yielding = newcomers.filter(({ remembered, derived: { outcome } }) => {
      const isCname = !(outcome instanceof Promise) && outcome.draft?.sets[0]?.type === "CNAME";
      return held.has(placeOf(remembered)) || isDeclared(remembered) || (isCname && recordsAt(remembered).length > 0);
    });
    this.published = new Set(wanted.map(placeOf));
    for (const { remembered } of yielding) this.published.delete(placeOf(remembered));
    return yielding;
  }

  /**
   * Those of the records that another resource wants.
   *
   * @param claimed What other components hold in the zones. It speaks for one that has not answered in time.
   */
  async taken(records: readonly Remembered[], claimed: readonly Remembered[]): Promise<Remembered[]> {
    const answers = this.others.map(({ wanted }) => within(PATIENCE_MS, () => wanted, Error).catch(() => claimed));
    const places = new Set((await Promise.all(answers)).flat().map(placeOf));
    return records.filter((record) => places.has(placeOf(record)) || isDeclared(record));
  }
}
