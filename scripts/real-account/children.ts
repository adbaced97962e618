// The two parts of a trial that run as other programs: the contract tests, and the main job under Pulumi.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { JsonTestResults } from "vitest/reporters" with { "resolution-mode": "import" };
import { messageOf } from "../../provider/base/errors";
import { isMarkerName } from "../../provider/ownership/marker";
import { checkout, initStack, launch, sealedEnvironment, type Outcome, type PulumiCli } from "../toolchain";
import type { LaunchOptions } from "../toolchain/launch";
import { create, upsert } from "./changes";
import { address } from "./question";
import type { Sandbox } from "./sandbox";

export interface Trial {
  readonly zone: Sandbox;
  readonly cli: PulumiCli;
  /** A scratch folder. */
  readonly folder: string;
  readonly stop: AbortSignal;
}

export interface Check {
  readonly title: string;
  readonly failure?: string;
}

/** The variables that say which account is meant, and how this machine reaches it. */
const WAY_TO_AWS = /^(AWS_|NODE_EXTRA_CA_CERTS$|(HTTPS?|NO)_PROXY$)/i;

/** A stop kills the program outright, so that it cannot write while the clean-up runs. */
async function run(stop: AbortSignal, [command = "", ...args]: string[], options: LaunchOptions): Promise<Outcome> {
  stop.throwIfAborted();
  const child = launch(command, args, options);
  stop.addEventListener("abort", child.kill);
  const outcome = await child.finally(() => stop.removeEventListener("abort", child.kill));
  stop.throwIfAborted();
  return outcome;
}

export async function* contractTests({ zone, folder, stop }: Trial): AsyncGenerator<Check> {
  const file = join(folder, "contract.json");
  const vitest = [process.execPath, join(checkout, "node_modules/vitest/vitest.mjs"), "run", "--project=unit"];
  const args = ["test/testing/contract.test.ts", "--reporter=json", `--outputFile=${file}`];
  const env = { ...process.env, KUBE_ROUTE53_TRIAL: JSON.stringify({ zoneId: zone.id, label: zone.label }) };
  const { output } = await run(stop, [...vitest, ...args], { cwd: checkout, env });
  const [suite] = existsSync(file) ? (JSON.parse(readFileSync(file, "utf8")) as JsonTestResults).testResults : [];
  if (!suite?.assertionResults.length) yield { title: "the tests start", failure: suite?.message || output };
  for (const { title, status, failureMessages } of suite?.assertionResults ?? []) {
    const failure = failureMessages?.[0]?.split(/\n\s+at /)[0] ?? (suite?.message || "It did not run.");
    yield status === "passed" ? { title } : { title, failure };
  }
}

export async function* mainJob({ zone, cli, folder, stop }: Trial): AsyncGenerator<Check> {
  const name = zone.newName();
  const settingsFile = join(folder, "settings.yaml");
  // The user's own way to AWS, and nothing else of theirs: no Pulumi backend, and no cluster.
  const sealed = Object.entries(sealedEnvironment({ folder, endpoint: "", pulumi: cli }));
  const env = Object.fromEntries([
    ...sealed.filter(([variable]) => !WAY_TO_AWS.test(variable)),
    ...Object.entries(process.env).filter(([variable]) => WAY_TO_AWS.test(variable)),
    ["PULUMI_NODEJS_TRANSPILE_ONLY", "true"],
  ]);
  const config = { "trial:zone": zone.id, "trial:domain": name.slice(0, -1) };
  initStack({ folder, project: "trial", stack: "trial", settingsFile, config });

  async function succeed(command: string[], input?: string): Promise<string> {
    const { exitCode, stdout, output } = await run(stop, command, { cwd: join(__dirname, "program"), env, input });
    if (exitCode !== 0) throw new Error(output.slice(Math.max(output.search(/\berror: /), 0)));
    return stdout;
  }
  const pulumi = (...args: string[]): Promise<string> =>
    succeed([cli.command, ...args, "--stack=trial", `--config-file=${settingsFile}`, "--non-interactive"]);
  const apply = (...args: string[]): Promise<string> => pulumi(...args, "--yes", "--skip-preview");

  /** `taken` stands for somebody else's record, which must always stay. Each of the others has a marker. */
  async function expectZone(data?: string): Promise<void> {
    const listed = (await zone.under(name)).map(({ Name = "", Type, ResourceRecords = [] }) =>
      isMarkerName(Name) ? "marker" : `${Name.replace(`.${name}`, "")} ${Type} ${ResourceRecords[0]?.Value}`,
    );
    const ours = data ? ["api", "\\052.apps", "weighted"].flatMap((label) => [`${label} ${data}`, "marker"]) : [];
    const [found, wanted] = [listed, [...ours, "taken A 192.0.2.99"]].map((lines) => lines.sort().join("; "));
    if (found !== wanted) throw new Error(`The zone should hold ${wanted}, but it holds ${found}.`);
  }

  const first = ["--config=target=192.0.2.1", "--config=services=api,taken"];
  const second = ["--config=target=example.net", "--config=services=api"];
  const steps: Record<string, () => Promise<unknown>> = {
    async "a preview writes nothing, and `diff` lists the new records"() {
      await zone.change([create(address(`taken.${name}`, "192.0.2.99"))]);
      const preview = await pulumi("preview", "--json", "--show-sames", ...first);
      const review = await succeed([process.execPath, join(checkout, "dist/cli/main.js"), "diff"], preview);
      if (!review.includes(`+ api.${name.slice(0, -1)} `)) throw new Error(review);
      await expectZone();
    },
    "`up` publishes the hosts, and leaves somebody else's record alone": () =>
      apply("up", ...first).then(() => expectZone("A 192.0.2.1")),
    async "`up --refresh` repairs an edit by hand"() {
      await zone.change([upsert(address(`api.${name}`, "192.0.2.2"))]);
      await apply("up", "--refresh", ...first);
      await expectZone("A 192.0.2.1");
    },
    "`up` turns the addresses into CNAMEs": () => apply("up", ...second).then(() => expectZone("CNAME example.net")),
    "a refresh finds no drift": () => apply("refresh", "--expect-no-changes"),
    "`destroy` leaves only somebody else's record": () => apply("destroy").then(() => expectZone()),
  };
  for (const [title, step] of Object.entries(steps)) {
    const failure = await step().then(() => undefined, messageOf);
    stop.throwIfAborted();
    yield { title, failure };
    // Each step builds on the one before.
    if (failure !== undefined) return;
  }
}
