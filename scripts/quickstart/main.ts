// `npm start`: checks the command line and the dump, then gives the tour.
import { Command, InvalidArgumentError } from "commander";
import { parseName } from "../../provider/dns/name";
import { readDump } from "./dump";
import { tour } from "./tour";

function addZone(text: string, zones: string[] = []): string[] {
  try {
    return [...new Set([...zones, parseName(text)])];
  } catch (error) {
    throw new InvalidArgumentError((error as Error).message);
  }
}

async function start(file: string | undefined, { zone: zones = ["example.com"] }: { zone?: string[] }): Promise<void> {
  // npm runs scripts in the package's folder, but the user named the file from their own.
  process.chdir(process.env.INIT_CWD ?? ".");
  await tour({ zones, objects: file === undefined ? undefined : await readDump(file) });
}

new Command("npm start --")
  .description(
    "Publishes the hosts of Kubernetes objects with the real Pulumi CLI, shows the zone, and destroys it again.\n" +
      "Route 53 is an emulator and the state is temporary: your AWS account and Pulumi backend are not used.",
  )
  .argument("[dump]", "a file from `kubectl get services,ingresses -A -o yaml` or `-o json` (default: an example)")
  .option("--zone <domain>", "a hosted zone to emulate; repeat it for more (default: example.com)", addZone)
  .action(start)
  .parseAsync()
  .catch((error: Error) => {
    console.error(`error: ${error.message}`);
    process.exitCode = 1;
  });
