import { onePerCause } from "../base/alike";
import { printable } from "../base/errors";

/** A stream that the command writes to. A test passes a plain object. */
export interface Output {
  write(text: string): unknown;
  readonly isTTY?: boolean;
  readonly columns?: number;
  hasColors?(): boolean;
  /** Says what the command is doing. A `still` line is drawn once, so that it wipes out no other program's prompt. */
  progress?(task: string, options?: { readonly still?: boolean }): void;
}

/** The part of `process` that the command talks through. */
export interface Terminal {
  readonly stdin: AsyncIterable<Uint8Array> & { readonly isTTY?: boolean };
  readonly stdout: Output;
  readonly stderr: Output;
}

export const EXIT = { fine: 0, findings: 1, error: 2 } as const;
export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

/** A line of a file, or else the first DNS name. */
const SUBJECT = /\bline \d+|(?<![\w*\\-])[\w*\\-]+(?:\.[\w\\-]+)+/;

/** Writes each message on a line of its own, and many of one cause as one. */
export function report(stderr: Output, prefix: string, messages: readonly string[]): void {
  for (const { message } of onePerCause(
    messages.map((message) => ({ message, subject: SUBJECT.exec(message)?.[0] })),
  )) {
    stderr.write(`${printable(`${prefix}: ${message}`)}\n`);
  }
}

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
  report(stderr, "warning", losses);
  stderr.write(`${summary}\n`);
  return losses.length > 0 ? EXIT.findings : EXIT.fine;
}
