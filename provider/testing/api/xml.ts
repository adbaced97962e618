import { XMLParser } from "fast-xml-parser";
import { invalidInput } from "../aws-error";

export type Element = Readonly<Record<string, unknown>>;

// The parser's own entity handling caps the number of entities, and a batch of TXT values has thousands.
const parser = new XMLParser({ parseTagValue: false, trimValues: false, processEntities: false, removeNSPrefix: true });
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
function render(name: string, content: unknown): string {
  if (content === undefined) return "";
  if (Array.isArray(content)) return content.map((item) => render(name, item)).join("");
  return `<${name}>${renderContent(content)}</${name}>`;
}

function renderContent(content: unknown): string {
  if (typeof content !== "object" || content === null) {
    return String(content).replace(/[&<>\r]/g, (character) => `&#${character.charCodeAt(0)};`);
  }
  return Object.entries(content)
    .map(([name, inner]) => render(name, inner))
    .join("");
}

export function renderXml(root: string, namespace: string, content: Element): string {
  return `<?xml version="1.0" encoding="UTF-8"?>\n<${root} xmlns="${namespace}">${renderContent(content)}</${root}>`;
}
