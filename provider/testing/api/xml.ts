import { XMLBuilder, XMLParser } from "fast-xml-parser";
import { invalidInput } from "../aws-error";

export type Element = Readonly<Record<string, unknown>>;

// The parser's own entity handling caps the number of entities, and a batch of TXT values has thousands.
const parser = new XMLParser({ parseTagValue: false, trimValues: false, processEntities: false, removeNSPrefix: true });
// The builder's own would leave a carriage return, which a client reads as a line feed.
const builder = new XMLBuilder({
  processEntities: false,
  tagValueProcessor: (_, value) => String(value).replace(/[&<>\r]/g, (character) => `&#${character.charCodeAt(0)};`),
});
const ENTITIES: Readonly<Record<string, string>> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

function unescapeText(text: string): string {
  return text.replace(
    /&(amp|lt|gt|quot|apos|#\d+|#x[0-9a-fA-F]+);/g,
    (_, entity: string) => ENTITIES[entity] ?? String.fromCodePoint(Number(`0${entity.slice(1)}`)),
  );
}

function asElement(node: unknown): Element {
  return typeof node === "object" && node !== null ? (node as Element) : {};
}

export function parseXml(body: string, root: string): Element {
  let document: Element;
  try {
    document = asElement(parser.parse(body, true));
  } catch (error) {
    throw invalidInput(`Invalid XML ; ${String(error)}`);
  }
  const element = child(document, root);
  if (!element) throw invalidInput(`Invalid XML ; The root element must be '${root}'.`);
  return element;
}

export function child(parent: Element | undefined, name: string): Element | undefined {
  return parent?.[name] === undefined ? undefined : asElement(parent[name]);
}

function repeated(parent: Element | undefined, name: string): unknown[] {
  return [parent?.[name] ?? []].flat();
}

export function children(parent: Element | undefined, name: string): Element[] {
  return repeated(parent, name).map(asElement);
}

export function texts(parent: Element | undefined, name: string): string[] {
  return repeated(parent, name).flatMap((node) => (typeof node === "string" ? unescapeText(node) : []));
}

export function text(parent: Element | undefined, name: string): string | undefined {
  return texts(parent, name)[0];
}

/** An object's keys become elements, an array repeats its element, and `undefined` is left out. */
export function renderXml(root: string, namespace: string, content: Element): string {
  return `<?xml version="1.0" encoding="UTF-8"?>\n<${root} xmlns="${namespace}">${builder.build(content)}</${root}>`;
}
