// One trial, from its first write to its report.
import { version } from "../../package.json";
import { messageOf } from "../../provider/base/errors";
import { launch } from "../toolchain";
import { contractTests, mainJob, type Trial } from "./children";
import { cleanUp } from "./clean-up";
import { HEALTH_CHECK_QUESTIONS } from "./health-check-questions";
import { answer, type Permissions } from "./question";
import { render, type Private, type Section } from "./report";
import { MARKER_QUESTIONS, SWAP_QUESTIONS } from "./swap-questions";
import { ZONE_QUESTIONS } from "./zone-questions";

export const QUESTIONS = [...SWAP_QUESTIONS, ...MARKER_QUESTIONS, ...HEALTH_CHECK_QUESTIONS, ...ZONE_QUESTIONS];

export interface Result {
  readonly report: string;
  /** Whether it ran to its end, and no test or step failed. An open question is no failure. */
  readonly passed: boolean;
  /** What kept the clean-up from finishing. */
  readonly problems: readonly string[];
}

async function privateTexts({ zone, folder }: Trial, { aliasTarget = [] }: Permissions): Promise<Private> {
  const { accessKeyId, secretAccessKey, sessionToken } = await zone.client.config.credentials();
  return [
    ...aliasTarget.map((hostname) => [hostname, "<target>"] as const),
    [zone.zone.Name?.slice(0, -1), "<zone>"],
    [zone.id, "<zone id>"],
    ...[sessionToken, secretAccessKey, accessKeyId].map((key) => [key, "<key>"] as const),
    [process.env.AWS_PROFILE, "<profile>"],
    [folder, "<scratch>"],
  ];
}

async function setting({ zone: { zone, client }, cli, folder }: Trial): Promise<Section> {
  const env = { ...process.env, PULUMI_SKIP_UPDATE_CHECK: "true" };
  const pulumi = (await launch(cli.command, ["version"], { cwd: folder, env })).stdout;
  const guardrails = zone.Features?.ChangeGuardrails?.filter(({ Status }) => Status === "ENABLED") ?? [];
  const entries = Object.entries({
    "Route 53": client.config.isCustomEndpoint
      ? "An emulator or another endpoint than AWS's own, so this report says nothing about AWS."
      : `AWS, signed for ${await client.config.region()}.`,
    Zone: zone.Config?.PrivateZone ? "Private." : "Public.",
    Guardrails: guardrails.map(({ Name }) => Name).join(", ") || "None.",
    Versions: `pulumi-kube-route53 ${version}, Node ${process.version}, Pulumi ${pulumi}`,
    Date: new Date().toISOString().slice(0, 10),
  });
  return { heading: "Setting", entries: entries.map(([title, result]) => ({ title, result })) };
}

/** It cleans up however the trial ends. */
export async function runTrial(trial: Trial, permissions: Permissions, say: (text: string) => void): Promise<Result> {
  const { zone, stop } = trial;
  const known = await privateTexts(trial, permissions);
  const sections = [await setting(trial)];
  let passed = true;
  function begin(heading: string): (title: string, result: string) => void {
    const entries: Section["entries"] = [];
    sections.push({ heading, entries });
    say(`\n${heading}`);
    return (title, result) => {
      entries.push({ title, result });
      say(`  ${title} (${/^[A-Z][a-z]+( answered)?(?=[.:])/.exec(result)?.[0] ?? "Answered"})`);
    };
  }

  try {
    for (const [heading, checks] of Object.entries({ "Contract tests": contractTests, "Main job": mainJob })) {
      const add = begin(heading);
      for await (const { title, failure } of checks(trial)) {
        passed &&= failure === undefined;
        add(title, failure === undefined ? "Passed." : `Failed: ${failure}`);
      }
    }
    const add = begin("Questions about Route 53");
    for (const question of QUESTIONS) {
      const result = await answer(question, zone, permissions);
      stop.throwIfAborted();
      add(question.text, result);
    }
  } catch (error) {
    passed = false;
    begin("Unfinished")("the rest of the trial", `Skipped: ${stop.aborted ? "It was interrupted." : messageOf(error)}`);
  }
  const add = begin("Clean-up");
  const problems = await cleanUp(zone);
  add("nothing is left", problems.length === 0 ? "Passed." : `Failed: ${problems.join(" ")}`);
  return { report: render(sections, known), passed, problems };
}
