// The flags of one external-dns, from its container. Those that nothing has read are left over, to be reported.
import { UserError } from "../../../base/errors";
import { hasPlaceholder, hasPlaceholderMark } from "../../../base/template";
import { parsedString } from "../../../dns/schema";
import { at, listAt, textAt } from "../../../kubernetes/objects/manifest";
import { parseFlag } from "../../flags";

/** Stands for a value that lies outside the file, such as in a ConfigMap. */
const ELSEWHERE = Symbol("elsewhere");
type Value = string | typeof ELSEWHERE;

const PREFIX = "EXTERNAL_DNS_";
const FLAG = /^--(no-)?([a-z0-9][a-z0-9-]*)(?:=(.*))?$/s;
/** No flag's value is longer, so a variable that doubles at each step cannot fill the memory. */
const MAX_VALUE_LENGTH = 4096;
/** An action that external-dns cannot run: one of Helm's, or one with no field of the object in it. */
const FOREIGN_ACTION = /\{\{-?\s*(\$?\.(Values|Release|Chart)\b|(?!end\b|else\b)\w[\w.]*\s*(\||-?\}\})|include\b)/;

export const fromOutside = (what: string): UserError =>
  new UserError(`The value of ${what} comes from outside the file. Write it in, in a copy of the file.`);

function isPlaceholder(flag: string, value: string): boolean {
  if (flag.startsWith("regex-")) return hasPlaceholderMark(value) || value.includes("{{");
  if (flag !== "fqdn-template") return hasPlaceholder(value);
  return FOREIGN_ACTION.test(value) || hasPlaceholder(value.replace(/(?<!\$)\{\{[^{}]*\}\}/g, ""));
}

export class Instance {
  /** What the program does not do as this instance did. None repeats a value that could be a credential. */
  readonly notes: string[] = [];
  /** A switch has the value "true" or "false". */
  readonly flags = new Map<string, Value[]>();
  readonly read = new Set<string>();
  /** The N of its version 0.N, where the file tells it. */
  readonly minorVersion?: number;
  private readonly variables = new Map<string, Value>();

  /** `ofChart` are the arguments that a chart puts before the container's own. */
  constructor(
    readonly name: string,
    container: unknown,
    namespace: string | undefined,
    ofChart: readonly string[] = [],
  ) {
    for (const variable of listAt(container, "env")) this.addVariable(variable, namespace);
    this.addArguments(ofChart);
    this.addArguments([...listAt(container, "command").slice(1), ...listAt(container, "args")]);
    for (const [variable, value] of this.variables) {
      const flag = variable.slice(PREFIX.length).toLowerCase().replaceAll("_", "-");
      if (!variable.startsWith(PREFIX) || this.flags.has(flag)) continue;
      this.flags.set(flag, value === ELSEWHERE ? [value] : value.trimEnd().split(/\r?\n/));
    }
    const minor = /:v?0\.(\d+)\./.exec(textAt(container, "image") ?? "")?.[1];
    if (minor) this.minorVersion = Number(minor);
    if (listAt(container, "envFrom").length > 0) {
      this.notes.push(`It takes variables from outside the file. Any ${PREFIX}* among them is not carried over.`);
    }
  }

  /** An empty value counts as none, as it does for external-dns. */
  all(flag: string): string[] {
    this.read.add(flag);
    const values = (this.flags.get(flag) ?? []).map((value) => {
      if (value !== ELSEWHERE && !isPlaceholder(flag, value)) return value;
      throw fromOutside(`--${flag}`);
    });
    return [...new Set(values)].filter((value) => value !== "");
  }

  parsed<T>(flag: string, parse: (text: string) => T): T[] {
    return this.all(flag).map((value) => parseFlag(`--${flag}`, parsedString(parse), value));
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

  /** `advice` says what happens instead, or what to do. */
  notCarried(flag: string, advice: string): void {
    this.notes.push(`--${flag} is not carried over. ${advice}`);
  }

  /** As Kubernetes does, it leaves `$(NAME)` as it is where the variable is not known. */
  private expand(text = ""): string {
    let room = MAX_VALUE_LENGTH;
    return text.replace(/\$\$|\$\((\w+)\)/g, (written, name: string | undefined) => {
      const value = name === undefined ? "$" : this.variables.get(name);
      return typeof value === "string" && (room -= value.length) >= 0 ? value : written;
    });
  }

  private addVariable(variable: unknown, namespace: string | undefined): void {
    const name = textAt(variable, "name");
    if (name === undefined || hasPlaceholder(name)) throw fromOutside("a variable's `name`");
    const from = at(variable, "valueFrom");
    const outside = (textAt(from, "fieldRef", "fieldPath") === "metadata.namespace" && namespace) || ELSEWHERE;
    this.variables.set(name, from ? outside : this.expand(textAt(variable, "value")));
  }

  /** A word that is no flag is the value of the flag before it: external-dns takes no other arguments. */
  private addArguments(written: readonly unknown[]): void {
    const words = written.map((word) => this.expand(textAt(word)));
    for (let index = 0; index < words.length; index++) {
      const [word = "", next = "--"] = [words[index], words[index + 1]];
      const [, negation, flag, attached] = FLAG.exec(word) ?? [];
      if (flag === undefined) {
        if (hasPlaceholder(word)) throw fromOutside(`argument ${index + 1}`);
        throw new UserError(
          `Argument ${index + 1} of external-dns is not a flag. List each as --flag or --flag=value.`,
        );
      }
      const takesNext = attached === undefined && !next.startsWith("--");
      // After a switch, a placeholder may stand for more flags.
      if (takesNext && /^(\$\{|\{\{)/.test(next) && !flag.endsWith("-template")) throw fromOutside(`--${flag}`);
      const value = takesNext ? words[++index] : attached;
      const values = this.flags.get(flag) ?? [];
      values.push(negation ? "false" : (value ?? "true"));
      this.flags.set(flag, values);
    }
  }
}
