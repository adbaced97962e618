// Of one owner's claims the last written wins, which is what makes a rename safe. Two resources that are both
// declared would take turns overwriting each other, so they are caught here, where every resource of a run passes.
import { isDeepStrictEqual } from "node:util";
import { quoted, unlessInvalid, UserError } from "../base/errors";
import { sameSet, setsCollide } from "../dns/record-set";
import { setsOf, type Want } from "../ownership/claim";
import { clash } from "../ownership/conflicts";
import { wantIn, type Inputs } from "./inputs";
import { assumedZone, whereabouts, type ZoneHints } from "./zone-hints";

function areRivals(a: Want, b: Want): boolean {
  if (!clash(a, b)) return false;
  const pairs = setsOf(a).flatMap((x) =>
    setsOf(b)
      .filter((y) => setsCollide(x, y))
      .map((y) => sameSet(x, y)),
  );
  return a.shared !== b.shared || pairs.length === 0 || pairs.includes(false);
}

/** A resource's name, and the type of its parent if it has one. */
function describeResource({ __context: { urn } }: Inputs): string {
  const [, , type = "", ...name] = urn.split("::");
  const parent = type.split("$").at(-2);
  return quoted(name.join("::")) + (parent ? ` (in ${parent})` : "");
}

export class Rivals {
  private readonly byName = new Map<string, Map<string, Inputs>>();

  constructor(private readonly hints: ZoneHints) {}

  /** Notes a resource of this run, and gives the reason if it cannot stand beside an earlier one. */
  async admit(inputs: Inputs): Promise<string | undefined> {
    const others = this.byName.get(inputs.name) ?? new Map<string, Inputs>();
    this.byName.set(inputs.name, others.set(inputs.__context.urn, inputs));
    for (const other of [...others.values()]) {
      if (other === inputs || !(await this.compete(inputs, other))) continue;
      return (
        `The resources ${describeResource(other)} and ${describeResource(inputs)} want records at ${inputs.name} that cannot both exist. ` +
        "Remove one, make them identical, or let them share the name with `shared: true` or `routing`."
      );
    }
    return undefined;
  }

  private async compete(a: Inputs, b: Inputs): Promise<boolean> {
    const [first, second] = [await this.hints.find(a), await this.hints.find(b)];
    const found = first && second && !(first instanceof UserError) && !(second instanceof UserError);
    if (found ? first.id !== second.id : !isDeepStrictEqual(whereabouts(a), whereabouts(b))) return false;
    // Without the zone, any name may be its apex, where `preferCname` has no effect.
    const want = (inputs: Inputs): Want =>
      found ? wantIn(inputs, first) : wantIn({ ...inputs, preferCname: undefined }, assumedZone(inputs));
    return unlessInvalid(() => areRivals(want(a), want(b))) ?? false;
  }
}
