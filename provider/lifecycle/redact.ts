// Keeps secret inputs out of messages. The engine hides only secrets from configuration, and only as they were written.
import { domainToUnicode } from "node:url";
import { printable, unlessInvalid } from "../base/errors";
import { canonicalAddress } from "../dns/address";
import { parseName, unescapeName } from "../dns/name";
import { isRecordType } from "../dns/record-type";
import { describeTxt, joinedTxt, wireTxt, withoutTerraformCuts } from "../dns/txt";
import { parseValue } from "../dns/values";
import type { HiddenInputs } from "./inputs";

type Resource = Partial<HiddenInputs> & { readonly name?: unknown; readonly type?: unknown };

/** A message quotes what is live at a name, which may be another resource's secret, or one that is being replaced. */
const secretsByName = new Map<string, Set<string>>();

function stringsIn(value: unknown): string[] {
  if (typeof value === "string" || typeof value === "number") return [String(value)];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

const canonical = (name: string): string => unlessInvalid(() => parseName(name)) ?? name;

/** A wildcard's marker has the name without its `*`. */
function nameSpellings(word: string): string[] {
  const name = canonical(word).replace(/^\*\./, "");
  return [word, canonicalAddress(word), name, unescapeName(name), domainToUnicode(name)];
}

function spellingsOf(given: string, type: string): string[] {
  const text = withoutTerraformCuts(given);
  const words = text.split(/\s+/);
  const meanings = [
    given,
    joinedTxt(text),
    ...(isRecordType(type) ? [unlessInvalid(() => parseValue(type, text)) ?? text] : []),
    ...words.filter((word) => /[.:]/.test(word) || word === text).flatMap(nameSpellings),
    // A fault may quote a single word of a value, or a label of a name.
    ...[...words, ...text.split(".")].map((part) => `"${part}"`),
  ];
  return [
    ...meanings.flatMap((meaning) => [meaning, printable(meaning)]),
    describeTxt(text).slice(1, -1),
    JSON.stringify(text).slice(1, -1),
    ...wireTxt(text).slice(1, -1).split('" "'),
  ];
}

/** Makes a resource's secrets known to all later messages about its name. It gives all that are known there. */
export function noteSecrets(resource: Resource): ReadonlySet<string> {
  const name = canonical(String(resource.name));
  const known = secretsByName.get(name) ?? new Set();
  for (const key of resource.__context?.secrets ?? []) {
    const type = key === "values" ? String(resource.type).toUpperCase() : "";
    const texts = stringsIn((resource as Record<string, unknown>)[key]);
    for (const spelling of texts.flatMap((text) => spellingsOf(text, type))) known.add(spelling);
    secretsByName.set(name, known);
  }
  return known;
}

/** Digits are also part of other numbers, of addresses and of names, so a number counts only as a whole word. */
function patternOf(spelling: string): string {
  const escaped = spelling.replace(/[^\w\s]/g, "\\$&");
  return /^-?\d+(\.\d+)?$/.test(spelling) ? String.raw`(?<!\w[.:-]?)${escaped}(?![.:-]?\w)` : escaped;
}

/** A message about a resource, with the secrets at its name blanked out. */
export function redact(message: string, resource: Resource): string {
  const spellings = [...noteSecrets(resource)].filter((text) => text.length > 2 || /^\d+$/.test(text));
  if (spellings.length === 0 || message === "") return message;
  const longestFirst = spellings.sort((a, b) => b.length - a.length);
  const pattern = longestFirst.map(patternOf).join("|");
  return message.replace(new RegExp(pattern, "gi"), "[secret]");
}
