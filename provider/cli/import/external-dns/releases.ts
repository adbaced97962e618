// The releases of external-dns's chart in the objects of Flux, Argo CD, k3s and Kustomize.
import { reasonOf, UserError } from "../../../base/errors";
import { at, isMap, listAt, textAt } from "../../../kubernetes/objects/manifest";
import type { Release } from "./chart-values";
import { documentsOf } from "./yaml";

/** Where a tool keeps each part of a release. The first path that has something counts, but every `unread` one. */
type Layout = Record<"chart" | "repository" | "version" | "namespace" | "values" | "unread", readonly string[]>;

const FLUX: Layout = {
  chart: ["chart.spec.chart", "chart.name", "chartRef.name"],
  repository: ["chart.spec.sourceRef.name", "chart.repository"],
  version: ["chart.spec.version", "chart.version"],
  namespace: ["targetNamespace"],
  values: ["values"],
  unread: ["valuesFrom", "postRenderers", "chart.spec.valuesFiles", "chart.spec.valuesFile"],
};
const ARGO: Layout = {
  chart: ["chart", "path"],
  repository: ["repoURL"],
  version: ["targetRevision"],
  namespace: [],
  values: ["helm.valuesObject", "helm.values"],
  // A chart at a path in a Git repository may have values of its own.
  unread: ["helm.valueFiles", "helm.fileParameters", "path", "plugin"],
};
const K3S: Layout = {
  chart: ["chart"],
  repository: ["repo", "chart"],
  version: ["version"],
  namespace: ["targetNamespace"],
  values: ["valuesContent"],
  unread: ["values", "valuesSecrets"],
};
const KUSTOMIZE: Layout = {
  chart: ["name"],
  repository: ["repo"],
  version: ["version"],
  namespace: ["namespace"],
  values: ["valuesInline"],
  unread: ["valuesFile", "additionalValuesFiles"],
};
const PATCHES = ["patches", "patchesStrategicMerge", "patchesJson6902", "replacements", "components", "transformers"];

/** Those of these paths at which the object has something. */
const present = (object: unknown, paths: readonly string[]): string[] =>
  paths.filter((path) => listAt(object, ...path.split(".")).length > 0);

/** An object may hold its values as YAML text. */
function valuesAt(holder: unknown, path = ""): unknown {
  const keys = path.split(".");
  const text = at(holder, ...keys);
  if (typeof text !== "string") return text;
  try {
    const [values, more] = documentsOf(text).filter((document) => document !== null);
    if (more !== undefined) throw new UserError("It has several documents. Merge them into one.");
    if (typeof values === "string") throw new UserError("It is one text, such as a placeholder. Write the values in.");
    return values;
  } catch (error) {
    throw new UserError(`In \`${keys.at(-1)}\`: ${reasonOf(error)}`);
  }
}

/** The values with one path set. */
function withValue(values: unknown, [step, ...rest]: readonly string[], value: unknown): unknown {
  if (step === undefined) return value;
  const index = /^\[(\d{1,3})\]$/.exec(step)?.[1];
  if (index !== undefined) {
    const list: unknown[] = Array.isArray(values) ? values : [];
    return Object.assign([...list], { [index]: withValue(list[Number(index)], rest, value) });
  }
  const key = step.replaceAll("\\.", ".");
  return { ...(isMap(values) && values), [key]: withValue(at(values, key), rest, value) };
}

/** The values after one `helm --set`, or `--set-string`. */
function withSetting(values: unknown, setting: unknown): unknown {
  const steps = (textAt(setting, "name") ?? "").match(/\[\d+\]|(?:\\\.|[^.[])+/g)?.slice(0, 20) ?? [];
  const text = textAt(setting, "value") ?? "";
  const isLiteral = /^(true|false|null|0)$/i.test(text) && !at(setting, "forceString");
  const value: unknown = isLiteral ? JSON.parse(text.toLowerCase()) : at(setting, "value");
  return withValue(values, steps, /^\{([^{}]*)\}$/.exec(text)?.[1]?.split(",") ?? value);
}

type Found = Release & { readonly chart?: string; readonly kind?: string };

function chartsOf(object: unknown): Found[] {
  const [kind, spec] = [textAt(object, "kind"), at(object, "spec")];
  function read(holder: unknown, layout: Layout, namespace?: string): Found {
    const first = (paths: readonly string[]): string | undefined =>
      paths.map((path) => textAt(holder, ...path.split("."))).find(Boolean);
    const set = listAt(holder, "set")
      .filter(isMap)
      .flatMap(Object.entries)
      .map(([name, value]) => ({ name, value }));
    const values = valuesAt(holder, present(holder, layout.values)[0]);
    const ownName = layout === KUSTOMIZE ? textAt(holder, "releaseName") : undefined;
    return {
      kind,
      name: ownName ?? textAt(object, "metadata", "name") ?? "external-dns",
      chart: first(layout.chart),
      repository: first(layout.repository),
      version: first(layout.version),
      namespace: first(layout.namespace) ?? namespace,
      values: [...listAt(holder, "helm", "parameters"), ...set].reduce(withSetting, values),
      unread: [...present(holder, layout.unread), ...present(spec, ["templatePatch"])],
    };
  }
  if (kind === "HelmRelease") return [read(spec, FLUX, textAt(object, "metadata", "namespace"))];
  if (kind === "HelmChart" || kind === "HelmChartConfig") return [read(spec, K3S)];
  if (!kind?.startsWith("Application")) return listAt(object, "helmCharts").map((entry) => read(entry, KUSTOMIZE));
  const application = kind === "ApplicationSet" ? at(spec, "template", "spec") : spec;
  return [...listAt(application, "source"), ...listAt(application, "sources")]
    .filter((source) => at(source, "chart") ?? at(source, "helm"))
    .map((source) => read(source, ARGO, textAt(application, "destination", "namespace")));
}

/** A note for a Kustomization that may change what the rest of the file says. */
function patchesOf(object: unknown): string[] {
  if (textAt(object, "kind") !== "Kustomization" && !at(object, "helmCharts")) return [];
  return present(at(object, "spec") ?? object, PATCHES).map(
    (key) => `The Kustomization's \`${key}\` are not applied. Import what \`kustomize build\` prints.`,
  );
}

/** The notes name what amends the releases, and is not applied. */
export function releasesOf(objects: readonly unknown[]): { releases: Release[]; notes: string[] } {
  const found = objects.flatMap(chartsOf);
  const releases = found.filter(({ chart = "" }) => /external-dns(?!.*(webhook|operator))/.test(chart));
  const names = new Set(releases.map(({ name }) => name));
  const amendments = found
    .filter(({ chart, name }) => chart === undefined && names.has(name))
    .map(({ kind, name }) => `The ${kind} ${name} that has no chart is not applied. Import the running Deployment.`);
  return { releases, notes: [...amendments, ...objects.flatMap(patchesOf)] };
}
