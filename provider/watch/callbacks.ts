// A function among a component's arguments as text, with the values that it captures: an allow-list beside a `filter`
// decides as much as the function does.
import { compileFunction } from "node:vm";
import * as pulumi from "@pulumi/pulumi";
import { isMap, listAt } from "../kubernetes/objects/manifest";
import type { KubernetesDnsArgs } from "../program/kubernetes-dns/args";

type Callbacks = Pick<KubernetesDnsArgs, "filter" | "mapHostnames" | "customKinds">;

interface Closure {
  readonly text: string;
  /** Whether the text holds all that the function captures. */
  readonly isWhole: boolean;
}

const closures = new WeakMap<object, Closure>();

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

function functionsIn({ filter, mapHostnames, customKinds }: Callbacks): (() => unknown)[] {
  const parts = [filter, mapHostnames, ...listAt(customKinds).filter(isMap).flatMap(Object.values)];
  return parts.filter((part) => typeof part === "function");
}

/** Await it before any callback runs, since one may change what it captures, such as a cache. */
export async function noteCallbacks(args: KubernetesDnsArgs): Promise<void> {
  for (const callback of args.discover ? functionsIn(args) : []) {
    // Pulumi cannot serialize some functions, such as an arrow that uses `this`.
    const closure = closures.get(callback) ?? (await closureOf(callback).catch(() => undefined));
    if (!closures.has(callback)) closures.set(callback, closure ?? { text: String(callback), isWhole: false });
  }
}

const textOf = (callback: object): string => closures.get(callback)?.text ?? String(callback);

/** All that can be told of what a function goes by: its text, what it captures, and the variables that it names. */
export function callbackText(callback: object): string {
  const text = textOf(callback);
  const words = new Set(text.includes("process.env") ? text.match(/\w{2,}/g) : []);
  const variables = Object.entries(process.env).filter(([name]) => words.has(name));
  return text + variables.sort().join();
}

/** The text for `loadCallbacks`. Undefined where any of the functions might answer otherwise in another process. */
export function packCallbacks({ filter, mapHostnames, customKinds }: Callbacks): string | undefined {
  const callbacks = { filter, mapHostnames, customKinds };
  const isPortable = (one: object): unknown => closures.get(one)?.isWhole && !READS_SURROUNDINGS.test(textOf(one));
  const packed = (_: string, part: unknown): unknown =>
    typeof part === "function" ? { code: textOf(part) } : (part ?? undefined);
  return functionsIn(callbacks).every(isPortable) ? JSON.stringify(callbacks, packed) : undefined;
}

export function loadCallbacks(text = "{}"): Callbacks {
  return JSON.parse(text, (_, part: { code?: string }) => {
    const exports = { handler: part };
    if (part.code) compileFunction(part.code, ["exports"])(exports);
    return exports.handler;
  }) as Callbacks;
}
