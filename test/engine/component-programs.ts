// What the tests of a component's memory have in common.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { diffOf } from "../cli/command";
import { succeeded, type Stack } from "../support";

/** Makes the stack's state what a release with no memory would have left. */
export async function forgetMemory(stack: Stack) {
  const file = join(stack.folder, "state.json");
  const withoutMemory = (key, value) => (key === "__memory" ? undefined : value);
  writeFileSync(file, JSON.stringify(await stack.state(), withoutMemory));
  succeeded(await stack.run(["stack", "import", "--file", file]));
}

/** A preview's steps other than `same`, and what `diff --max-deletes 0` makes of it. */
export async function review(stack: Stack, options = {}) {
  const preview = await stack.previewJson(options);
  const steps = (preview.steps ?? []).filter(({ op }) => op !== "same");
  return {
    steps: steps.map(({ op, urn }) => `${op} ${urn.split("::").at(-1)}`).sort(),
    ...(await diffOf(stack, preview, "--max-deletes", "0")),
  };
}
