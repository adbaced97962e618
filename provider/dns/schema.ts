// The building blocks of the argument schemas, with messages that say what to write.
import { z } from "zod";
import { defined } from "../base/defined";
import { quoted, reasonOf, UserError } from "../base/errors";

/** A string, put through a parser that throws `UserError`. */
export function parsedString<T>(parse: (text: string) => T): z.ZodType<T> {
  return z.string("It must be a string.").transform((text, context) => {
    try {
      return parse(text);
    } catch (error) {
      context.addIssue(reasonOf(error));
      return z.NEVER;
    }
  });
}

export function matching(pattern: RegExp, what: string, normalize = (text: string): string => text): z.ZodType<string> {
  return parsedString((text) => {
    if (!pattern.test(normalize(text))) throw new UserError(`${quoted(text)} is not ${what}.`);
    return normalize(text);
  });
}

/** One of a few upper-case words, written in any case. */
export function oneOf<T extends string>(words: readonly T[]): z.ZodType<T> {
  return parsedString((text) => {
    const word = words.find((candidate) => candidate === text.toUpperCase());
    if (word === undefined) throw new UserError(`${quoted(text)} is not one of ${words.join(", ")}.`);
    return word;
  });
}

export function wholeNumber(min: number, max: number): z.ZodType<number> {
  const message = `It must be a whole number from ${min} to ${max}.`;
  return z.number(message).refine((value) => Number.isInteger(value) && value >= min && value <= max, message);
}

export const flag = z.boolean("It must be true or false.");
export const nonEmptyText = z.string("It must be a string.").min(1, "It must not be empty.");

/** An object that refuses keys it does not know, and drops those that are undefined. */
export function fields<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const known = Object.keys(shape).join(", ");
  return z
    .strictObject(shape, {
      error: (issue) =>
        issue.code === "unrecognized_keys"
          ? `${issue.keys.map(quoted).join(", ")} is not known here. Use: ${known}.`
          : `It must be an object with: ${known}.`,
    })
    .overwrite(defined);
}

/** A union whose branch follows from the value, so that a fault is reported for that branch alone. */
export function chosen<T>(choose: (value: unknown) => z.ZodType<T>): z.ZodType<T> {
  return z.unknown().transform((value, context) => {
    const result = choose(value).safeParse(value);
    if (result.success) return result.data;
    context.issues.push(...(result.error.issues as z.core.$ZodRawIssue[]));
    return z.NEVER;
  });
}
