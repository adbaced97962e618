// A preview does not show everything: some values are unknown, and some secret. A placeholder stands for each in a
// record set, so that the planners can work on it. None is the engine's own, so the provider takes it for a value.
import { describeData, type RecordSet } from "../dns/record-set";

/** How Pulumi prints a secret. */
export const HIDDEN = "[secret]";

export const SECRET = "9f0b6c1e-secret";
export const LATER = "9f0b6c1e-later";
export const OTHERS = "9f0b6c1e-others";
export const UNLISTED = "9f0b6c1e-unlisted";
/** Targets that are not shown may be addresses or a hostname. To the planners they are an A set. */
export const asTargets = (value: string): string => ([SECRET, LATER].includes(value) ? `${value}targets` : value);
const [SECRET_TARGETS, LATER_TARGETS] = [asTargets(SECRET), asTargets(LATER)];
/** A TTL has to stay a number. These are no other field's, and outlast taking the lowest of several. */
export const [SECRET_TTL, LATER_TTL] = [-1001, -1002];

const LABELS = new Map<unknown, string>([
  ...[SECRET, SECRET_TARGETS, SECRET_TTL].map((placeholder) => [placeholder, HIDDEN] as const),
  ...[LATER, LATER_TARGETS, LATER_TTL].map((placeholder) => [placeholder, "(known after apply)"] as const),
  [OTHERS, "(other values)"],
  [UNLISTED, "(what is there now)"],
]);

function labelsIn(value: unknown): string[] {
  if (typeof value === "object" && value !== null) return Object.values(value).flatMap(labelsIn);
  return [LABELS.get(value) ?? []].flat();
}

export const hasPlaceholder = (value: unknown): boolean => labelsIn(value).length > 0;
export const hasSecret = (value: unknown): boolean => labelsIn(value).includes(HIDDEN);

export const hasVagueType = ({ type, values = [""] }: RecordSet): boolean =>
  type === "A" && values.every((value) => [SECRET_TARGETS, LATER_TARGETS, UNLISTED].includes(value));

export const shownType = (set: RecordSet): string => (hasVagueType(set) ? "A/AAAA/CNAME" : set.type);

export function labelled(text: string): string {
  return text.replace(/("?)(9f0b6c1e-[a-z]+)\1/g, (found, _, placeholder) => LABELS.get(placeholder) ?? found);
}

/** The set for a reader, with a label wherever a placeholder stood, in place of a TTL too. */
export function labelledSet(set: RecordSet): RecordSet {
  const text = JSON.stringify({ ...set, type: shownType(set) }, (_, value: unknown) => LABELS.get(value) ?? value);
  return JSON.parse(text) as RecordSet;
}

/** Like `describeData`, with labels. Of a set that is not listed, the TTL is not known either. */
export function describeLabelled(set: RecordSet): string {
  if (set.values?.[0] === UNLISTED) return labelled(UNLISTED);
  return labelled(describeData({ ...set, ttl: labelledSet(set).ttl }));
}
