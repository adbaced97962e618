import { ESLint } from "eslint";
import { expect, test } from "vitest";
import { checkout } from "../../scripts/toolchain";

const RULE = "@typescript-eslint/no-restricted-imports";
const eslint = new ESLint({ cwd: checkout, ruleFilter: ({ ruleId }) => ruleId === RULE });

test.each([
  ["program/a.ts", 'export * from "../lifecycle/a"', true],
  ["lifecycle/a.ts", 'export * from "../program/a"', false],
  ["kubernetes/kinds/a.ts", 'export type { A } from "../../program/a"', false],
  ["program/a.ts", 'export * from "../watch/program-side"', true],
  ["program/a.ts", 'export * from "../watch/loop"', false],
  ["lifecycle/a.ts", 'export * from "../inspect/a"', false],
  ["dns/a.ts", 'export * from "../ownership"', false],
  ["program/a.ts", 'export * from "../index"', false],
  ["testing/a.ts", 'export * from "../dns/name"', false],
  ["index.ts", 'export * from "./testing"', false],
  ["route53/a.ts", 'export * from "@aws-sdk/client-route-53"', true],
  ["cli/a.ts", 'export type { Change } from "@aws-sdk/client-route-53"', false],
  ["program/a.ts", 'export type { core } from "@pulumi/kubernetes"', true],
  ["program/a.ts", 'export { core } from "@pulumi/kubernetes"', false],
  ["kubernetes/a.ts", 'export type { Input } from "@pulumi/pulumi"', true],
  ["ownership/a.ts", 'export { log } from "@pulumi/pulumi"', false],
])("in provider/%s, may ESLint pass `%s`? %s", async (file, code, allowed) => {
  const [result] = await eslint.lintText(code, { filePath: `provider/${file}` });
  const rules = result!.messages.map(({ ruleId }) => ruleId);
  expect(rules).toEqual(allowed ? [] : [RULE]);
});
