import { isDeepStrictEqual } from "node:util";
import { UserError } from "../base/errors";
import { containsUnknown } from "../dns/unknown";
import { selectorOf } from "../dns/zone";
import { isSameStack } from "../ownership/claim";
import { connectionOf, isPending, type Inputs } from "./inputs";
import { inputsOf, isCopied, type Outputs } from "./state";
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
  if (containsUnknown(news.zone) && typeof news.zone === "string") return [];
  const { id } = selectorOf(news.zone);
  if (id !== undefined) return containsUnknown(id) || id === olds.zoneId ? [] : ["zone"];
  if (containsUnknown([news.zone, news.aws]) || sameZoneArguments(olds, news)) return [];
  const zone = await hints.find(news);
  return zone && !(zone instanceof UserError) && zone.id !== olds.zoneId ? ["zone"] : [];
}

export async function diff(hints: ZoneHints, olds: Outputs, news: Inputs, stackId?: string): Promise<Difference> {
  const changed = !isDeepStrictEqual(inputsOf(olds), inputsOf(news));
  const changesHands = isCopied(olds, news) || !isSameStack(olds.__state.stackId, stackId);
  return {
    changes: changed || olds.drift !== undefined || olds.status === "blocked" || changesHands,
    replaces: changed ? await replacing(hints, olds, news) : [],
  };
}
