// Sorts out `services`, `ingresses` and `objects`: lists, maps and Outputs of them, down to single objects.
import * as pulumi from "@pulumi/pulumi";
import { quoted, reasonOf, UserError } from "../../base/errors";
import type { Fault } from "../../dns/parse-declaration";
import { UNKNOWN, type Written } from "../../dns/unknown";
import { isMap } from "../../kubernetes/objects/manifest";
import { isAddOn, KINDS, kindsWith } from "../../kubernetes/kinds";
import type { Source } from "../../kubernetes/objects/source";
import type { KubernetesDnsArgs } from "./args";
import { readObject, type Found, type PassedObject, type ArgumentPosition } from "./object";
import { customKindsOf } from "./settings";
import { isDeferred, unwrap } from "../sdk/unwrap";

/** A `{ source, hostnames }`. */
export interface PassedStatement extends Source {
  readonly hostnames: readonly Written[];
  /** Waits for the source. Undefined while it is unknown. Throws a `UserError` if it cannot be one. */
  read(): Promise<PassedObject | undefined>;
}

export interface PassedSources {
  readonly objects: PassedObject[];
  readonly statements: PassedStatement[];
  /** Each reads a custom resource of an unknown kind. */
  readonly others: (() => Promise<Found>)[];
  readonly faults: Fault[];
  /** The positions of what is not known yet. */
  readonly unknown: string[];
  /** The ids of the resources that Pulumi gave in their place. */
  readonly opaque: string[];
}

/** What one entry adds to them. */
type Item = { readonly [Key in keyof PassedSources]?: PassedSources[Key][number] };

const WHAT_TO_PASS = "Pass a resource, a manifest or `{ source, hostnames }`.";
const UNDEFINED = `It is undefined, as \`chart.getResource\` gives for a wrong name. ${WHAT_TO_PASS}`;
const MANIFEST_KEYS = ["kind", "apiVersion", "metadata", "spec", "status"];

async function resolved(input: unknown, position: ArgumentPosition): Promise<[unknown, ArgumentPosition]> {
  if (!isDeferred(input)) return [input, position];
  const { value, secrets, traces } = await unwrap(input);
  return [
    value,
    { ...position, secret: position.secret || secrets.length > 0, traces: [...position.traces, ...traces] },
  ];
}

function assertObject(entry: unknown): asserts entry is Record<string, unknown> {
  if (entry === undefined || entry === null) throw new UserError(UNDEFINED);
  if (!isMap(entry)) throw new UserError(`It is a ${Array.isArray(entry) ? "list" : typeof entry}. ${WHAT_TO_PASS}`);
}

async function readSource(input: unknown, around: ArgumentPosition): Promise<PassedObject | undefined> {
  const [source, position] = await resolved(input, around);
  if (source === UNKNOWN) return undefined;
  assertObject(source);
  const found = await readObject(source, position);
  if (found === "unknown") return undefined;
  if (found !== "other kind" && position.kinds?.find(({ id }) => id === found.kind.id)?.targets) return found;
  const ids = KINDS.filter((kind) => kind.targets && !isAddOn(kind)).map(({ id }) => id);
  throw new UserError(`It has no address of its own. Pass one of: ${ids.join(", ")}.`);
}

async function readStatement(entry: Record<string, unknown>, position: ArgumentPosition): Promise<PassedStatement> {
  const { source, hostnames, ...others } = entry;
  const { value, secrets } = await unwrap(hostnames);
  const names = value === UNKNOWN ? [UNKNOWN] : value;
  const faults = [
    ...Object.keys(others).map((key) => `${quoted(key)} is not known here. Use: source, hostnames.`),
    ...(Array.isArray(names) && names.every((name) => typeof name === "string" || name === UNKNOWN)
      ? []
      : ["`hostnames` must be a list of strings."]),
    ...(source === undefined || source === null ? ["`source` is undefined. Pass a resource or a manifest."] : []),
  ];
  if (faults.length > 0) throw new UserError(faults.join(" "));
  const secret = position.secret || secrets.length > 0;
  return {
    label: position.property,
    secretNames: secret,
    secretValues: secret,
    hostnames: names as Written[],
    read: () => readSource(source, position),
  };
}

async function readEach(collection: object, position: ArgumentPosition): Promise<Item[]> {
  const entries = Array.isArray(collection) ? [...collection.entries()] : Object.entries(collection);
  const step = (key: string | number, index: number): string =>
    typeof key === "number" || position.secret ? `[${index}]` : `[${quoted(key)}]`;
  const read = entries.map(([key, entry], index) =>
    readInput(entry, { ...position, property: position.property + step(key, index) }),
  );
  return (await Promise.all(read)).flat();
}

function isKubernetesObject(value: unknown): boolean {
  return pulumi.Resource.isInstance(value) || (isMap(value) && !isDeferred(value) && typeof value.kind === "string");
}

/** A map may name one of its objects `status` or `source`, so what a key holds counts too. */
function shapeOf(entry: Record<string, unknown>): "manifest" | "list" | "statement" | "map" {
  const isField = (key: string): boolean => key in entry && !isKubernetesObject(entry[key]);
  if (typeof entry.kind === "string" && entry.kind.endsWith("List") && "items" in entry) return "list";
  if (MANIFEST_KEYS.some(isField)) return "manifest";
  const besideSource = Object.keys(entry).filter((key) => key !== "source");
  return isField("hostnames") || ("source" in entry && besideSource.every(isField)) ? "statement" : "map";
}

async function readEntry(entry: unknown, position: ArgumentPosition): Promise<Item[]> {
  if (entry === UNKNOWN) return [{ unknown: position.property }];
  if (Array.isArray(entry)) return readEach(entry, position);
  // The SDK hands over a Helm v4 chart's resource by its id or URN where it has no class for its kind.
  const isInOutput = position.kind === undefined && position.traces.length > 0 && position.property.endsWith("]");
  if (typeof entry === "string" && isInOutput) return [{ opaque: position.secret ? position.property : entry }];
  assertObject(entry);
  const shape = pulumi.Resource.isInstance(entry) ? "resource" : shapeOf(entry);
  if (shape === "statement") return [{ statements: await readStatement(entry, position) }];
  if (shape === "list") return readList(entry, position);
  if (shape === "map") return readEach(entry instanceof Map ? Object.fromEntries(entry) : entry, position);
  const found = await readObject(entry, position);
  if (found === "other kind") return [{ others: () => readObject(entry, { ...position, takesUnknown: true }) }];
  return [found === "unknown" ? { unknown: position.property } : { objects: found }];
}

/** In the API's own lists, such as a ServiceList, only the list has a kind. */
function readList({ kind, apiVersion, items }: Record<string, unknown>, position: ArgumentPosition): Promise<Item[]> {
  const typed = (item: unknown): unknown =>
    kind !== "List" && isMap(item) && !isDeferred(item)
      ? { apiVersion, kind: String(kind).slice(0, -"List".length), ...item }
      : item;
  const entries = Array.isArray(items) ? items.map(typed) : (items ?? []);
  return readInput(entries, { ...position, property: `${position.property}.items` });
}

async function readInput(input: unknown, position: ArgumentPosition): Promise<Item[]> {
  try {
    return await readEntry(...(await resolved(input, position)));
  } catch (error) {
    return [{ faults: { property: position.property, reason: reasonOf(error) } }];
  }
}

export async function readSources(args: KubernetesDnsArgs): Promise<PassedSources> {
  const kinds = [...kindsWith(customKindsOf(args)).values()];
  const read = (property: "services" | "ingresses" | "objects", kind?: string): Promise<Item[]> | Item[] =>
    args[property] === undefined ? [] : readInput(args[property], { property, kind, kinds, secret: false, traces: [] });
  const items = (
    await Promise.all([read("services", "Service"), read("ingresses", "Ingress"), read("objects")])
  ).flat();
  return {
    objects: items.flatMap((item) => item.objects ?? []),
    statements: items.flatMap((item) => item.statements ?? []),
    others: items.flatMap((item) => item.others ?? []),
    faults: items.flatMap((item) => item.faults ?? []),
    unknown: items.flatMap((item) => item.unknown ?? []),
    opaque: items.flatMap((item) => item.opaque ?? []),
  };
}
