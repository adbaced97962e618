// The move from `aws.route53.Record`. The stand-in for the AWS provider deploys the records first.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { startEmulator } from "../../provider/testing";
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
    const settings = { program: programWith("@pulumi/aws"), flags: ["--parallel", "256"], checkpoints: false } as const;
    const stack = benchStack(rig, pulumi, "a", settings);
    // That provider sends a request a record, so it deploys to an emulator with no limits, whose zone is then copied.
    const unlimited = await startEmulator({ zones: [ZONE] });
    stack.env.AWS_ENDPOINT_URL = unlimited.endpoint;
    await measure(rig, () => [stack.run("create")]).finally(() => unlimited.close());
    const sets = unlimited.recordSets(ZONE.id).filter(({ Type }) => Type === "A");
    rig.emulator.change(
      ZONE.id,
      sets.map((set) => ({ Action: "CREATE", ResourceRecordSet: set })),
    );
    stack.env.AWS_ENDPOINT_URL = rig.emulator.endpoint;

    writeFileSync(join(stack.project, "index.js"), programWith("pulumi-kube-route53"));
    const figures = await measure(rig, () => [stack.run("create")]);
    expectRecords(rig, COUNT);
    report(`${COUNT} records`, "move", { ...figures, ...stack.sizes() });
    if (figures.requests > MOST_REQUESTS) throw new Error(`The move may take ${MOST_REQUESTS} requests.`);
    report(`${COUNT} records`, "preview", await measure(rig, () => [stack.run("preview")]));
  });
}
