// How `import` and `export` end. Each is exact, or else names what it left out or changed, and exits 1.
import { printable } from "../base/errors";
import { EXIT, type ExitCode, type Terminal } from "./terminal";

export interface Conversion {
  /** What could be converted. */
  readonly output: string;
  /** Each names something that the output lacks, says differently or had to guess. */
  readonly losses: readonly string[];
  readonly summary: string;
}

export function conclude({ stdout, stderr }: Terminal, { output, losses, summary }: Conversion): ExitCode {
  stdout.write(output);
  stderr.write(`${losses.map((loss) => `warning: ${printable(loss)}\n`).join("")}${summary}\n`);
  return losses.length > 0 ? EXIT.findings : EXIT.fine;
}
