import { readFileSync } from "node:fs";
import {
  isAlias,
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  LineCounter,
  parseAllDocuments,
  type Document,
} from "yaml";
import { quoted } from "../../provider/base/errors";
import { decodeText } from "../../provider/cli/input";
import { kindOf, KINDS } from "../../provider/kubernetes/kinds";

/** A Kubernetes object as plain data. */
export interface Manifest {
  apiVersion?: string;
  kind: string;
  [field: string]: unknown;
}

const HOW_TO_SAVE = "Save a dump with: kubectl get services,ingresses --all-namespaces -o yaml";

/** A few lines of aliases can stand for billions of values. */
const MOST_ALIASED_VALUES = 1_000_000;

const SPELLINGS = new Map(
  ["List", ...KINDS.flatMap(({ name }) => [name, `${name}List`])].map((name) => [name.toLowerCase(), name]),
);

type Fault = (offset: number, message: string) => Error;

/**
 * Gives a function that puts in each alias's place the node that it names, in one pass over a document. The parser's
 * own way searches the whole document for each alias.
 */
function aliasResolver(fault: Fault): (contents: unknown) => unknown {
  let [size, aliased] = [0, 0];
  function resolved(node: unknown, anchors: Map<string, { node: unknown; size: number }>): unknown {
    if (isAlias(node)) {
      const [anchor, offset] = [anchors.get(node.source), node.range?.[0] ?? 0];
      if (anchor === undefined) throw fault(offset, `*${node.source} reads as a YAML alias. Put it in quotes.`);
      size += anchor.size;
      aliased += anchor.size;
      if (aliased <= MOST_ALIASED_VALUES) return anchor.node;
      throw fault(offset, `its aliases stand for over ${MOST_ALIASED_VALUES} values. ${HOW_TO_SAVE}`);
    }
    const before = size++;
    if (isPair(node)) [node.key, node.value] = [resolved(node.key, anchors), resolved(node.value, anchors)];
    if (isCollection(node)) node.items = node.items.map((item) => resolved(item, anchors));
    if (isNode(node) && node.anchor) anchors.set(node.anchor, { node, size: size - before });
    return node;
  }
  return (contents) => resolved(contents, new Map());
}

/**
 * The objects in a file from `kubectl get -o yaml` or `-o json`: a List, an array, or several documents.
 * The error for a bad file starts with `file:line:column`.
 */
export async function readDump(file: string): Promise<Manifest[]> {
  let bytes: Uint8Array;
  try {
    bytes = readFileSync(file);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new Error(`${file}: cannot be read (${code}). ${HOW_TO_SAVE}`, { cause: error });
  }
  return parseDump(await decodeText(bytes, file), file);
}

/** JSON values that follow each other, as from `jq` or `>>`, become YAML documents. No line moves. */
function separateJsonValues(text: string): string {
  return /^\s*\{/.test(text) ? text.replace(/(?<=\}\s*\n)\{/g, "--- {") : text;
}

function parseDump(text: string, file: string): Manifest[] {
  const source = separateJsonValues(text);
  const lineCounter = new LineCounter();

  function fault(offset: number, message: string): Error {
    const { line, col } = lineCounter.linePos(offset);
    const inserted = (source.split("\n")[line - 1]?.length ?? 0) - (text.split("\n")[line - 1]?.length ?? 0);
    return new Error(`${file}:${line}:${Math.max(col - inserted, 1)}: ${message}`);
  }

  /** `implied` is what a typed list such as a ServiceList says about items, which then leave it out. */
  function manifestsIn(node: unknown, document: Document, implied: Partial<Manifest> = {}): Manifest[] {
    if (!isNode(node) || (isScalar(node) && node.value === null)) return [];
    if (isSeq(node)) return node.items.flatMap((item) => manifestsIn(item, document, implied));

    const offset = node.range?.[0] ?? 0;
    if (!isMap(node)) throw fault(offset, `this is not a Kubernetes object. ${HOW_TO_SAVE}`);
    const kind = node.get("kind") ?? implied.kind;
    if (typeof kind !== "string") throw fault(offset, `this object has no kind. ${HOW_TO_SAVE}`);
    // A mistyped kind would otherwise be ignored like any kind that has nothing to do with DNS.
    // Another project may have such a name in a group of its own.
    const spelled = SPELLINGS.get(kind.toLowerCase());
    const apiVersion = node.get("apiVersion")?.toString();
    const meant = spelled && (spelled.endsWith("List") || kindOf(spelled, apiVersion)) ? spelled : undefined;
    if (!/^[A-Z][A-Za-z0-9]*$/.test(kind) || (meant ?? kind) !== kind) {
      throw fault(offset, `${quoted(kind)} is not a kind. Spell it as Kubernetes does, such as ${meant ?? "Service"}.`);
    }
    if (kind.endsWith("List") && node.has("items")) {
      const ofItems = { apiVersion: String(node.get("apiVersion")), kind: kind.slice(0, -"List".length) };
      return manifestsIn(node.get("items", true), document, kind === "List" ? {} : ofItems);
    }
    return [{ ...implied, ...node.toJS(document) }];
  }

  const withoutAliases = aliasResolver(fault);
  const manifests = parseAllDocuments(source, { lineCounter, merge: true, prettyErrors: false }).flatMap((document) => {
    const [error] = document.errors;
    if (error === undefined) return manifestsIn(withoutAliases(document.contents), document);
    const fix =
      error.code === "DUPLICATE_KEY" ? "Where two dumps were joined, put a line `---` between them." : HOW_TO_SAVE;
    throw fault(error.pos[0], `${error.message}. ${fix}`);
  });
  if (manifests.length === 0) throw new Error(`${file}:1:1: it holds no Kubernetes objects. ${HOW_TO_SAVE}`);
  return manifests;
}
