// Runs the whole derivation on manifests, and gives each record as a line:
//
//   www A 192.0.2.1 (TTL 300)      names are relative to example.com; `private` precedes one in a private zone
//   www pending | unknown | held   a held record also shows its type and set identifier, if it has any
import { expect, test } from "vitest";
import { describeSets } from "../../provider/dns/record-set";
import { containsUnknown } from "../../provider/dns/unknown";
import type { Zone } from "../../provider/dns/zone";
import { knownKind } from "../../provider/kubernetes/kinds/index";
import { Cluster } from "../../provider/kubernetes/cluster";
import { messagesOf, skipsOf } from "../../provider/kubernetes/warning";
import type { Draft } from "../../provider/kubernetes/draft";
import { settleSite } from "../../provider/kubernetes/outcome";
import { placeMentions, type Slot } from "../../provider/kubernetes/placement";
import { kubeObject } from "../../provider/kubernetes/source";
import type { Settings } from "../../provider/kubernetes/endpoint";
import { wishesOf } from "../../provider/kubernetes/read";

export const PUBLIC = { id: "ZPUBLIC", name: "example.com", private: false };
export const PRIVATE = { id: "ZPRIVATE", name: "example.com", private: true };

type Manifest = { apiVersion: string; kind: string };
export type Options = Settings & { zones?: Zone[] };

function describeDraft({ type, setIdentifier }: Slot<unknown>, draft: Draft | undefined) {
  if (draft === undefined) return ["held", type, setIdentifier].filter(Boolean).join(" ");
  if (draft.sets.length === 0) return containsUnknown(draft.args) ? "unknown" : "pending";
  return describeSets(draft.dualStack ? [...draft.sets, { ...draft.sets[0], type: "AAAA" }] : draft.sets);
}

export function derive(manifests: Manifest[], { zones = [PUBLIC], ...settings }: Options = {}) {
  const objects = manifests.flatMap((manifest) => {
    const kind = knownKind(manifest.kind, manifest.apiVersion);
    return kind ? [kubeObject(kind, manifest, "unnamed")] : [];
  });
  const { wishes, notices } = wishesOf(new Cluster(objects), settings);
  const { sites, notices: misplaced, partial } = placeMentions(wishes, zones, settings);
  notices.push(...misplaced);
  const children = sites.flatMap((site) => {
    const settled = settleSite(site, settings);
    notices.push(...settled.notices);
    const name = `${site.zone.private ? "private " : ""}${site.hostname.replace(/\.example\.com$/, "")}`;
    return site.slots.map((slot, index) => ({ name, site, slot, draft: settled.drafts[index] }));
  });
  const records = children.map(({ name, slot, draft }) => `${name} ${describeDraft(slot, draft)}`);
  return { children, records, warnings: messagesOf(notices), skipped: skipsOf(notices), partial };
}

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
