// A preview does not show everything: some values are unknown, and some secret. A placeholder stands for each in a
// record set, so that the planners can work on it. None is the engine's own, so the provider takes it for a value.
import { describeData, describeRouting, type RecordSet } from "../dns/record-set";
import { UNKNOWN } from "../dns/unknown";
import type { Slot } from "../ownership/claim";

/** How Pulumi prints a secret. */
export const HIDDEN = "[secret]";
export const OTHERS = "9f0b6c1e-others-4d7a-b3c8-52e1a7d90f46";
export const SECRET = "9f0b6c1e-secret-4d7a-b3c8-52e1a7d90f46";
const UNLISTED = "9f0b6c1e-unlisted-4d7a-b3c8-52e1a7d90f46";
const LABELS: Record<string, string> = {
  [UNKNOWN]: "(known after apply)",
  [SECRET]: HIDDEN,
  [OTHERS]: "(other values)",
  [UNLISTED]: "(what is there now)",
};
const ANY = `(${Object.keys(LABELS).join("|")})(?:-\\d+)?(?:-targets)?`;
const WHOLE = new RegExp(`^${ANY}$`);
const IN_TEXT = new RegExp(`("?)${ANY}\\1`, "g");

/** The type that is shown for a set whose targets are not. To the planners it is an A set. */
export const ANY_ADDRESS = "A/AAAA/CNAME";
/** For a set that may be an alias. It lowers no other set's TTL. */
export const NO_TTL = Infinity;

export function hasPlaceholder(value: unknown): boolean {
  if (typeof value === "object" && value !== null) return Object.values(value).some(hasPlaceholder);
  return typeof value === "number" ? value < -1000 || value === NO_TTL : typeof value === "string" && WHOLE.test(value);
}

export function isSecret(value: unknown): boolean {
  if (typeof value === "object" && value !== null) return Object.values(value).some(isSecret);
  return hasPlaceholder(value) && (typeof value === "number" ? value % 2 === 0 : String(value).startsWith(SECRET));
}

/** Placeholders that look alike may stand for different things, so each resource's get its `serial`. */
export const numbered = (placeholder: string, serial: number): string => `${placeholder}-${serial}`;

/** A TTL has to stay a number. One so far below zero is no other field's, and outlasts taking the lowest of several. */
export const ttlPlaceholder = (placeholder: string, serial: number): number =>
  -2000 - 2 * serial - Number(!isSecret(placeholder));

/** For addresses or a hostname. */
export const targetsPlaceholder = (placeholder: string): string => `${placeholder}-targets`;

/** A set in a slot, whose content the preview does not tell. */
export function unlistedSet({ family, setIdentifier }: Slot): RecordSet {
  const values = [family === "A" ? targetsPlaceholder(UNLISTED) : UNLISTED];
  return { type: family, ttl: NO_TTL, values, ...(setIdentifier !== undefined && { routing: { setIdentifier } }) };
}

export function shownType({ type, values = [] }: RecordSet): string {
  const vague = values.length > 0 && values.every((value) => value.endsWith("-targets") && hasPlaceholder(value));
  return vague ? ANY_ADDRESS : type;
}

export const labelled = (text: string): string => text.replace(IN_TEXT, (_, __, kind: string) => LABELS[kind] ?? "");

/** The set for a reader, with a label wherever a placeholder stood, in place of a TTL too. */
export function labelledSet(set: RecordSet): RecordSet {
  const label = (_: string, value: unknown): unknown => {
    if (typeof value === "object" || !hasPlaceholder(value)) return value;
    if (typeof value === "string") return labelled(value);
    return value === NO_TTL ? undefined : LABELS[isSecret(value) ? SECRET : UNKNOWN];
  };
  const { ttl, values, alias, routing } = set;
  return JSON.parse(JSON.stringify({ type: shownType(set), routing, ttl, values, alias }, label)) as RecordSet;
}

/** Like `describeData`, with labels. */
export function describeLabelled(set: RecordSet): string {
  const { ttl, values = [], routing } = labelledSet(set);
  if (ttl !== undefined || set.alias) return labelled(describeData({ ...set, ttl }));
  return values.join(", ") + (routing ? ` (${describeRouting(routing)})` : "");
}
