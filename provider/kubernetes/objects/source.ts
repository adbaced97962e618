import { printable } from "../../base/errors";
import { UNKNOWN, type Written } from "../../dns/unknown";
import { annotationName, meantBy, NAMING_ANNOTATIONS } from "../annotations/keys";
import type { Settings } from "../settings";
import { at, isMap, nameOf, namespaceOf } from "./manifest";

/** What asks for a record, as far as messages and secrecy go. */
export interface Source {
  /** Such as `Service shop/web`. */
  readonly label: string;
  /** Undefined where it is unknown or secret. */
  readonly namespace?: string;
  /** Whether the hostnames or set identifiers that it gives came from a secret. */
  readonly secretNames: boolean;
  /** Whether anything that it gives did. */
  readonly secretValues: boolean;
  /** Whether it was read from a live cluster in this run. */
  readonly discovered?: boolean;
}

/** One object, or with no name all of a kind: in one namespace, or with none in all. */
export interface Reference {
  /** The id of a kind. */
  readonly kind: string;
  readonly namespace?: Written;
  readonly name?: Written;
  /** Whether a cluster that refuses to list it counts as not having it. */
  readonly optional?: boolean;
}

/** The part of a kind's descriptor that says what an object is, as against how to read it. */
export interface ObjectKind {
  /** What `kinds` and messages call it: `name`, or `name.group`. */
  readonly id: string;
  /** As in a manifest's `kind`. */
  readonly name: string;
  /** Empty for the core group. */
  readonly group: string;
  /** The fields that its hostnames and set identifiers come from. If one is secret, so are they. */
  readonly namingFields?: (manifest: unknown) => readonly Path[];
  /** The other objects that reading this one takes. */
  readonly needs?: (object: KubeObject, settings?: Settings) => Reference[];
}

export interface KubeObject extends Source {
  readonly kind: ObjectKind;
  readonly manifest: unknown;
  /** The parts of the manifest that were secret. */
  readonly secrets: readonly Path[];
}

export type Path = readonly string[];

export function isObject(source: Source): source is KubeObject {
  return "manifest" in source;
}

/** Whether a secret lies at `path`, around it or inside it. */
export function isSecretAt(secrets: readonly Path[], ...path: Path): boolean {
  return secrets.some((secret) => secret.every((step, index) => index >= path.length || step === path[index]));
}

/**
 * @param fallbackName Stands in messages for a name that is missing, unknown or secret.
 * @param secrets The parts of the manifest that were secret.
 */
export function kubeObject(
  kind: ObjectKind,
  manifest: unknown,
  fallbackName: string,
  secrets: readonly Path[] = [],
): KubeObject {
  const isSecret = (...path: Path): boolean => isSecretAt(secrets, ...path) && at(manifest, ...path) !== undefined;
  const annotations = at(manifest, "metadata", "annotations");
  const secretAnnotations = Object.keys(secrets.length > 0 && isMap(annotations) ? annotations : {})
    .filter((key) => isSecret("metadata", "annotations", key))
    .flatMap((key) => annotationName(key)?.name ?? []);
  const secretNames =
    secretAnnotations.some((name) => meantBy(name, NAMING_ANNOTATIONS)) ||
    (secrets.length > 0 && (kind.namingFields?.(manifest) ?? []).some((field) => isSecret(...field)));

  const shown = (field: string, text: Written | undefined): string | undefined =>
    text === UNKNOWN || isSecret("metadata", field) ? undefined : text;
  const [namespace, name] = [shown("namespace", namespaceOf(manifest)), shown("name", nameOf(manifest))];
  return {
    kind,
    manifest,
    secrets,
    label: `${kind.id} ${printable(namespace && name ? `${namespace}/${name}` : fallbackName)}`,
    namespace,
    secretNames,
    secretValues: secretAnnotations.length > 0 || isSecret("spec") || isSecret("status"),
  };
}
