import { printable } from "../base/errors";

/** A stream that the command writes to. A test passes a plain object. */
export interface Output {
  write(text: string): unknown;
  readonly isTTY?: boolean;
  hasColors?(): boolean;
}

/** The part of `process` that the command talks through. */
export interface Terminal {
  readonly stdin: AsyncIterable<Uint8Array> & { readonly isTTY?: boolean };
  readonly stdout: Output;
  readonly stderr: Output;
}

export const EXIT = { fine: 0, findings: 1, error: 2 } as const;
export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

export interface Conversion {
  /** What could be converted. */
  readonly output: string;
  /** Each names something that the output lacks, says differently or had to guess. */
  readonly losses: readonly string[];
  readonly summary: string;
}

/** How `import` and `export` end. Each is exact, or else names what it left out or changed, and exits 1. */
export function conclude({ stdout, stderr }: Terminal, { output, losses, summary }: Conversion): ExitCode {
  stdout.write(output);
  stderr.write(`${losses.map((loss) => `warning: ${printable(loss)}\n`).join("")}${summary}\n`);
  return losses.length > 0 ? EXIT.findings : EXIT.fine;
}
