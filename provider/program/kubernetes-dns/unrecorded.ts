import * as pulumi from "@pulumi/pulumi";
import { previewDeadlineMs, within } from "../../base/deadlines";
import { claimedRecords, type FoundClaim } from "../../kubernetes/guard/recall";
import type { Remembered } from "../../kubernetes/guard/remembered";
import { askWatcher, currentWatcher } from "../../watch/channel";
import { isUnrecorded } from "../../watch/unrecorded";
import { childrensClaims } from "../component/claimed";
import type { Past } from "../component/memory";
import { urnOf } from "../sdk/internals";

/** What a watcher has published since the last run. Its own runs ask it, and the others look in the zones. */
export async function unrecordedOf(
  component: pulumi.Resource,
  name: string,
  { memory, salt }: Past,
  allClaims: () => Promise<readonly FoundClaim[] | undefined>,
): Promise<readonly Remembered[]> {
  const watcher = currentWatcher();
  if (watcher) return askWatcher(watcher, "unrecorded", urnOf(component));
  // A stack's first watcher may have been killed before any run, so only a preview goes by the memory.
  if (pulumi.runtime.isDryRun() && !memory?.watched) return [];
  const claims = await (pulumi.runtime.isDryRun()
    ? within(previewDeadlineMs(), allClaims, Error).catch(() => undefined)
    : allClaims());
  const isChild = childrensClaims(component, name);
  const unrecorded = (claims ?? []).filter(({ claim }) => isUnrecorded(claim));
  const records = claimedRecords(unrecorded, (claim, child) => (isChild(claim, child) ? "own" : "nobody"), [salt]);
  return records.filter(({ heldBy }) => heldBy === "own");
}
