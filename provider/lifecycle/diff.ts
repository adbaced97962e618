import { isDeepStrictEqual } from "node:util";
import { setsCollide } from "../dns/record-set";
import { containsUnknown } from "../dns/unknown";
import { selectorOf } from "../dns/zone";
import { isSameStack, setsOf } from "../ownership/claim";
import { hasLostCheck } from "./health-checks";
import { connectionOf, isPending, requestOf, type Inputs } from "./inputs";
import { holdsInterimClaim } from "./interim";
import { findingFor } from "./read";
import { inputsOf, isCopied, type Outputs } from "./state";
import { hasAnonymousClaim } from "./stored";
import type { ZoneHints } from "./zone-hints";

export interface Difference {
  readonly changes: boolean;
  readonly replaces: string[];
}

/** Whether the inputs still ask for the zone in the same words, so that the one in state stands. */
export function sameZoneArguments(olds: Outputs, news: Inputs): boolean {
  return (
    !olds.__state.moving &&
    olds.name === news.name &&
    isDeepStrictEqual(olds.zone, news.zone) &&
    isDeepStrictEqual(connectionOf(olds), connectionOf(news))
  );
}

/** Only what is known to be different replaces: told "replace" for an unknown, the engine may delete the record first. */
async function replacing(hints: ZoneHints, olds: Outputs, news: Inputs): Promise<string[]> {
  if (!containsUnknown(news.name) && news.name !== olds.name) return ["name"];
  // With nothing to put in a new zone, the update leaves the record in the old one.
  if (isPending(news)) return [];
  const { id } = selectorOf(news.zone);
  if (id !== undefined) return containsUnknown(id) || id === olds.zoneId ? [] : ["zone"];
  if (containsUnknown([news.zone, news.aws]) || sameZoneArguments(olds, news)) return [];
  const zone = await hints.find(news);
  return zone && zone.id !== olds.zoneId ? ["zone"] : [];
}

/** Whether a resource has to be written again although its arguments are the same. */
async function isUnfinished(hints: ZoneHints, olds: Outputs): Promise<boolean> {
  const { status, __state: state } = olds;
  if (olds.drift !== undefined || status === "blocked") return true;
  if (state.checks && (await hints.ask(state.connection, "checks", (account) => hasLostCheck(account, olds))))
    return true;
  const { want, adopt, secret } = requestOf(olds, state.zone, state.token);
  if (secret && state.written && !state.sealed) return true;
  // Whatever made such a record may delete it, even later in the run that found it, and no marker stops that.
  const isExposed = !!adopt || status === "unmanaged";
  const view = isExposed || state.interim ? await hints.viewOf(olds) : undefined;
  if (!view) return false;
  if (state.interim && holdsInterimClaim(view, state.token)) return true;
  return isExposed && setsOf(want).some((set) => !view.sets.some((there) => setsCollide(set, there)));
}

/** Nobody has asked for this update, so it waits where it would also undo somebody's edit. */
async function needsStackId(hints: ZoneHints, olds: Outputs, stackId?: string): Promise<boolean> {
  if (!stackId || !hasAnonymousClaim(olds)) return false;
  const view = await hints.viewOf(olds);
  return view !== undefined && findingFor(olds, view).kind === "same";
}

export async function diff(hints: ZoneHints, olds: Outputs, news: Inputs, stackId?: string): Promise<Difference> {
  const changed = !isDeepStrictEqual(inputsOf(olds), inputsOf(news));
  const changesHands = isCopied(olds, news) || !isSameStack(olds.__state.stackId, stackId);
  return {
    changes: changed || changesHands || (await isUnfinished(hints, olds)) || (await needsStackId(hints, olds, stackId)),
    replaces: changed ? await replacing(hints, olds, news) : [],
  };
}
