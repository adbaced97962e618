// The flags of one external-dns. They remember which of them were read, so that the rest can be reported.
import { isDeepStrictEqual } from "node:util";
import { UserError } from "../../../base/errors";
import { hasPlaceholder, hasPlaceholderMark } from "../../../base/template";

/** Stands for a value that lies outside the file, such as in a ConfigMap. */
export const ELSEWHERE = Symbol("elsewhere");

/** A switch has the value "true" or "false". */
export type FlagValues = Map<string, (string | typeof ELSEWHERE)[]>;

/** An action that external-dns cannot run: one of Helm's, or one with no field of the object in it. */
const FOREIGN_ACTION = /\{\{-?\s*(\$?\.(Values|Release|Chart)\b|(?!end\b|else\b)\w[\w.]*\s*(\||-?\}\})|include\b)/;

function isPlaceholder(flag: string, value: string): boolean {
  if (flag.startsWith("regex-")) return hasPlaceholderMark(value) || value.includes("{{");
  if (flag !== "fqdn-template") return hasPlaceholder(value);
  return FOREIGN_ACTION.test(value) || hasPlaceholder(value.replace(/(?<!\$)\{\{[^{}]*\}\}/g, ""));
}

export const fromOutside = (what: string): UserError =>
  new UserError(`The value of ${what} comes from outside the file. Write it in, in a copy of the file.`);

export function addFlag(flags: FlagValues, written: string, value: string | typeof ELSEWHERE = "true"): void {
  const name = written.replace(/^no-/, "");
  const values = flags.get(name) ?? [];
  values.push(name === written ? value : "false");
  flags.set(name, values);
}

export class Instance {
  /** What the program does not do as this instance did. None repeats a value that could be a credential. */
  readonly notes: string[] = [];
  private readonly unread: Set<string>;

  constructor(
    readonly name: string,
    private readonly flags: FlagValues,
    /** The N of its version 0.N, where the file tells it. */
    readonly minorVersion?: number,
  ) {
    this.unread = new Set(flags.keys());
  }

  /** An empty value counts as none, as it does for external-dns. */
  all(flag: string): string[] {
    this.unread.delete(flag);
    const values = (this.flags.get(flag) ?? []).map((value) => {
      if (value !== ELSEWHERE && !isPlaceholder(flag, value)) return value;
      throw fromOutside(`--${flag}`);
    });
    return [...new Set(values)].filter((value) => value !== "");
  }

  one(flag: string): string | undefined {
    return this.all(flag).at(-1);
  }

  on(flag: string): boolean {
    const value = this.one(flag) ?? "false";
    if (/^(1|t|true|0|f|false)$/i.test(value)) return /^[1t]/i.test(value);
    throw new UserError(`--${flag} must be true or false.`);
  }

  /** Whether it has a behaviour that came with version 0.N. Where the file does not tell, that is named as a guess. */
  isAtLeast(minor: number, behaviour: string): boolean {
    if (this.minorVersion !== undefined) return this.minorVersion >= minor;
    this.notes.push(`It is a guess that this is 0.${minor} or later, where ${behaviour}. Give the image's tag.`);
    return true;
  }

  hasFlagsOf(other: Instance): boolean {
    return isDeepStrictEqual(this.flags, other.flags);
  }

  /** `advice` says what happens instead, or what to do. */
  notCarried(flag: string, advice: string): void {
    this.notes.push(`--${flag} is not carried over. ${advice}`);
  }

  /** The flags that nothing has read, less those that are empty or have the value that `defaultOf` gives. */
  leftOver(defaultOf: (flag: string) => string): string[] {
    return [...this.unread].filter((flag) =>
      this.flags.get(flag)?.some((value) => value !== "" && value !== defaultOf(flag)),
    );
  }
}
