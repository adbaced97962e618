// A discovered object is a tenant's text. The engine must not take it for an unknown, and it must not
// cost the others their run.
import { ENGINE_UNKNOWN, isKnown, type Written } from "../../dns/unknown";
import { Annotations } from "../annotations/annotations";
import { HOSTNAME_ANNOTATIONS } from "../annotations/keys";
import type { Host } from "../kinds/descriptor";
import { listAt } from "./manifest";
import { kubeObject, type KubeObject } from "./source";

/** Readers trim, split and lower the case, so it is looked for anywhere in a text. */
const RESERVED = new RegExp(ENGINE_UNKNOWN, "gi");
/** No name, target or option takes a control character, so whatever held the text is malformed. */
const DEFUSED = ENGINE_UNKNOWN.replace("-", "\0");
/** Far deeper than any field that is read, and far from the end of the stack. */
const DEEPEST = 64;

function isTame(value: unknown, depth = 0): boolean {
  if (typeof value === "string") return value.length < ENGINE_UNKNOWN.length || value.search(RESERVED) < 0;
  if (typeof value !== "object" || value === null) return true;
  return depth < DEEPEST && Object.values(value).every((part) => isTame(part, depth + 1));
}

function tamed(value: unknown, depth = 0): unknown {
  if (typeof value === "string") return value.replace(RESERVED, DEFUSED);
  if (typeof value !== "object" || value === null) return value;
  if (depth >= DEEPEST) return null;
  if (Array.isArray(value)) return value.map((part) => tamed(part, depth + 1));
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, tamed(part, depth + 1)]));
}

export function fromOutside(object: KubeObject): KubeObject {
  if (isTame(object.manifest)) return object;
  return { ...kubeObject(object.kind, tamed(object.manifest), "with no name"), discovered: true };
}

export function isDefused(text: Written): boolean {
  return isKnown(text) && text.includes(DEFUSED);
}

const MOST = { names: 1000, targets: 10_000, parents: 100 };

/** A value that is longer than a name counts as several targets. */
const LONG = 256;

function excess(what: keyof typeof MOST, count: number): string | undefined {
  return count > MOST[what] ? `It has ${count} ${what}, and one object may have ${MOST[what]}. Split it.` : undefined;
}

/** Why the object is too large to be read at all. Reading takes names times parents. */
export function excessWritten({ manifest }: KubeObject): string | undefined {
  const lengthOf = (field: string): number => listAt(manifest, "spec", field).length;
  const names =
    Annotations.of(manifest).list(...HOSTNAME_ANNOTATIONS).length + lengthOf("hosts") + lengthOf("hostnames");
  return excess("names", names) ?? excess("parents", lengthOf("gateways") + lengthOf("parentRefs"));
}

/** Why an object asks for too much. Each set of a name counts, and the targets of all names together. */
export function excessAsked(hosts: readonly Host[], sets: number): string | undefined {
  const names = new Set(
    hosts.map((host) => `${String(host.hostname)} ${host.type} ${String(host.options?.setIdentifier)}`),
  );
  let targets = 0;
  for (const host of hosts) for (const { length } of host.targets.map(String)) targets += Math.ceil(length / LONG);
  return excess("names", names.size * sets) ?? excess("targets", targets * sets);
}
