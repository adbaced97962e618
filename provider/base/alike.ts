// One message for one cause, however many records it concerns.
import { groupBy } from "./group";

export interface Said {
  /** What the message is about, as the message spells it. Without one, it stands alone. */
  readonly subject?: string;
  readonly message: string;
}

/** Up to so many messages are easier to read each in full. */
export const FEW = 5;

const WORD = /"[^"]*"|`[^`]*`|\bTTL \d+|[\w*\\<>.:-]+/g;

/** A name, an address or a TTL. Quoted text, such as an owner, is none: it can change what to do. */
const isDetail = (word: string): boolean => !/^["`]/.test(word) && /^TTL |[.:][^.:]/.test(word);

/** Equal for messages that differ only in their subject and its data. */
export function causeOf({ subject, message }: Said): string {
  if (subject === undefined) return message;
  const words = message.replaceAll(subject, "<subject>").match(WORD) ?? [];
  return words.filter((word) => !isDetail(word)).join(" ");
}

/** The first of many with one cause, whose message goes on to name the others. Undefined if they are few. */
export function folded<T extends Said>([first, ...rest]: readonly T[], list: (others: T[]) => string): T | undefined {
  const named = rest.filter(({ subject }) => subject !== undefined && subject !== first?.subject);
  const others = [...new Map(named.map((one) => [one.subject, one])).values()];
  if (!first || others.length < FEW) return undefined;
  return {
    ...first,
    message: `${first.message} The same goes for ${others.length.toLocaleString("en-US")} more: ${list(others)}.`,
  };
}

/** Of many with one cause, the first by name stays. */
export function onePerCause<T extends Said>(all: readonly T[]): T[] {
  const inOrder = new Intl.Collator("en", { numeric: true }).compare;
  const replaced = new Map<T, T[]>();
  for (const alike of groupBy(all, causeOf).values()) {
    alike.sort((a, b) => inOrder(a.subject ?? "", b.subject ?? ""));
    const first = folded(alike, (others) => others.map(({ subject }) => subject).join(", "));
    if (first) alike.forEach((one, index) => replaced.set(one, index === 0 ? [first] : []));
  }
  return all.flatMap((one) => replaced.get(one) ?? one);
}

/** The further subjects that such a message names. */
export function othersIn(message: string): string[] {
  return / The same goes for [\d,]+ more: ((?:[^\s,]+, )*[^\s,]+)\.$/.exec(message)?.[1]?.split(", ") ?? [];
}
