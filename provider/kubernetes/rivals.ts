// Several sources for one record.
import { unlessInvalid } from "../base/errors";
import { parseTarget } from "../dns/targets";
import { containsUnknown, UNKNOWN } from "../dns/unknown";
import { parseValue, valueSet } from "../dns/values";
import type { Content, Wish } from "./endpoint";

export interface Contest {
  /** Stated names beat implied ones, so only one of the two sorts is in the running. */
  readonly contenders: readonly Wish[];
  /** What the contenders want, if they agree. */
  readonly content?: Content;
  /** The others, where they want something else. */
  readonly beaten: readonly Wish[];
  /** Those with no targets that would change nothing if they had any. */
  readonly idle: readonly Wish[];
}

function keyOf({ type }: Wish, targets: readonly string[]): string {
  const canonical = (text: string): string =>
    unlessInvalid(() => (type === undefined ? parseTarget(text.trim()) : parseValue(type, text))) ?? text;
  return JSON.stringify(valueSet(targets.map(canonical)));
}

function targetsKey(wish: Wish): string {
  return keyOf(wish, wish.content.targets);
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
  return containsUnknown([content.targets, { ...content.options, ttl: undefined }]);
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
  const alias = wishes.some((wish) => wish.content.options.alias === true) || content.options.alias;
  return targets && { ...content, targets, options: { ...content.options, ttl, alias } };
}

function beatenBy(stated: readonly Wish[], implied: readonly Wish[]): Wish[] {
  if (implied.length === 0 || stated.some(isUnknown)) return [];
  const winning = new Set(stated.map(targetsKey));
  return implied.filter((wish) => !isUnknown(wish) && !winning.has(targetsKey(wish)));
}

function idleAmong(wishes: readonly Wish[]): Set<Wish> {
  const waiting = wishes.filter(({ content }) => content.wouldBe && !content.options.paused);
  if (waiting.length === 0) return new Set();
  const served = new Set(wishes.filter(({ content }) => content.targets.length > 0).map(targetsKey));
  return new Set(
    waiting.filter((wish) => {
      const { wouldBe = [] } = wish.content;
      return wouldBe.length === 0 ? served.size > 0 : served.has(keyOf(wish, wouldBe));
    }),
  );
}

export function contest(wishes: readonly Wish[]): Contest {
  const idle = idleAmong(wishes);
  const running = wishes.filter((wish) => !idle.has(wish));
  const stated = running.filter((wish) => wish.stated);
  const implied = running.filter((wish) => !wish.stated);
  const contenders = stated.length > 0 ? stated : implied;
  const beaten = stated.length > 0 ? beatenBy(stated, implied) : [];
  return { contenders, content: agreedContent(contenders), beaten, idle: [...idle] };
}
