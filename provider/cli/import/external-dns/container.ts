// The flags that a container gets from its arguments and its variables.
import { UserError } from "../../../base/errors";
import { hasPlaceholder } from "../../../base/template";
import { at, listAt, textAt, textsOf } from "../../../kubernetes/objects/manifest";
import { addFlag, ELSEWHERE, fromOutside, Instance, type FlagValues } from "./instance";

type Variables = Map<string, string | typeof ELSEWHERE>;

const PREFIX = "EXTERNAL_DNS_";
const FLAG = /^--([a-z0-9][a-z0-9-]*)(?:=(.*))?$/s;
/** No flag's value is longer, so a variable that doubles at each step cannot fill the memory. */
const MAX_VALUE_LENGTH = 4096;
/** From this release on, external-dns gives every alias an AAAA. */
const AAAA_ALIASES_SINCE = 16;

/** As Kubernetes does, it leaves `$(NAME)` as it is where the variable is not known. */
function expand(text: string, variables: Variables): string {
  let room = MAX_VALUE_LENGTH;
  return text.replace(/\$\$|\$\((\w+)\)/g, (written, name: string | undefined) => {
    const value = name === undefined ? "$" : variables.get(name);
    return typeof value === "string" && (room -= value.length) >= 0 ? value : written;
  });
}

function variablesOf(container: unknown, namespace: string | undefined): Variables {
  const variables: Variables = new Map();
  for (const variable of listAt(container, "env")) {
    const name = textAt(variable, "name");
    if (name === undefined || hasPlaceholder(name)) throw fromOutside("a variable's `name`");
    const from = at(variable, "valueFrom");
    const outside = (textAt(from, "fieldRef", "fieldPath") === "metadata.namespace" && namespace) || ELSEWHERE;
    variables.set(name, from ? outside : expand(textAt(variable, "value") ?? "", variables));
  }
  return variables;
}

/** A word that is no flag is the value of the flag before it: external-dns takes no other arguments. */
function addArguments(flags: FlagValues, words: readonly string[]): void {
  for (let index = 0; index < words.length; index++) {
    const [, name, value] = FLAG.exec(words[index] ?? "") ?? [];
    if (name === undefined) {
      if (hasPlaceholder(words[index] ?? "")) throw fromOutside(`argument ${index + 1}`);
      throw new UserError(`Argument ${index + 1} of external-dns is not a flag. List each as --flag or --flag=value.`);
    }
    const takesNext = value === undefined && words[index + 1]?.startsWith("--") === false;
    // After a switch, it may stand for more flags.
    if (takesNext && /^(\$\{|\{\{)/.test(words[index + 1] ?? "") && !name.endsWith("-template"))
      throw fromOutside(`--${name}`);
    addFlag(flags, name, takesNext ? words[++index] : value);
  }
}

/** `flags` are those that a chart adds to the container's own arguments. */
export function instanceOf(name: string, container: unknown, flags: FlagValues, namespace?: string): Instance {
  const variables = variablesOf(container, namespace);
  const words = [...listAt(container, "command").slice(1), ...listAt(container, "args")];
  const expanded = words.map((word) => expand(textAt(word) ?? "", variables));
  addArguments(flags, expanded);
  for (const [variable, value] of variables) {
    const flag = variable.slice(PREFIX.length).toLowerCase().replaceAll("_", "-");
    if (!variable.startsWith(PREFIX) || flags.has(flag)) continue;
    flags.set(flag, value === ELSEWHERE ? [value] : value.trimEnd().split(/\r?\n/));
  }

  const minor = /:v?0\.(\d+)\./.exec(textAt(container, "image") ?? "")?.[1];
  const instance = new Instance(name, flags, minor === undefined ? undefined : Number(minor));
  if (listAt(container, "envFrom").length > 0) {
    instance.notes.push(`It takes variables from outside the file. Any ${PREFIX}* among them is not carried over.`);
  }
  if (Number(minor) < AAAA_ALIASES_SINCE) {
    instance.notes.push("This release gives most aliases no AAAA. To add none either, set `ipv6: false`.");
  }
  return instance;
}

export function isExternalDns(container: unknown): boolean {
  const words = textsOf([...listAt(container, "command"), ...listAt(container, "args")]);
  return (
    textAt(container, "name") === "external-dns" ||
    /(^|\/)external-dns([:@]|$)/.test(textAt(container, "image") ?? "") ||
    ["--source", "--provider"].every((flag) => words.some((word) => word.split("=")[0] === flag))
  );
}
