// Several sources for one record.
import { unlessInvalid } from "../dns/errors";
import { parseTarget } from "../dns/targets";
import { containsUnknown, UNKNOWN } from "../dns/unknown";
import { parseValue, valueSet } from "../dns/values";
import type { Content, Wish } from "./wish";

export interface Contest {
  /** Stated names beat implied ones, so only one of the two sorts is in the running. */
  readonly contenders: readonly Wish[];
  /** What the contenders want, if they agree. */
  readonly content?: Content;
  /** The others, where they want something else. */
  readonly beaten: readonly Wish[];
}

function targetsKey({ type, content }: Wish): string {
  const canonical = (text: string): string =>
    unlessInvalid(() => (type === undefined ? parseTarget(text.trim()) : parseValue(type, text))) ?? text;
  return JSON.stringify(valueSet(content.targets.map(canonical)));
}

/** All but the TTL, of which the lowest is taken. */
function optionsKey({ content: { options } }: Wish): string {
  const { routing, ipv6 = true, preferCname = false, aliasZoneId, aliasOnlyIpv6 = false } = options;
  const { evaluateTargetHealth = true } = options;
  return JSON.stringify([routing, ipv6, preferCname, aliasZoneId, aliasOnlyIpv6, evaluateTargetHealth]);
}

function allAlike(wishes: readonly Wish[], key: (wish: Wish) => string): boolean {
  return wishes.length < 2 || new Set(wishes.map(key)).size === 1;
}

function isUnknown({ content }: Wish): boolean {
  return containsUnknown([content.targets, content.options.routing]);
}

function agreedTargets(wishes: readonly Wish[]): readonly string[] | undefined {
  if (wishes.some(isUnknown)) return [UNKNOWN];
  // An A and an AAAA record of the CRDs are two halves of one answer.
  const halves = wishes.every(({ content }) => content.family !== undefined)
    ? ["A", "AAAA"].map((family) => wishes.filter(({ content }) => content.family === family))
    : [wishes];
  if (!allAlike(wishes, optionsKey) || !halves.every((half) => allAlike(half, targetsKey))) return undefined;
  return halves.flatMap(([first]) => first?.content.targets ?? []);
}

function agreedContent(wishes: readonly Wish[]): Content | undefined {
  const content = wishes[0]?.content;
  if (content === undefined || wishes.length === 1) return content;
  const targets = agreedTargets(wishes);
  const ttls = wishes.flatMap((wish) => wish.content.options.ttl ?? []);
  const ttl = containsUnknown(ttls) ? UNKNOWN : ttls.sort((a, b) => Number(a) - Number(b))[0];
  return targets && { ...content, targets, options: { ...content.options, ttl } };
}

function beatenBy(stated: readonly Wish[], implied: readonly Wish[]): Wish[] {
  if (implied.length === 0 || stated.some(isUnknown)) return [];
  const winning = new Set(stated.map(targetsKey));
  return implied.filter((wish) => !isUnknown(wish) && !winning.has(targetsKey(wish)));
}

export function contest(wishes: readonly Wish[]): Contest {
  const stated = wishes.filter((wish) => wish.stated);
  const implied = wishes.filter((wish) => !wish.stated);
  if (stated.length === 0) return { contenders: implied, content: agreedContent(implied), beaten: [] };
  return { contenders: stated, content: agreedContent(stated), beaten: beatenBy(stated, implied) };
}
