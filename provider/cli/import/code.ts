// Generated code. Text from a zone or a file enters it only through `literal` and `comment`.
import { printable } from "../../base/errors";
import { defined } from "../../base/defined";

/** An expression of our own making, which `literal` leaves as it is. */
export class Code {
  constructor(readonly text: string) {}
}

/** A plain `__proto__` would set the prototype, in quotes too. */
function propertyName(key: string): string {
  if (key === "__proto__") return `[${literal(key)}]`;
  return /^[a-z]\w*$/i.test(key) ? key : literal(key);
}

function properties(value: object): string[] {
  return Object.entries(value).flatMap(([key, field]) => {
    if (field === undefined) return [];
    return field instanceof Code && field.text === key ? key : `${propertyName(key)}: ${literal(field)}`;
  });
}

/** `printable` writes escapes as JavaScript does, so the string keeps its value and hides nothing from a reader. */
export function literal(value: unknown): string {
  if (value instanceof Code) return value.text;
  if (Array.isArray(value)) return `[${value.map(literal).join(", ")}]`;
  if (typeof value !== "object" || value === null) return printable(JSON.stringify(value));
  const inside = properties(value).join(", ");
  return inside === "" ? "{}" : `{ ${inside} }`;
}

/** An argument that would be an empty list or object is left out. */
export const unlessEmpty = <T extends object>(value: T): T | undefined =>
  Object.keys(defined(value)).length > 0 ? value : undefined;

export const comment = (text: string): string => `// ${printable(text)}`;

/** The statement that makes a resource, with a line for each argument. */
export function construct(type: string, name: string, args: object): string {
  const lines = properties(args).map((property) => `  ${property},\n`);
  return `new ${type}(${literal(name)}, {\n${lines.join("")}});`;
}

/** A module that imports one of the library's classes, with an empty line between its blocks. */
export function moduleOf(type: string, head: readonly string[], blocks: readonly string[]): string {
  const top = [...head.map(comment), `import { ${type} } from "pulumi-kube-route53";`].join("\n");
  return `${[top, ...blocks].filter(Boolean).join("\n\n")}\n`;
}

/** Makes names for resources that are safe in a URN, and never gives one twice. */
export function uniqueNames(): (wanted: string) => string {
  const taken = new Set<string>();
  const counts = new Map<string, number>();
  return (wanted) => {
    const base = wanted.replace(/[^\w.*-]/g, "_");
    let [name, count] = [base, counts.get(base) ?? 1];
    while (taken.has(name)) name = `${base}-${++count}`;
    counts.set(base, count);
    taken.add(name);
    return name;
  };
}
