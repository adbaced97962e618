// `npm run real-account`: tries the library in a spare hosted zone. Standard output holds only the report.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Command, InvalidArgumentError } from "commander";
import { messageOf } from "../../provider/base/errors";
import { aliasZoneOf } from "../../provider/dns/aws-hosts";
import { canonicalName } from "../../provider/dns/name";
import { zoneIdSchema } from "../../provider/dns/zone-schema";
import { startEmulator } from "../../provider/testing";
import { providePulumi, sealedEnvironment } from "../toolchain";
import { cleanUp } from "./clean-up";
import type { Permissions } from "./question";
import { ambientAccount, LABEL, Sandbox } from "./sandbox";
import { runTrial } from "./trial";
import { ALIAS_SERVICES } from "./zone-questions";

interface Flags extends Permissions {
  readonly zone?: string;
  readonly emulator?: boolean;
  readonly yes?: boolean;
  readonly cleanUp?: string;
}

const COMMAND = "npm run --silent real-account --";
const EXIT = { passed: 0, failed: 1, error: 2 };
/** The marker of a much longer name would stand at the top of the zone, outside the trial's own name. */
const MAX_ROOT_LENGTH = 200;

const say = (text: string): void => void process.stderr.write(`${text}\n`);
const retryCommand = ({ id, label }: Sandbox): string => `${COMMAND} --zone ${id} --clean-up ${label}`;

function zoneId(text: string): string {
  const id = zoneIdSchema.safeParse(text).data;
  if (id === undefined) throw new InvalidArgumentError("Give the hosted zone's id, such as Z0123456789ABC.");
  return id;
}

function addTarget(text: string, targets: string[] = []): string[] {
  const hostname = canonicalName(text);
  const isOfService = Object.values(ALIAS_SERVICES).some((shape) => shape.test(hostname));
  if (isOfService && aliasZoneOf(hostname)) return [...targets, hostname];
  throw new InvalidArgumentError("Give the DNS name of a VPC endpoint, or of a regional API Gateway domain.");
}

function trialLabel(text: string): string {
  const [label = ""] = text.split(".");
  if (LABEL.test(label)) return label;
  throw new InvalidArgumentError("Give the name that the trial printed, which starts with kube-route53-trial-.");
}

function plan(zone: Sandbox, { throttle }: Flags): string {
  return `This trial runs the contract tests, a Pulumi program and some experiments in the zone ${zone.zone.Name} (${zone.id}).
- It writes up to 1,000 record sets, all below ${zone.root} It changes no other record, and no setting of the zone.
- It creates five health checks, which are disabled and probe nothing. They live for minutes, and AWS charges under US$1 a month for each.
- ${throttle ? "It uses up the account's rate limit for under a minute, which delays changes to all its zones." : "It shares the account's rate limit with your other tools, but does not try to use it up."}
- It deletes all of that at the end, also after a failure or Ctrl-C. If it is killed, run:
    ${retryCommand(zone)}`;
}

async function confirm(): Promise<void> {
  if (!process.stdin.isTTY) throw new Error("Nothing was changed. There is no terminal to ask on, so add --yes.");
  const prompt = createInterface({ input: process.stdin, output: process.stderr });
  const reply = await new Promise<string>((resolve) => {
    prompt.once("close", () => resolve("")).question("Type yes to start: ", resolve);
  });
  prompt.close();
  if (reply.trim() !== "yes") throw new Error("Nothing was changed, because the answer was not yes.");
}

function leftOver(zone: Sandbox, problems: readonly string[]): Error {
  const what = `The clean-up below ${zone.root} did not finish. ${problems.join(" ")}`;
  return new Error(`${what}\nTo try again, run: ${retryCommand(zone)}`);
}

async function tryIn(zoneId: string, flags: Flags, folder: string): Promise<number> {
  const stopper = new AbortController();
  const options = { account: await ambientAccount(), zoneId, label: flags.cleanUp, stop: stopper.signal };
  const zone = await Sandbox.open(options).catch((error: unknown) => {
    throw new Error(`The zone ${zoneId} cannot be read, so nothing was changed. ${messageOf(error)}`);
  });
  if (flags.cleanUp !== undefined) {
    zone.mayHaveHealthChecks = true;
    const problems = await cleanUp(zone);
    if (problems.length > 0) throw leftOver(zone, problems);
    say(`Nothing of the trial is left below ${zone.root}`);
    return EXIT.passed;
  }

  if (zone.root.length > MAX_ROOT_LENGTH) throw new Error("Nothing was changed. Use a zone with a shorter name.");
  say(plan(zone, flags));
  if (!flags.yes && !flags.emulator) await confirm();
  const cli = await providePulumi();
  // npm passes on a Ctrl-C that has reached this process already, so a second signal must not end the clean-up.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => stopper.abort());
  stopper.signal.addEventListener("abort", () => say("\nStopping. Please wait for the clean-up."));

  const { report, passed, problems } = await runTrial({ zone, cli, folder, stop: stopper.signal }, flags, say);
  process.stdout.write(report);
  if (problems.length > 0) throw leftOver(zone, problems);
  say("\nThe zone is as it was. Please read the report, and send it to us in an issue.");
  return passed ? EXIT.passed : EXIT.failed;
}

async function start(flags: Flags): Promise<void> {
  if ((flags.zone === undefined) === !flags.emulator) {
    throw new Error("Nothing was done. Give either --zone with the id of a spare zone, or --emulator.");
  }
  const folder = mkdtempSync(join(tmpdir(), "kube-route53-"));
  const emulator = flags.emulator ? await startEmulator({ rateLimits: true }) : undefined;
  try {
    if (emulator) process.env = { ...sealedEnvironment({ folder, endpoint: emulator.endpoint }), ...emulator.env };
    process.exitCode = await tryIn(emulator?.createZone({ name: "example.com" }) ?? flags.zone ?? "", flags, folder);
  } finally {
    await emulator?.close();
    rmSync(folder, { recursive: true, force: true });
  }
}

// A terminal that was closed, or a reader that has left, must not keep the clean-up from running.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

new Command(COMMAND)
  .description(
    "Tries the library in a spare hosted zone of a real AWS account, cleans up, and prints a report to send to us.\n" +
      "It says what it will do, and asks before it starts. Credentials come from the environment or AWS_PROFILE.",
  )
  .option("--zone <id>", "the id of the spare zone", zoneId)
  .option("--emulator", "use an emulator in place of AWS, to see what the trial does")
  .option("--throttle", "also measure the rate limit, which delays changes to every zone of the account")
  .option("--alias-target <hostname>", "a VPC endpoint or API Gateway domain to try aliases to; repeatable", addTarget)
  .option("--yes", "start without asking")
  .option("--clean-up <name>", "only delete what a trial of this name has left", trialLabel)
  .addHelpText("after", "\nExit status: 0 if all passed, 1 for a failed check or Ctrl-C, 2 for an error.")
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? EXIT.passed : EXIT.error))
  .action(start)
  .parseAsync()
  .catch((error: unknown) => {
    say(`error: ${messageOf(error)}`);
    process.exitCode = EXIT.error;
  });
