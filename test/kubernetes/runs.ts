// Derives from a cluster's objects run after run, with the memory that a component would keep between them.
import { expect, test } from "vitest";
import { kindOf } from "../../provider/kubernetes/kinds";
import { kubeObject } from "../../provider/kubernetes/objects/source";
import { derive, type Options } from "./derive";

export const discovered = (manifests) =>
  manifests.map((manifest) => ({
    ...kubeObject(kindOf(manifest.kind, manifest.apiVersion)!, manifest, "with no name"),
    discovered: true,
  }));

/** The last of the runs. Each is a list of discovered objects, or has `objects`, `passed`, `unread` and other options. */
export function after(runs, options: Options = {}) {
  let [live, last] = [options.live, undefined];
  for (const run of runs) {
    const { objects = [], passed = [], unread = [], ...own } = Array.isArray(run) ? { objects: run } : run;
    const found = { objects: discovered(objects), referred: [], unread: discovered(unread) };
    last = derive(passed, { ...options, ...own, discovered: found, live });
    live = last.derived.records.map(({ remembered }) => remembered);
  }
  return { ...last, live };
}

/** A title, the runs, the records of the last, and a pattern for each of its warnings. Repeating it changes nothing. */
export function histories(rows) {
  for (const [title, runs, records, warnings = [], options] of rows) {
    test(title, () => {
      const last = after(runs, options);
      expect(last.records).toEqual(records);
      expect(last.warnings).toEqual(warnings.map((pattern) => expect.stringMatching(pattern)));
      expect(after([...runs, runs.at(-1)], options).records).toEqual(records);
    });
  }
}
