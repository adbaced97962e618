// A host that several parents serve, such as the Gateways of a route.
import { addressType } from "../../dns/address";
import { containsUnknown, isKnown, type Written } from "../../dns/unknown";
import type { Targets } from "../read/endpoint";
import { statusTargets } from "./common";
import type { Reading } from "./descriptor";

/** Several parents' targets together, or one's: addresses beat hostnames. */
export function preferAddresses(targets: readonly Written[]): Targets {
  return statusTargets(targets.filter(isKnown).filter(addressType), targets);
}

/** The targets of the parents that have any; failing that, their faults. */
export function united(parents: readonly Targets[]): Targets {
  const via = parents.flatMap((parent) => parent.via ?? []);
  const serving = parents.filter((parent) => parent.targets.length > 0);
  const faults = (serving.length > 0 ? serving : parents).flatMap((parent) => parent.faults ?? []);
  const targets = serving.flatMap((parent) => parent.targets);
  if (parents.every((parent) => parent.wouldBe)) {
    return { targets, faults, via, wouldBe: parents.flatMap((parent) => parent.wouldBe ?? []) };
  }
  const all = [...targets, ...serving.flatMap((parent) => parent.outranked ?? [])];
  const isMerged = (serving.length > 1 || all.length > targets.length) && !containsUnknown(targets);
  return { faults, via, ...(isMerged ? preferAddresses(all) : { targets }) };
}

const WAITING = {
  reason:
    "That Gateway has no address for it yet. Once it has, the watcher or the next `pulumi up --refresh` publishes it.",
};

/** As `united`, with a warning for each parent that would add to the targets of the others, and does not. */
export function hostServedBy(parents: readonly Targets[], { warn }: Reading): Targets {
  const all = united(parents);
  if (all.targets.length === 0 || containsUnknown(all.targets)) return all;
  for (const { targets, wouldBe, faults } of parents) {
    if (targets.length > 0 || wouldBe?.every((target) => all.targets.includes(target))) continue;
    const problem = faults?.[0] ?? WAITING;
    // No hostname is named, as it may come from a secret of the parent's.
    warn({ ...problem, kind: "pending", reason: `It goes without one parent's targets. ${problem.reason}` });
  }
  return all;
}
