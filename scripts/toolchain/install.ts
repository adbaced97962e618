// Builds the programs that the tests take from Go, so that no test's time limit has to cover a build.
import { goTool } from "./go";

async function install(): Promise<void> {
  for (const tool of ["cli", "kubernetes"] as const) console.log((await goTool(tool)) ?? `${tool} needs Go on PATH.`);
}

void install();
