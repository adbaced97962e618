// npm run bench -- [case...]: drives the real Pulumi CLI against the emulator. See docs/dev/performance.md.
import { providePulumi } from "../toolchain";
import { CASES } from "./cases";

function row(...cells: (string | undefined)[]): void {
  console.log(`| ${cells.map((cell) => cell ?? "").join(" | ")} |`);
}

async function main(names: readonly string[]): Promise<void> {
  const unknown = names.find((name) => !Object.hasOwn(CASES, name));
  if (unknown !== undefined)
    throw new Error(`There is no case "${unknown}". Choose from: ${Object.keys(CASES).join(" ")}`);
  const pulumi = await providePulumi();
  const header = ["Case", "Subject", "Operation", "Requests", "Throttled", "Seconds", "Provider MB", "State KB"];
  row(...header);
  row(...header.map(() => "---"));
  for (const name of names.length > 0 ? names : Object.keys(CASES)) {
    await CASES[name]?.(pulumi, (subject, operation, { requests, throttled, seconds, providerMb, stateKb }) =>
      row(
        name,
        subject,
        operation,
        String(requests),
        String(throttled),
        seconds.toFixed(seconds < 2 ? 2 : 1),
        providerMb?.toFixed(0),
        stateKb?.toFixed(0),
      ),
    );
  }
}

main(process.argv.slice(2)).catch((error: unknown) => {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
});
