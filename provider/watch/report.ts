// What a component tells the watcher, and how the watcher tells from it whether a run would change anything.
import { createHash } from "node:crypto";
import type { Remembered } from "../kubernetes/guard/remembered";
import { derive, type DeriveOptions } from "../kubernetes/derive";
import { KINDS, kindWithId } from "../kubernetes/kinds";
import type { Kind } from "../kubernetes/kinds/descriptor";
import { at, nameOf, namespaceOf } from "../kubernetes/objects/manifest";
import { kubeObject, type KubeObject } from "../kubernetes/objects/source";
import type { Discovery } from "../kubernetes/discovery/discover";
import type { Access } from "../kubernetes/discovery/kubeconfig";
import type { ClusterList } from "../kubernetes/discovery/lister";
import { scopeKey, select, type Selection } from "../kubernetes/discovery/select";

/** With each kind as its id. */
type Plain<T> = Omit<T, "kinds"> & { readonly kinds?: readonly string[] };

/** All that goes into a derivation besides the cluster's objects. */
interface Recipe {
  readonly selection: Plain<Selection>;
  readonly passed: readonly { readonly kind: string; readonly manifest: unknown }[];
  readonly options: Plain<DeriveOptions>;
}

/** One discovery, as plain data. It holds credentials. */
export interface Observation {
  readonly access: Access;
  readonly listings: readonly ClusterList[];
  /** Left out where the derivation calls the program's own functions, which cannot leave its process. */
  readonly recipe?: Recipe;
}

export interface Report {
  /** The component's URN. */
  readonly component: string;
  /** Why this program must not be applied: it is not what was last deployed. */
  readonly outdated?: string;
  /** Left out if the cluster was not read. */
  readonly observation?: Observation;
  /** The records that this run lets go of. */
  readonly dropped: readonly Remembered[];
  /** The `unsettled` of the last run, whose watcher may have ended before it could see to them. */
  readonly inherited?: readonly Remembered[];
}

export interface Advice {
  /** Records that an earlier run let go of, and that Pulumi kept for the sake of a resource that depends on them. */
  readonly pinned: readonly Remembered[];
  /** Those that may turn out so once this run has ended. */
  readonly unsettled: readonly Remembered[];
}

const NOISE = ["resourceVersion", "lastHeartbeatTime"];

const idsOf = (kinds?: readonly Kind[]): string[] | undefined => kinds?.map(({ id }) => id);
const kindFor = (id: string): Kind => kindWithId(id) as Kind;

export function observationOf(
  { trail }: Discovery,
  passed: readonly KubeObject[],
  options: DeriveOptions,
): Observation {
  const { selection, access, listings } = trail;
  const { discovered, statements, live, kinds, ...settings } = options;
  const hasCallbacks =
    Object.values(settings).some((value) => typeof value === "function") || kinds?.some((one) => !KINDS.includes(one));
  if (hasCallbacks) return { access, listings };
  const recipe = {
    selection: { ...selection, kinds: idsOf(selection.kinds), settings: undefined },
    passed: passed.map(({ kind, manifest }) => ({ kind: kind.id, manifest })),
    options: { ...settings, kinds: idsOf(kinds) },
  };
  return { access, listings, recipe };
}

/** An object as text, less what changes when nothing has happened to it. */
export function essenceOf(manifest: unknown): string {
  // The items of a list may lack these two.
  const { kind, apiVersion, ...rest } = (manifest ?? {}) as Record<string, unknown>;
  return JSON.stringify(rest, (key, value: unknown) => (NOISE.includes(key) ? undefined : value));
}

export const keyOf = (object: unknown): string => `${String(namespaceOf(object))}/${String(nameOf(object))}`;

function inOrder(items: readonly unknown[]): unknown[] {
  const byName = new Map(items.map((item) => [keyOf(item), item]));
  return [...byName.keys()].sort().map((name) => byName.get(name));
}

/** Each source's endpoints count, and not just the records: who gets a contested name depends on the memory. */
async function derived(recipe: Recipe, lists: ReadonlyMap<string, readonly unknown[]>): Promise<string[]> {
  const passed = recipe.passed.map(({ kind, manifest }) => kubeObject(kindFor(kind), manifest, "passed"));
  const settings = { ...recipe.options, kinds: recipe.options.kinds?.map(kindFor) };
  const selection = { ...recipe.selection, kinds: recipe.selection.kinds?.map(kindFor) ?? [], settings };
  const unlisted: string[] = [];
  const discovered = await select(selection, passed, async (scope) => {
    if (!lists.has(scopeKey(scope))) unlisted.push(scopeKey(scope));
    return lists.get(scopeKey(scope)) ?? [];
  });
  const { placed, warnings } = derive(passed, { ...settings, discovered });
  const sourcesByLabel = (_: string, value: unknown): unknown => (at(value, "manifest") ? at(value, "label") : value);
  const parts = [...placed, ...warnings];
  return [...unlisted, ...parts.map((part) => JSON.stringify(part, sourcesByLabel))];
}

/**
 * A digest that changes whenever what the component derives may.
 *
 * @param current The items of a listing as they are now. Default, and where it gives undefined: as they were read.
 */
export async function digestOf(
  { listings, recipe }: Observation,
  current: (listing: ClusterList) => readonly unknown[] | undefined = () => undefined,
): Promise<string> {
  const lists = new Map(listings.map((listing) => [listing.key, inOrder(current(listing) ?? listing.items)]));
  const hash = createHash("sha256");
  for (const part of recipe ? await derived(recipe, lists) : [...lists.values()].flat().map(essenceOf))
    hash.update(part);
  return hash.digest("hex");
}
