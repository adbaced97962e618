// Which lists a query takes, and which of their objects count. The lists come from a cluster, or from the watcher.
import { containsUnknown } from "../../dns/unknown";
import { balancerServices } from "../decide/scheme";
import { objectKey, referenceKey } from "../objects/cluster";
import { isAddOn, kindWithId } from "../kinds";
import type { Kind, SettingsWithKinds } from "../kinds/descriptor";
import { kubeObject, type KubeObject, type Reference } from "../objects/source";

export interface Selection {
  readonly kinds: readonly Kind[];
  /** Default: all. */
  readonly namespaces?: readonly string[];
  readonly labelSelector?: string;
  /** The component's. What an object refers to may depend on them. */
  readonly settings?: SettingsWithKinds;
}

export interface Selected {
  /** The objects that the query selects. */
  readonly objects: readonly KubeObject[];
  /** What those refer to, such as Gateways and Nodes. They publish nothing themselves. */
  readonly referred: readonly KubeObject[];
}

/** One list. */
export interface Scope {
  readonly kind: Kind;
  readonly namespace?: string;
  readonly labelSelector?: string;
  /** Whether it is wanted for what other objects refer to. */
  readonly referred?: boolean;
  /** Whether it counts as empty where it is forbidden. */
  readonly optional?: boolean;
}

export type List = (scope: Scope) => Promise<readonly unknown[]>;

export function scopeKey({ kind, namespace, labelSelector }: Scope): string {
  return JSON.stringify([kind.id, namespace, labelSelector]);
}

function scopesOf(kind: Kind, { namespaces, labelSelector }: Selection): Scope[] {
  const places = kind.clusterWide || namespaces === undefined ? [undefined] : [...new Set(namespaces)];
  return places.map((namespace) => ({ kind, namespace, labelSelector }));
}

type ByKey = ReadonlyMap<string, KubeObject>;

/** Asks for each list once. */
function objectLists(list: List): (scope: Scope) => Promise<ByKey> {
  const lists = new Map<string, Promise<ByKey>>();
  const read = async (scope: Scope): Promise<ByKey> => {
    const items = await list(scope);
    const objects = items.map((item) => ({ ...kubeObject(scope.kind, item, "with no name"), discovered: true }));
    return new Map(objects.map((object) => [objectKey(object), object]));
  };
  return (scope) => {
    // An optional list may be empty only because it is forbidden.
    const key = `${scopeKey(scope)} ${scope.optional}`;
    const objects = lists.get(key) ?? read(scope);
    lists.set(key, objects);
    return objects;
  };
}

/** What the objects refer to need not match the query: a route's Gateway is often another team's. */
async function referredBy(
  objects: readonly KubeObject[],
  settings: SettingsWithKinds | undefined,
  listOf: (scope: Scope) => Promise<ByKey>,
): Promise<KubeObject[]> {
  const found = new Set(objects.map(objectKey));
  // Nodes that the program passes take the place of the cluster's.
  const hasNodes = objects.some(({ kind }) => kind.id === "Node");
  const isOpen = (need: Reference): need is Reference & { namespace?: string } =>
    !containsUnknown(need) && !(hasNodes && need.kind === "Node");
  const referred: KubeObject[] = [];
  for (let fresh = objects; fresh.length > 0;) {
    const needs = fresh
      .flatMap((object) => [...(object.kind.needs?.(object, settings) ?? []), ...balancerServices(object)])
      .filter(isOpen);
    const start = referred.length;
    for (const need of new Map(needs.map((one) => [JSON.stringify(one), one])).values()) {
      const [kind, key] = [kindWithId(need.kind), referenceKey(need)];
      if (kind === undefined || found.has(key)) continue;
      const list = await listOf({ ...need, kind, referred: true });
      for (const object of need.name === undefined ? list.values() : [list.get(key)]) {
        if (object === undefined || found.has(objectKey(object))) continue;
        found.add(objectKey(object));
        referred.push(object);
      }
    }
    fresh = referred.slice(start);
  }
  return referred;
}

/** The objects that the query selects. */
export async function selectedBy(selection: Selection, list: List): Promise<KubeObject[]> {
  const listOf = objectLists(list);
  // One list at a time for each kind, so that many namespaces do not flood the server.
  const ofKind = async (kind: Kind): Promise<KubeObject[]> => {
    const all = new Map<string, KubeObject>();
    for (const scope of scopesOf(kind, selection)) (await listOf(scope)).forEach((object, key) => all.set(key, object));
    return [...all.values()];
  };
  return (await Promise.all([...new Set(selection.kinds)].map(ofKind))).flat();
}

/** @param passed The objects that the program has already. What they refer to is listed too. */
export async function select(selection: Selection, passed: readonly KubeObject[], list: List): Promise<Selected> {
  const objects = await selectedBy(selection, list);
  // An add-on that nothing reads must not take rights. It may serve another of its group, as Istio's Gateway does.
  const groups = (selection.settings?.kinds ?? selection.kinds).map(({ group }) => group);
  const inUse = passed.filter(({ kind }) => !isAddOn(kind) || groups.includes(kind.group));
  return { objects, referred: await referredBy([...inUse, ...objects], selection.settings, objectLists(list)) };
}
