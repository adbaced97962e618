// The instances of external-dns in a file. No message quotes the file, which may hold credentials.
import { isScalar, LineCounter, parseAllDocuments, visit, type Document } from "yaml";
import { UserError } from "../../../base/errors";
import { at, listAt, nameOf, textAt } from "../../../kubernetes/manifest";
import { instanceOfValues, isChartValues } from "./chart-values";
import { instanceOf, isExternalDns } from "./container";
import type { Instance } from "./instance";

/** The parser searches the document for each one. */
const MAX_ALIASES = 100;
/** A dump has their Pods and ReplicaSets too, old ones among them. */
const WORKLOADS = ["Deployment", "DaemonSet", "StatefulSet"];
const HOW_TO_SAVE = "Save it with: kubectl get deployment external-dns --namespace NAMESPACE -o yaml";
const PLAIN_SPACES = "Put plain spaces in place of its no-break spaces.";
/** What a line that was pasted or edited may have in it. */
const SLIPS = [
  [/^ *\t/, "Indent with spaces, not tabs."],
  [/\u00a0/, PLAIN_SPACES],
  [/^```/, "Remove the Markdown fence."],
] as const;

function documentsOf(text: string): unknown[] {
  const lineCounter = new LineCounter();
  const fault = (offset = 0, reason = ""): UserError =>
    new UserError(`line ${lineCounter.linePos(offset).line}: ${reason}`);
  let aliases = 0;

  function dataOf(document: Document): unknown {
    const [error] = document.errors;
    if (error) {
      const line = text.split("\n")[lineCounter.linePos(error.pos[0]).line - 1] ?? "";
      const fix = SLIPS.find(([pattern]) => pattern.test(line))?.[1] ?? HOW_TO_SAVE;
      throw fault(error.pos[0], `It is not valid YAML or JSON (${error.code}). ${fix}`);
    }
    visit(document, {
      Alias(_, alias, path): void {
        if (++aliases > MAX_ALIASES) throw fault(alias.range?.[0], `The limit is ${MAX_ALIASES} YAML aliases.`);
        const anchor = alias.resolve(document);
        if (!anchor) throw fault(alias.range?.[0], "Put a value that starts with * in quotes.");
        if (path.includes(anchor)) throw fault(alias.range?.[0], "A YAML alias lies inside its own anchor.");
      },
      // With one after its colon, a key and its value are valid YAML too: a single text.
      Scalar(_, { type, source, range }): void {
        if (type === "PLAIN" && source?.includes(":\u00a0")) throw fault(range?.[0], PLAIN_SPACES);
      },
      // The parser's own check takes quadratic time.
      Map(_, { items }): void {
        const seen = new Set<unknown>();
        const twice = items.find(({ key }) => isScalar(key) && seen.size === seen.add(key.value).size)?.key;
        if (isScalar(twice)) throw fault(twice.range?.[0], "A key is given twice. Put --- between joined files.");
      },
    });
    try {
      return document.toJS();
    } catch {
      throw fault(document.range?.[0], `Its YAML aliases or merges cannot be expanded. ${HOW_TO_SAVE}`);
    }
  }
  // Helm and kubectl read YAML 1.1, in which `yes` is true.
  const options = { lineCounter, version: "1.1", uniqueKeys: false, logLevel: "error" } as const;
  return parseAllDocuments(text, options).map(dataOf);
}

function instancesOfWorkload(workload: unknown): Instance[] {
  const namespace = textAt(workload, "metadata", "namespace");
  return listAt(workload, "spec", "template", "spec", "containers")
    .filter(isExternalDns)
    .map((container) => instanceOf(nameOf(workload) ?? "external-dns", container, new Map(), namespace));
}

export function instancesIn(text: string): Instance[] {
  const documents = documentsOf(text).flat();
  const deployed = documents
    // The items of a DeploymentList have no kind.
    .flatMap((document) => (at(document, "items") ? listAt(document, "items") : [document]))
    .filter((object) => WORKLOADS.includes(textAt(object, "kind") ?? "Deployment"))
    .flatMap(instancesOfWorkload);
  // A chart that depends on external-dns's has its values under that name.
  const values = documents.map((document) => at(document, "external-dns") ?? document).filter(isChartValues);
  const instances = deployed.length > 0 ? deployed : values.map(instanceOfValues);
  if (instances.length > 0) return instances;
  throw new UserError(`It has neither a Deployment of external-dns nor its chart's values. ${HOW_TO_SAVE}`);
}
