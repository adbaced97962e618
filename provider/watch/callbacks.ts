// A function among a component's arguments as text, with the values that it captures: an allow-list beside a `filter`
// decides as much as the function does.
import { compileFunction } from "node:vm";
import * as pulumi from "@pulumi/pulumi";
import { isMap, listAt } from "../kubernetes/objects/manifest";
import type { KubernetesDnsArgs } from "../program/kubernetes-dns/args";

interface Closure {
  readonly text: string;
  /** Whether the text holds all that the function captures. */
  readonly isWhole: boolean;
}

const closures = new WeakMap<object, Promise<Closure | undefined>>();

/** A module, the environment or a file may be another in the watcher's process. */
const READS_SURROUNDINGS = /\b(require|process|globalThis)\b/;

/** Anything else, such as an Output, a logger or the SDK, has state that differs from run to run. */
function isPlain(value: unknown): boolean {
  if (value && Object.values(pulumi).includes(value as never)) return false;
  return !isMap(value) || [Object.prototype, RegExp.prototype, null].includes(Object.getPrototypeOf(value));
}

/** What these hold is out of the serializer's sight. */
function contentsOf(value: unknown): unknown[] | undefined {
  if (value instanceof Set || value instanceof Map) return [...value];
  if (!(value instanceof pulumi.Config)) return undefined;
  const settings = Object.entries(pulumi.runtime.allConfig());
  return settings.filter(([key]) => key.startsWith(`${value.name}:`)).sort();
}

async function closureOf(callback: () => unknown, seen = new Set<unknown>()): Promise<Closure> {
  const hidden: unknown[] = [];
  let isWhole = true;
  const serialize = (value: unknown): boolean => {
    const contents = seen.has(value) ? undefined : contentsOf(value);
    if (contents) hidden.push(contents);
    seen.add(value);
    isWhole &&= isPlain(value);
    return isPlain(value);
  };
  const { text } = await pulumi.runtime.serializeFunction(callback, { serialize });
  return { text: hidden.length > 0 ? text + (await closureOf(() => hidden, seen)).text : text, isWhole };
}

/** Await it before any callback runs, since one may change what it captures, such as a cache. */
export async function noteCallbacks({ discover, filter, mapHostnames, customKinds }: KubernetesDnsArgs): Promise<void> {
  if (!discover) return;
  const parts = [filter, mapHostnames, ...listAt(customKinds).filter(isMap).flatMap(Object.values)];
  for (const callback of parts.filter((part) => typeof part === "function")) {
    if (!closures.has(callback))
      closures.set(
        callback,
        closureOf(callback).catch(() => undefined),
      );
    await closures.get(callback);
  }
}

/** Pulumi cannot serialize some functions, such as an arrow that uses `this`. Those count by their own text. */
export const callbackText = async (callback: object): Promise<string> =>
  (await closures.get(callback))?.text ?? String(callback);

/** The text for `loadCallback`. Undefined where the function might answer otherwise in another process. */
export async function portableText(callback: object): Promise<string | undefined> {
  const closure = await closures.get(callback);
  return closure?.isWhole && !READS_SURROUNDINGS.test(closure.text) ? closure.text : undefined;
}

export function loadCallback<T>(text: string): T {
  const exports: { handler?: T } = {};
  compileFunction(text, ["exports"])(exports);
  return exports.handler as T;
}
