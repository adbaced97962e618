// Runs the whole derivation on manifests, and gives each record as a line:
//
//   www A 192.0.2.1 (TTL 300)      names are relative to example.com; `private` precedes one in a private zone
//   www pending | unknown | held   a held record also shows its type and set identifier, if it has any
import { expect, test } from "vitest";
import { describeSets } from "../../provider/dns/record-set";
import { containsUnknown } from "../../provider/dns/unknown";
import {
  derive as deriveAll,
  type DerivedRecord,
  type DeriveOptions,
  type Manifest,
} from "../../provider/kubernetes/derive";
import { kindOf, KINDS, kindsCalled } from "../../provider/kubernetes/kinds";
import type { RecordOutcome } from "../../provider/kubernetes/decide/outcome";
import { kubeObject } from "../../provider/kubernetes/objects/source";
import { messagesOf, skipsOf } from "../../provider/kubernetes/warning";

export const PUBLIC = { id: "ZPUBLIC", name: "example.com", private: false };
export const PRIVATE = { id: "ZPRIVATE", name: "example.com", private: true };

export type Options = Partial<DeriveOptions>;

function describeDraft({ type, setIdentifier, draft }: DerivedRecord & RecordOutcome) {
  if (draft === undefined) return ["held", type, setIdentifier].filter(Boolean).join(" ");
  if (draft.sets.length === 0) return containsUnknown(draft.args) ? "unknown" : "pending";
  return describeSets(draft.dualStack ? [...draft.sets, { ...draft.sets[0], type: "AAAA" }] : draft.sets);
}

export function derive(manifests: Manifest[], options: Options = {}) {
  const derived = deriveAll(manifests, { zones: [PUBLIC], ...options });
  const children = derived.records.map((record) => ({
    ...record,
    ...(record.outcome as RecordOutcome),
    namespace: (record.outcome as RecordOutcome).candidate?.namespace,
    retain: Boolean(record.remembered.retain),
    name: `${record.zone.private ? "private " : ""}${record.hostname.replace(/\.example\.com$/, "")}`,
  }));
  const records = children.map((child) => `${child.name} ${describeDraft(child)}`);
  return { derived, children, records, warnings: messagesOf(derived.warnings), skipped: skipsOf(derived.warnings) };
}

export const reading = (...kinds: string[]): Options => ({ kinds: kinds.flatMap(kindsCalled) });

/** A title, the objects, the records, and a pattern for each warning. */
export type Row = [title: string, objects: Manifest[], records: string[], warnings?: RegExp[], options?: Options];

export function table(rows: Row[]) {
  for (const [title, objects, records, warnings = [], options] of rows) {
    test(title, () => {
      const derived = derive(objects, options);
      expect(derived.records).toEqual(records);
      expect(derived.warnings).toEqual(warnings.map((pattern) => expect.stringMatching(pattern)));
    });
  }
}

export const a = (name: string, values: string, ttl = 300) => `${name} A ${values} (TTL ${ttl})`;
export const cname = (name: string, target: string) => `${name} CNAME ${target} (TTL 300)`;
export const alias = (name: string, target: string, types = ["A", "AAAA"], health = "evaluating") =>
  `${name} ${types.map((type) => `${type} alias ${target} (${health} health)`).join("; ")}`;

/** A manifest as the component passes it, with these parts of it secret. A path's steps are set apart by spaces. */
export function withSecrets(manifest: Manifest, ...paths: string[]) {
  const secrets = paths.map((path) => path.split(" ").filter(Boolean));
  return kubeObject(kindOf(manifest.kind, manifest.apiVersion)!, manifest, "objects[0]", secrets);
}

export const EVERY_KIND: Options = { kinds: KINDS.filter((kind) => kind.hosts) };

/** A record of the last run in the public zone, at a name relative to example.com. */
export const liveAt = (name: string, namespace?: string, more = {}) => ({
  child: name,
  hostname: name ? `${name}.example.com` : "example.com",
  zone: PUBLIC,
  namespace,
  ...more,
});

/** The namespace `shop` has these names live in both zones. */
export const heldByShop = (...names: string[]): Options => ({
  live: names.flatMap((name) => [liveAt(name, "shop"), liveAt(name, "shop", { zone: PRIVATE })]),
});
