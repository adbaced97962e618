import { allKnown, containsUnknown } from "../../dns/unknown";
import { nameOf, namespaceOf } from "./manifest";
import type { KubeObject, Reference } from "./source";

export function referenceKey({ kind, namespace = "default", name }: Reference): string {
  return `${kind} ${String(namespace)}/${String(name)}`;
}

export function objectKey({ kind, manifest }: KubeObject): string {
  return referenceKey({ kind: kind.id, namespace: namespaceOf(manifest), name: nameOf(manifest) });
}

/** All the objects, for those that refer to others. */
export class Cluster {
  readonly all: readonly KubeObject[];
  private readonly byKey: ReadonlyMap<string, KubeObject>;
  private readonly memos = new Map<string, unknown>();

  /**
   * @param objects Those whose hosts are published.
   * @param referred Those that are only looked up.
   * @param incomplete Whether there may be more objects than a preview can know.
   */
  constructor(
    readonly objects: readonly KubeObject[],
    referred: readonly KubeObject[] = [],
    readonly incomplete = false,
  ) {
    this.all = [...referred, ...objects];
    this.byKey = new Map(this.all.map((object) => [objectKey(object), object]));
  }

  find(reference: Reference): KubeObject | undefined {
    return this.byKey.get(referenceKey(reference));
  }

  /** Whether one that is not found may yet be among what a preview cannot know. */
  mayHave(reference: Reference): boolean {
    const isUnnamed = ({ manifest }: KubeObject): boolean => !allKnown([namespaceOf(manifest), nameOf(manifest)]);
    const hasUnnamed = (): boolean => this.ofKind(reference.kind).some(isUnnamed);
    return this.incomplete || containsUnknown(reference) || this.once(`unnamed ${reference.kind}`, hasUnnamed);
  }

  ofKind(id: string): readonly KubeObject[] {
    return this.once(`all ${id}`, () => this.all.filter(({ kind }) => kind.id === id));
  }

  /** Computes something about the whole cluster once, however many objects need it. */
  once<T>(key: string, compute: () => T): T {
    if (!this.memos.has(key)) this.memos.set(key, compute());
    return this.memos.get(key) as T;
  }
}
