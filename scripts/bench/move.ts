// The move from `aws.route53.Record`. The stand-in for the AWS provider deploys the records first.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { PulumiCli } from "../toolchain";
import type { Report } from "./cases";
import { expectRecords, measure, withRig, ZONE } from "./measure";
import { benchStack } from "./stack";

const COUNT = 500;
const MOST_REQUESTS = COUNT / 5;

const programWith = (library: string): string => `const { route53 } = require("${library}");
  for (let i = 0; i < ${COUNT}; i++) {
    new route53.Record("h" + i, { zoneId: "${ZONE.id}", name: "h" + i, type: "A", ttl: 60, records: ["192.0.2.1"] });
  }`;

export function measureMove(pulumi: PulumiCli, report: Report): Promise<void> {
  return withRig({}, async (rig) => {
    // That provider sends a request a record, and more at once would only be throttled.
    const flags = ["--parallel", "1"];
    const stack = benchStack(rig, pulumi, "a", { program: programWith("@pulumi/aws"), flags, checkpoints: false });
    await measure(rig, () => [stack.run("create")]);
    flags[1] = "256";
    writeFileSync(join(stack.project, "index.js"), programWith("pulumi-kube-route53"));
    const figures = await measure(rig, () => [stack.run("create")]);
    expectRecords(rig, COUNT);
    report(`${COUNT} records`, "move", { ...figures, ...stack.sizes() });
    if (figures.requests > MOST_REQUESTS) throw new Error(`The move may take ${MOST_REQUESTS} requests.`);
    report(`${COUNT} records`, "preview", await measure(rig, () => [stack.run("preview")]));
  });
}
