import { XMLBuilder, XMLParser } from "fast-xml-parser";
import { invalidInput } from "../aws-error";
import type { Field } from "../schema";

export type Element = Readonly<Record<string, unknown>>;

// The parser's own entity handling caps the number of entities, and a batch of TXT values has thousands.
const parser = new XMLParser({ parseTagValue: false, trimValues: false, processEntities: false, removeNSPrefix: true });
// The builder's own would leave a carriage return, which a client reads as a line feed.
const builder = new XMLBuilder({
  processEntities: false,
  tagValueProcessor: (_, value) => String(value).replace(/[&<>\r]/g, (character) => `&#${character.charCodeAt(0)};`),
});
const ENTITIES: Readonly<Record<string, string>> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

const asElement = (node: unknown): Element => (typeof node === "object" && node !== null ? (node as Element) : {});

/** The elements at a path below a node, of which the last may repeat. */
export function nodesAt(node: unknown, ...path: string[]): unknown[] {
  return [path.reduce((parent, name) => asElement(parent)[name], node) ?? []].flat();
}

export function textAt(node: unknown, ...path: string[]): string | undefined {
  const [found] = nodesAt(node, ...path);
  if (typeof found !== "string") return undefined;
  return found.replace(
    /&(amp|lt|gt|quot|apos|#\d+|#x[0-9a-fA-F]+);/g,
    (_, entity: string) => ENTITIES[entity] ?? String.fromCodePoint(Number(`0${entity.slice(1)}`)),
  );
}

/** A node in the shape of the AWS SDK. What is not valid stays text, for the checks to refuse as a hand edit's. */
export function read(node: unknown, field: Field, unknownElement: (name: string) => string): unknown {
  if (Array.isArray(field)) return nodesAt(node, field[0]).map((item) => read(item, field[1], unknownElement));
  if (typeof field === "function") {
    const text = textAt(node) ?? "";
    if (field(text)) return text;
    if (/^[-+]?\d+$/.test(text)) return Number(text);
    return text === "true" || text === "false" ? text === "true" : text;
  }
  const result: Record<string, unknown> = {};
  for (const [name, part] of Object.entries(asElement(node))) {
    if (name === "#text") continue;
    if (!Object.hasOwn(field, name)) throw invalidInput(unknownElement(name));
    result[name] = read(part, field[name] as Field, unknownElement);
  }
  return result;
}

export function parseXml(body: string, root: string): Element {
  let element: unknown;
  try {
    element = asElement(parser.parse(body, true))[root];
  } catch (error) {
    throw invalidInput(`Invalid XML ; ${String(error)}`);
  }
  if (element === undefined) throw invalidInput(`Invalid XML ; The root element must be '${root}'.`);
  return asElement(element);
}

/** An object's keys become elements, an array repeats its element, and `undefined` is left out. */
export function renderXml(root: string, namespace: string, content: Element): string {
  return `<?xml version="1.0" encoding="UTF-8"?>\n<${root} xmlns="${namespace}">${builder.build(content)}</${root}>`;
}
