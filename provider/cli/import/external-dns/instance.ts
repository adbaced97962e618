// The flags of one external-dns. They remember which of them were read, so that the rest can be reported.
import { UserError } from "../../../base/errors";

/** Stands for a value that lies outside the file, such as in a ConfigMap. */
export const ELSEWHERE = Symbol("elsewhere");

/** A switch has the value "true" or "false". */
export type FlagValues = Map<string, (string | typeof ELSEWHERE)[]>;

/** What Kubernetes, Flux, Terraform or Helm would have replaced. */
const PLACEHOLDER = /\$\(\w+\)|\$\{[\w.]+[^}]{0,100}\}|\{\{-?\s*(\$?\.(Values|Release)\b|include\b)/;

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
  ) {
    this.unread = new Set(flags.keys());
  }

  /** An empty value counts as none, as it does for external-dns. */
  all(flag: string): string[] {
    this.unread.delete(flag);
    const values = (this.flags.get(flag) ?? []).map((value) => {
      if (value !== ELSEWHERE && !PLACEHOLDER.test(value)) return value;
      throw new UserError(`The value of --${flag} comes from outside the file. Write it in, in a copy of the file.`);
    });
    return [...new Set(values)].filter((value) => value !== "");
  }

  one(flag: string): string | undefined {
    return this.all(flag).at(-1);
  }

  on(flag: string, byDefault = false): boolean {
    const value = this.one(flag);
    return value === undefined ? byDefault : /^(1|t|true)$/i.test(value);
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
