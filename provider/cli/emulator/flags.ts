import { InvalidArgumentError } from "commander";
import { examples, type DefineCommand } from "../flags";
import type { EmulatorFlags } from "./command";

function portNumber(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError("Give a port from 1 to 65535, or 0 for a free one.");
}

export const defineEmulator: DefineCommand = (program, terminal, finish) => {
  program
    .command("emulator")
    .summary("run a local Route 53, to try things without AWS")
    .description(
      "Runs a Route 53 emulator on 127.0.0.1 until you stop it. It never reaches AWS, and keeps its records only in " +
        "memory. It prints shell variables: set them in another terminal, and Pulumi and the AWS CLI use the emulator.\n\n" +
        "A file fills the zone of its name. An export is as public or private as its zone was. Any other file is " +
        "public, unless only --private-zone names its zone: for both, give that name to --zone too.",
    )
    .option("--zone <name...>", "serve public zones with these names")
    .option("--private-zone <name...>", "serve private zones with these names")
    .option("--zone-file <file...>", "serve a copy of these BIND zone files, or of what `export` wrote")
    .option("--port <n>", "the port on 127.0.0.1 (default: a free one)", portNumber)
    .addHelpText(
      "after",
      examples(
        "kube-route53 emulator --zone example.com",
        "kube-route53 emulator --port 8053 --zone example.com --private-zone example.com > emulator.env",
        "kube-route53 export --zone example.com | kube-route53 emulator --zone-file - > emulator.env",
      ),
    )
    .action(async (options: EmulatorFlags) => {
      const { emulate } = await import("./command.js");
      finish(await emulate(options, terminal));
    });
};
