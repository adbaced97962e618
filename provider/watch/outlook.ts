// What a run would make of the cluster as it is now. These are the run's own steps, on the watcher's copy of the objects.
import { createHash } from "node:crypto";
import { defined } from "../base/defined";
import { decide, readDesired, type DerivedRecord, type DeriveOptions } from "../kubernetes/derive";
import type { ClusterList } from "../kubernetes/discovery/lister";
import { scopeKey, select, type Selected } from "../kubernetes/discovery/select";
import { absent } from "../kubernetes/guard/deletions";
import { guardFully, type Guarded } from "../kubernetes/guard/guard";
import { recall, withContested } from "../kubernetes/guard/recall";
import type { Remembered } from "../kubernetes/guard/remembered";
import { kindsWith } from "../kubernetes/kinds";
import { customKind } from "../kubernetes/kinds/custom";
import type { Kind } from "../kubernetes/kinds/descriptor";
import { at, nameOf, namespaceOf, textAt } from "../kubernetes/objects/manifest";
import type { KubeObject } from "../kubernetes/objects/source";
import { whyDistrusted } from "../program/kubernetes-dns/discovery";
import { strictFailure } from "../program/kubernetes-dns/guard";
import { ownInputs, type OwnInputs } from "../program/kubernetes-dns/own-inputs";
import { skippedBy } from "../program/kubernetes-dns/skipped";
import { loadCallbacks } from "./callbacks";
import { requestsOf, type ObjectReference, type Request } from "./hosts";
import { essenceOf, keyOf } from "./informer";
import type { Briefing } from "./report";

/** The items of a list as they are now. Undefined leaves them as the run read them. */
export type Current = (listing: ClusterList) => readonly unknown[] | undefined;

/** One child, as a run would register it. */
export interface Wish {
  readonly record: DerivedRecord;
  /** Left out where only the program can tell, as for a stated hostname. */
  readonly inputs?: OwnInputs;
  readonly hasSets?: boolean;
  /** It changes whenever a run would store something else of the child. */
  readonly signature: string;
}

export interface Outlook {
  /** By child. */
  readonly wishes: ReadonlyMap<string, Wish>;
  /** The children that nothing asks for any more. */
  readonly absent: ReadonlySet<string>;
  /** A digest of whatever else a run would find different. */
  readonly rest: string;
  /** A run would fail, and write nothing. */
  readonly fails?: boolean;
  /** An object refers to a list that the last run had no need of. */
  readonly lacksLists?: boolean;
  requests(): readonly Request[];
  /** By label, the discovered objects. */
  references(): ReadonlyMap<string, ObjectReference>;
}

interface Past extends Omit<Guarded["memory"], "hostsBefore"> {
  /** The component's claims. */
  readonly claimed: readonly Remembered[];
}

interface Read {
  readonly options: DeriveOptions & { readonly discovered: Selected };
  readonly passed: readonly KubeObject[];
  readonly lacksLists: boolean;
  readonly references: Outlook["references"];
}

function digestOf(parts: readonly string[]): string {
  return parts.reduce((hash, part) => hash.update(part), createHash("sha256")).digest("hex");
}

/** As text, with each source as its label and what a `filter` can read of it. */
function described(part: unknown): string {
  const header = (source: unknown): unknown[] => [
    at(source, "label"),
    ...["labels", "annotations"].map((field) => at(source, "manifest", "metadata", field)),
  ];
  return JSON.stringify(part, (_, value: unknown) => (at(value, "manifest") ? header(value) : value));
}

function inOrder(items: readonly unknown[]): unknown[] {
  const byName = new Map(items.map((item) => [keyOf(item), item]));
  return [...byName.keys()].sort().map((name) => byName.get(name));
}

/** The items of a list do not name their version, but its path does. */
function referenceTo({ kind, manifest }: KubeObject, path = ""): ObjectReference {
  const [, core, grouped] = /^\/(?:api\/([^/]+)|apis\/([^/]+\/[^/]+))/.exec(path) ?? [];
  const [name, namespace] = [String(nameOf(manifest)), namespaceOf(manifest) as string | undefined];
  const uid = textAt(manifest, "metadata", "uid") ?? "";
  return defined({ apiVersion: core ?? grouped ?? "", kind: kind.name, namespace, name, uid });
}

async function read({ recipe, listings }: Briefing, current: Current): Promise<Read> {
  const { customKinds = [], ...callbacks } = loadCallbacks(recipe.callbacks);
  const kinds = kindsWith(customKinds.map(customKind));
  const kindsOf = (ids?: readonly string[]): Kind[] | undefined => ids?.flatMap((id) => kinds.get(id) ?? []);
  const settings: DeriveOptions = {
    ...recipe.options,
    ...callbacks,
    kinds: kindsOf(recipe.options.kinds),
    statements: recipe.statements.map((statement) => ({ ...statement, object: Promise.resolve(undefined) })),
  };
  const passed = recipe.passed.flatMap((object) => kindsOf([object.kind])?.map((kind) => ({ ...object, kind })) ?? []);
  const selection = { ...recipe.selection, kinds: kindsOf(recipe.selection.kinds) ?? [], settings };
  // All lists are taken at one moment.
  const lists = new Map(listings.map((one) => [one.key, { ...one, items: inOrder(current(one) ?? one.items) }]));
  const paths = new Map<string, string | undefined>();
  let lacksLists = false;
  const discovered = await select(selection, passed, async (scope) => {
    const listing = lists.get(scopeKey(scope));
    if (listing) paths.set(scope.kind.id, listing.path ?? paths.get(scope.kind.id));
    else lacksLists = true;
    return listing?.items ?? [];
  });
  const references = (): Map<string, ObjectReference> =>
    new Map(discovered.objects.map((object) => [object.label, referenceTo(object, paths.get(object.kind.id))]));
  return { options: { ...settings, discovered }, passed, lacksLists, references };
}

function wishOf(record: DerivedRecord): Wish {
  const { outcome, remembered, endpoints } = record;
  if (outcome instanceof Promise) return { record, signature: described(endpoints) };
  const inputs = ownInputs(remembered, outcome);
  return {
    record,
    inputs,
    hasSets: Boolean(outcome.draft?.sets.length),
    signature: JSON.stringify([inputs, remembered]),
  };
}

export async function outlookOf(briefing: Briefing, past: Past, current: Current = () => undefined): Promise<Outlook> {
  const { recipe, listings, situation } = briefing;
  const { options, passed, lacksLists, references } = await read(briefing, current);
  const desired = readDesired(passed, options);
  if (recipe.opaque) {
    const { onlyFilters, requests } = recipe.opaque;
    // A filter only leaves hosts out, so an object that has none even without it does not count.
    const parts = onlyFilters
      ? [...desired.placed, ...desired.warnings].map(described)
      : listings.flatMap((listing) => inOrder(current(listing) ?? listing.items).map(essenceOf));
    const rest = digestOf(parts);
    return { wishes: new Map(), absent: new Set(), rest, lacksLists, requests: () => requests, references };
  }

  const recalled = await withContested(past.records, desired.endpoints, async () => past.claimed);
  const derived = decide(desired, { ...options, live: recalled });
  const { records: wanted, warnings } = derived;
  const guarded = await guardFully(
    { ...situation, wanted, recalled, formerCluster: past.cluster, maxDeletes: options.maxDeletes },
    async () => ({ recalled: recall(past.records, past.claimed, false) }),
  );
  const isFaulted = recipe.options.strict && (guarded.withheld ?? strictFailure(recipe.name, warnings));
  const asked = wanted.map(({ remembered }) => remembered);
  return {
    wishes: new Map(guarded.written.map((record) => [record.remembered.child, wishOf(record)])),
    absent: new Set(absent(past.records, asked).map(({ child }) => child)),
    rest: digestOf(skippedBy(warnings).map(described)),
    fails: Boolean(isFaulted || whyDistrusted(recipe.name, derived, options.discovered, recipe.allowEmpty)),
    ...{ lacksLists, references },
    requests: () => requestsOf(wanted, warnings),
  };
}
