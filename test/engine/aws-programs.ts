// Programs that use `aws.route53.Record`, and the edit that moves them.
import { writeFileSync } from "node:fs";
import { expect } from "vitest";
import type { Route53Emulator } from "../../provider/testing";
import { checkout, launch } from "../../scripts/toolchain";
import type { Stack } from "../support";
import type { Step } from "../support/scenario";
import { isMarker } from "../support/zones";

export const withAws = (body: string) => `const aws = require("@pulumi/aws");
const { route53 } = require("pulumi-kube-route53");
${body}`;

export const moved = (program: string) => program.replaceAll("new aws.route53.Record", "new route53.Record");

/** What `kube-route53 diff` says of a program. */
export async function dnsDiff(stack: Stack, program: string) {
  const file = `${stack.folder}/preview.json`;
  writeFileSync(file, JSON.stringify(await stack.previewJson({ program })));
  const cli = `${checkout}/dist/cli/main.js`;
  return (await launch(process.execPath, [cli, "diff", file], { cwd: stack.folder, env: stack.env })).output;
}

/** The names that commits change from here on, other than those of markers. */
export function changedRecords(emulator: Route53Emulator) {
  const names: string[] = [];
  emulator.onCommit(({ changes }) => {
    names.push(
      ...changes
        .map(({ ResourceRecordSet: set }) => set)
        .filter((set) => !isMarker(set))
        .map((set) => set.Name),
    );
  });
  return names;
}

/** The step that moves a deployed program, in which nothing may change but markers. */
export function move(program: string, step: Step = {}): Step {
  let changed: string[];
  return {
    title: "the move",
    ...step,
    program: moved(program),
    async before(context) {
      changed = changedRecords(context.emulator);
      await step.before?.(context);
    },
    async after(context) {
      expect(changed).toEqual([]);
      expect(context.output).not.toMatch(/\d+ (deleted|replaced)|blocked/);
      await step.after?.(context);
    },
  };
}
