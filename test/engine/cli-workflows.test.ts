import { readdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { checkout, condaTool, findProgram, launch } from "../../scripts/toolchain";

test("the example workflows pass actionlint", async ({ skip }) => {
  // With shellcheck on its PATH, actionlint checks the scripts too.
  const bin = await condaTool("actionlint", ["actionlint", "shellcheck"]);
  const actionlint = findProgram("actionlint", bin ? [bin] : undefined);
  if (actionlint === undefined) return skip("Install micromamba or actionlint to run this.");
  const cwd = join(checkout, "examples/github-actions");
  const files = readdirSync(cwd);
  expect(files).toEqual(["dns-drift.yml", "dns-preview.yml"]);
  const env = { ...process.env, PATH: [bin, process.env.PATH].filter(Boolean).join(delimiter) };
  expect(await launch(actionlint, files, { cwd, env })).toMatchObject({ exitCode: 0, output: "" });
});
