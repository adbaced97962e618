// The releases of external-dns's chart in the objects of Flux, Argo CD, k3s and Kustomize.
import { UserError } from "../../../base/errors";
import { at, isMap, listAt, textAt } from "../../../kubernetes/objects/manifest";
import type { Release } from "./chart-values";
import { documentsOf } from "./yaml";

/** Those of these paths at which the object has something. */
const present = (object: unknown, ...paths: string[]): string[] =>
  paths.filter((path) => listAt(object, ...path.split(".")).length > 0);

/** Values that an object holds as YAML text. */
function parsed(object: unknown, key: string): unknown {
  const text = at(object, key);
  if (typeof text !== "string") return text;
  try {
    const [values] = documentsOf(text);
    if (typeof values !== "string") return values;
    throw new UserError("It is one text, such as a placeholder. Write the values in.");
  } catch (error) {
    throw error instanceof UserError ? new UserError(`In \`${key}\`: ${error.message}`) : error;
  }
}

/** The values with one path set, as `helm --set` does it. */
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

function withSettings(values: unknown, settings: readonly (readonly [string, unknown])[]): unknown {
  return settings.reduce((before, [path, written]) => {
    const list = typeof written === "string" && /^\{([^{}]*)\}$/.exec(written)?.[1]?.split(",");
    const value = list || (written === "true" || written === "false" ? written === "true" : written);
    return withValue(before, path.match(/\[\d+\]|(?:\\\.|[^.[])+/g)?.slice(0, 20) ?? [], value);
  }, values);
}

type Found = Omit<Release, "name"> & { readonly name?: string; readonly chart: string | undefined };

function ofFlux(spec: unknown, namespace: string | undefined): Found {
  const chart = at(spec, "chart", "spec") ?? at(spec, "chart") ?? at(spec, "chartRef");
  return {
    chart: textAt(chart, "chart") ?? textAt(chart, "name"),
    repository: textAt(chart, "sourceRef", "name") ?? textAt(chart, "repository"),
    version: textAt(chart, "version"),
    namespace: textAt(spec, "targetNamespace") ?? namespace,
    values: parsed(spec, "values"),
    unread: present(spec, "valuesFrom", "postRenderers", "chart.spec.valuesFiles", "chart.spec.valuesFile"),
  };
}

function ofArgo(spec: unknown): Found[] {
  return [...listAt(spec, "source"), ...listAt(spec, "sources")].map((source) => {
    const helm = at(source, "helm");
    const settings = listAt(helm, "parameters").map((one) => [textAt(one, "name") ?? "", at(one, "value")] as const);
    const path = helm ? textAt(source, "path") : undefined;
    return {
      chart: textAt(source, "chart") ?? path,
      repository: textAt(source, "repoURL"),
      version: textAt(source, "targetRevision"),
      namespace: textAt(spec, "destination", "namespace"),
      values: withSettings(parsed(helm, at(helm, "valuesObject") ? "valuesObject" : "values"), settings),
      // A chart in a Git repository may have values of its own.
      unread: present(source, "helm.valueFiles", "helm.fileParameters", "path"),
    };
  });
}

function ofK3s(spec: unknown): Found {
  const set = at(spec, "set");
  return {
    chart: textAt(spec, "chart"),
    repository: textAt(spec, "repo") ?? textAt(spec, "chart"),
    version: textAt(spec, "version"),
    namespace: textAt(spec, "targetNamespace"),
    values: withSettings(parsed(spec, "valuesContent"), Object.entries(isMap(set) ? set : {})),
    unread: present(spec, "values", "valuesSecrets"),
  };
}

function ofKustomize(object: unknown): Found[] {
  return listAt(object, "helmCharts").map((entry) => ({
    name: textAt(entry, "releaseName"),
    chart: textAt(entry, "name"),
    repository: textAt(entry, "repo"),
    version: textAt(entry, "version"),
    namespace: textAt(entry, "namespace"),
    values: parsed(entry, "valuesInline"),
    unread: present(entry, "valuesFile", "additionalValuesFiles"),
  }));
}

function chartsOf(object: unknown): Found[] {
  const spec = at(object, "spec");
  switch (textAt(object, "kind")) {
    case "HelmRelease":
      return [ofFlux(spec, textAt(object, "metadata", "namespace"))];
    case "Application":
      return ofArgo(spec);
    case "ApplicationSet":
      return ofArgo(at(spec, "template", "spec")).map((found) => ({
        ...found,
        unread: [...(found.unread ?? []), ...present(spec, "templatePatch")],
      }));
    case "HelmChart":
      return [ofK3s(spec)];
    default:
      return ofKustomize(object);
  }
}

export function releasesOf(object: unknown): Release[] {
  return chartsOf(object)
    .filter(({ chart = "" }) => /external-dns(?!.*(webhook|operator))/.test(chart))
    .map(({ name, ...release }) => ({
      ...release,
      name: name ?? textAt(object, "metadata", "name") ?? "external-dns",
    }));
}

/** A note for a Kustomization that may change what the rest of the file says. */
export function patchesOf(object: unknown): string[] {
  if (textAt(object, "kind") !== "Kustomization" && !at(object, "helmCharts")) return [];
  const keys = ["patches", "patchesStrategicMerge", "patchesJson6902", "replacements", "components", "transformers"];
  return present(at(object, "spec") ?? object, ...keys).map(
    (key) => `The Kustomization's \`${key}\` are not applied. Import what \`kustomize build\` prints.`,
  );
}
