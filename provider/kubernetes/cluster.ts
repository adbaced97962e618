import type { Kind } from "./kinds/index";
import { nameOf, namespaceOf } from "./manifest";
import type { KubeObject } from "./source";

export interface Reference {
  readonly kind: Kind;
  readonly namespace?: string;
  readonly name: string | undefined;
}

export function referenceKey({ kind, namespace = "default", name }: Reference): string {
  return `${kind} ${namespace}/${name}`;
}

export function objectKey({ kind, manifest }: KubeObject): string {
  return referenceKey({ kind, namespace: namespaceOf(manifest), name: nameOf(manifest) });
}

/** All the objects, for those that refer to others. */
export class Cluster {
  readonly nodes: readonly KubeObject[];
  private readonly byKey: ReadonlyMap<string, KubeObject>;
  private readonly memos = new Map<string, unknown>();

  /**
   * @param objects Those whose hosts are published.
   * @param referred Those that are only looked up.
   * @param partial Whether there may be more objects than a preview can know.
   */
  constructor(
    readonly objects: readonly KubeObject[],
    referred: readonly KubeObject[] = [],
    readonly partial = false,
  ) {
    const all = [...referred, ...objects];
    this.nodes = all.filter((object) => object.kind === "Node");
    this.byKey = new Map(all.map((object) => [objectKey(object), object]));
  }

  find(reference: Reference): KubeObject | undefined {
    return this.byKey.get(referenceKey(reference));
  }

  /** Computes something about the whole cluster once, however many objects need it. */
  once<T>(key: string, compute: () => T): T {
    if (!this.memos.has(key)) this.memos.set(key, compute());
    return this.memos.get(key) as T;
  }
}
