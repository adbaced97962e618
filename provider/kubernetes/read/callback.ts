// Calls the user's functions. Their argument notes what they read of it: a result that rests on an unknown is unknown,
// and one that rests on a secret is secret.
import { messageOf, printable, UserError } from "../../base/errors";
import { UNKNOWN } from "../../dns/unknown";
import { at, isMap, nameOf, namespaceOf } from "../objects/manifest";
import type { KubeObject, Path, Source } from "../objects/source";
import type { KubernetesObject } from "./callback-args";

interface Callback<T> {
  /** The argument that holds it. */
  readonly name: string;
  readonly call: (object: KubernetesObject) => unknown;
  /** Undefined rejects the result. */
  readonly parse: (result: unknown) => T | undefined;
  /** What it has to return, for the error. */
  readonly expected: string;
  /** Whether it gets a secret besides the object. */
  readonly secret?: boolean;
}

interface Called<T> {
  /** Undefined while it is unknown. */
  readonly result?: T;
  /** To be added to the `via` of what follows from the result. It is there only if that is secret. */
  readonly via: readonly Source[];
}

interface Seen {
  unknown: boolean;
  secret: boolean;
}

/** @param secrets Relative to `value`. */
function watchedCopy(value: unknown, secrets: readonly Path[], seen: Seen): unknown {
  if (typeof value !== "object" || value === null) return value;
  const copy = (Array.isArray(value) ? [] : {}) as Record<string, unknown>;
  for (const key of Object.keys(value)) {
    const part = (value as Record<string, unknown>)[key];
    const within =
      secrets.length === 0 ? secrets : secrets.filter(([first]) => first === key).map((path) => path.slice(1));
    const unknown = part === UNKNOWN;
    const secret = within.some((path) => path.length === 0);
    const copied = unknown ? undefined : watchedCopy(part, within, seen);
    if (unknown || secret) {
      const get = (): unknown => {
        seen.unknown ||= unknown;
        seen.secret ||= secret;
        return copied;
      };
      Object.defineProperty(copy, key, { get, set: () => {}, enumerable: true });
    } else if (key !== "__proto__") copy[key] = copied;
  }
  return copy;
}

function completed({ kind, manifest }: KubeObject): object {
  const given = at(manifest, "metadata");
  const metadata = Object.assign({}, isMap(given) ? given : {}, {
    name: nameOf(manifest) ?? "",
    namespace: namespaceOf(manifest),
    labels: at(given, "labels") ?? {},
    annotations: at(given, "annotations") ?? {},
  });
  const [spec = {}, status = {}] = [at(manifest, "spec"), at(manifest, "status")];
  return { kind: kind.name, group: kind.group, metadata, spec, status };
}

/** Throws a `UserError` that names the object if the function throws, or returns what it should not. */
export function callBack<T>(object: KubeObject, { name, call, parse, expected, secret }: Callback<T>): Called<T> {
  const seen = { unknown: false, secret: secret === true || object.secrets.some((path) => path.length === 0) };
  const failure = (cause: string): UserError =>
    new UserError(
      `\`${name}\` failed${object.discovered ? "" : ` for ${object.label}, so no record was changed or deleted`}. ${cause}`,
    );
  let returned: unknown;
  try {
    returned = call(watchedCopy(completed(object), object.secrets, seen) as KubernetesObject);
  } catch (error) {
    if (!seen.unknown) throw failure(`It threw: ${seen.secret ? "[secret]" : printable(messageOf(error))}`);
  }
  const result = parse(returned);
  if (result === undefined && !seen.unknown)
    throw failure(`It must return ${expected}, and not as a promise or an Output.`);
  const via = seen.secret ? [{ label: object.label, secretNames: true, secretValues: true }] : [];
  return { result: seen.unknown ? undefined : result, via };
}

function listOfStrings(result: unknown): string[] | undefined {
  return Array.isArray(result) && result.every((item) => typeof item === "string") ? [...result] : undefined;
}

export function callForList(
  object: KubeObject,
  name: string,
  call: Callback<never>["call"],
  secret = false,
): Called<string[]> {
  return callBack(object, { name, call, secret, parse: listOfStrings, expected: "a list of strings" });
}
