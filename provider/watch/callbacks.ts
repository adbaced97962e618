// A function among a component's arguments as text, with the values that it captures: an allow-list beside a `filter`
// decides as much as the function does.
import * as pulumi from "@pulumi/pulumi";
import { isMap, listAt } from "../kubernetes/objects/manifest";
import type { KubernetesDnsArgs } from "../program/kubernetes-dns/args";

const texts = new WeakMap<object, Promise<string | undefined>>();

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

async function closureOf(callback: () => unknown, seen = new Set<unknown>()): Promise<string> {
  const hidden: unknown[] = [];
  const serialize = (value: unknown): boolean => {
    const contents = seen.has(value) ? undefined : contentsOf(value);
    if (contents) hidden.push(contents);
    seen.add(value);
    return isPlain(value);
  };
  const { text } = await pulumi.runtime.serializeFunction(callback, { serialize });
  return hidden.length > 0 ? text + (await closureOf(() => hidden, seen)) : text;
}

/** Await it before any callback runs, since one may change what it captures, such as a cache. */
export async function noteCallbacks({ discover, filter, mapHostnames, customKinds }: KubernetesDnsArgs): Promise<void> {
  if (!discover) return;
  const parts = [filter, mapHostnames, ...listAt(customKinds).filter(isMap).flatMap(Object.values)];
  for (const callback of parts.filter((part) => typeof part === "function")) {
    if (!texts.has(callback))
      texts.set(
        callback,
        closureOf(callback).catch(() => undefined),
      );
    await texts.get(callback);
  }
}

/** Pulumi cannot serialize some functions, such as an arrow that uses `this`. Those count by their own text. */
export const callbackText = async (callback: object): Promise<string> =>
  (await texts.get(callback)) ?? String(callback);
