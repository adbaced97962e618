// Whether a component takes a run, and how soon.
import type { Child } from "./child";
import type { Outlook } from "./outlook";

/** A run that only records can wait. One that changes the zone cannot. */
export type Need = "nothing" | "record" | "run";

export interface Standing {
  /** What the last run that succeeded has recorded, and what one would now. */
  readonly recorded: Outlook;
  readonly latest: Outlook;
  readonly children: ReadonlyMap<string, Child>;
  /** Whether changes go ahead of a run at all. */
  readonly mayWrite: boolean;
}

/** It compares the watcher's derivations with each other, so where a run decides otherwise, that takes only one run. */
export function needOf({ recorded, latest, children, mayWrite }: Standing): Need {
  const all = [...children.values()];
  const changed = [...latest.wishes].flatMap(([name, { signature }]) =>
    signature === recorded.wishes.get(name)?.signature ? [] : name,
  );
  const hasLost = [...latest.absent].some((name) => !recorded.absent.has(name));
  if (hasLost || all.some(({ demands }) => demands) || changed.some((name) => children.get(name)?.hurries))
    return "run";
  if (changed.length > 0 || latest.rest !== recorded.rest) return mayWrite ? "record" : "run";
  // A deployment may have recorded an address that has come and gone.
  return all.some(({ isNewer, unrecorded, isCreated }) => isNewer || (unrecorded && !isCreated)) ? "record" : "nothing";
}
