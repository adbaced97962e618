// Reading a manifest, any part of which may be missing, of the wrong type, or unknown until `pulumi up`.
// Whatever lies inside an unknown is unknown too, so readers need no special case for it.
import { toEngine, UNKNOWN, type Written } from "../../dns/unknown";

export function isMap(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function at(value: unknown, ...path: readonly string[]): unknown {
  let found = value;
  for (const key of path) {
    if (found === UNKNOWN) return UNKNOWN;
    found = isMap(found) ? found[key] : undefined;
  }
  return found ?? undefined;
}

/** A lone value counts as a list of one. */
export function listAt(value: unknown, ...path: readonly string[]): unknown[] {
  const found = at(value, ...path);
  return (Array.isArray(found) ? found : [found]).filter((item) => item !== undefined && item !== null);
}

/**
 * Undefined for an empty string too. YAML makes numbers and booleans of values that were meant as text. An unknown
 * counts as absent: for an object of the program, use `writtenAt`.
 */
export function textAt(value: unknown, ...path: readonly string[]): string | undefined {
  const found = at(value, ...path);
  if (found === undefined || found === "" || found === UNKNOWN) return undefined;
  return typeof found === "string" ? found : JSON.stringify(toEngine(found));
}

/** The text at `path` in each item that has any. */
export function textsOf(items: readonly unknown[], ...path: readonly string[]): string[] {
  return items.map((item) => textAt(item, ...path)).filter((text) => text !== undefined);
}

export function writtenAt(value: unknown, ...path: readonly string[]): Written | undefined {
  const found = at(value, ...path);
  return found === UNKNOWN ? UNKNOWN : textAt(found);
}

/** As `textsOf`, with the unknown ones. */
export function writtenIn(items: readonly unknown[], ...path: readonly string[]): Written[] {
  return items.map((item) => writtenAt(item, ...path)).filter((text) => text !== undefined);
}

/** The texts of the list at `path`. */
export function writtenList(value: unknown, ...path: readonly string[]): Written[] {
  return writtenIn(listAt(value, ...path));
}

export function namespaceOf(manifest: unknown): Written {
  return writtenAt(manifest, "metadata", "namespace") ?? "default";
}

export function nameOf(manifest: unknown): Written | undefined {
  return writtenAt(manifest, "metadata", "name");
}

/** The status, such as "True", of one of the `conditions` of `holder`. */
export function conditionOf(holder: unknown, type: string): Written | undefined {
  const condition = listAt(holder, "conditions").find((item) => item === UNKNOWN || at(item, "type") === type);
  return writtenAt(condition, "status");
}
