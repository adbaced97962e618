// Of one owner's claims the last written wins, which is what makes a rename safe. Two resources that are both
// declared would take turns overwriting each other, so they are caught here, where every resource of a run passes.
import { isDeepStrictEqual } from "node:util";
import { unlessInvalid } from "../base/errors";
import { sameSet, setsCollide } from "../dns/record-set";
import { setsOf, type Want } from "../ownership/claim";
import { clash } from "../ownership/conflicts";
import { describeResource, wantIn, type Inputs } from "./inputs";
import type { Entry } from "./program";
import { assumedZone, whereabouts, type ZoneHints } from "./zone-hints";

const FIX = "Remove one, make them identical, or let them share the name with `shared: true` or `routing`.";
const ROUTED_FIX =
  "Routed sets need one policy and different set identifiers, and all are CNAMEs or none. `preferCname: true` makes a CNAME of an AWS hostname.";

function areRivals(a: Want, b: Want): boolean {
  if (!clash(a, b)) return false;
  const pairs = setsOf(a).flatMap((x) => setsOf(b).flatMap((y) => (setsCollide(x, y) ? sameSet(x, y) : [])));
  return a.shared !== b.shared || pairs.length === 0 || pairs.includes(false);
}

async function compete(hints: ZoneHints, a: Inputs, b: Inputs): Promise<boolean> {
  const [first, second] = [await hints.find(a), await hints.find(b)];
  const found = first && second;
  if (found ? first.id !== second.id : !isDeepStrictEqual(whereabouts(a), whereabouts(b))) return false;
  // Without the zone, any name may be its apex, where `preferCname` has no effect.
  const want = (inputs: Inputs): Want =>
    found ? wantIn(inputs, first) : wantIn({ ...inputs, preferCname: undefined }, assumedZone(inputs));
  return unlessInvalid(() => areRivals(want(a), want(b))) ?? false;
}

/** The reason, if a resource cannot stand beside one of the others at its name. */
export async function rivalry(hints: ZoneHints, inputs: Inputs, others: readonly Entry[]): Promise<string | undefined> {
  const { urn } = inputs.__context;
  for (const other of others) {
    if (other.urn === urn || !other.inputs || !(await compete(hints, inputs, other.inputs))) continue;
    return (
      `The resources ${describeResource(other.urn)} and ${describeResource(urn)} want records at ${inputs.name} that cannot both exist. ` +
      (inputs.routing && other.inputs.routing ? ROUTED_FIX : FIX)
    );
  }
  return undefined;
}
