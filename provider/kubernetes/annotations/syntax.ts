// The values of annotations, as people type them.
import { durationSeconds } from "../../base/duration";
import { UserError } from "../../base/errors";
import { MAX_TTL } from "../../dns/declaration";

const DOTTED_WORD = /^[^.]+(\.[^.]+)+\.?$|:/;

/** Items are set apart by commas or line breaks; by spaces only where each side is a whole name or address. */
export function parseList(text: string): string[] {
  return text
    .split(/[,\r\n]/)
    .map((item) => item.trim())
    .filter((item) => item !== "")
    .flatMap((item) => {
      const words = item.split(/\s+/);
      return words.every((word) => DOTTED_WORD.test(word)) ? words : [item];
    });
}

/** A parser for one of a few lower-case words, written in any case. */
export function wordOf<T extends string>(...words: T[]): (text: string) => T {
  return (text) => {
    const word = words.find((candidate) => candidate === text.toLowerCase());
    if (word === undefined) throw new UserError(`Write one of: ${words.join(", ")}.`);
    return word;
  };
}

export function parseFlag(text: string): boolean {
  return wordOf("true", "false")(text) === "true";
}

export function parseInteger(text: string): number {
  if (!/^[+-]?\d+$/.test(text)) throw new UserError("Write a whole number.");
  return Number(text);
}

/** Seconds, or a Go duration, rounded down to seconds. */
export function parseTtl(text: string): number {
  const seconds = /^\d+$/.test(text) ? Number(text) : durationSeconds(text);
  if (seconds <= MAX_TTL) return seconds;
  throw new UserError(`Write seconds from 0 to ${MAX_TTL}, or a duration such as "1m30s".`);
}
