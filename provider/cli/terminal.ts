// The streams that the command talks through, and the line on a terminal that says what a slow command is doing.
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

/** The part of `process` that the command uses. */
export interface Terminal {
  readonly stdin: AsyncIterable<Uint8Array> & { readonly isTTY?: boolean };
  readonly stdout: Output;
  readonly stderr: Output;
}

export const EXIT = { fine: 0, findings: 1, error: 2 } as const;
export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

const TICK_MS = 1000;
const ERASE = "\r\x1b[K";

/** Anything else that is written removes the line, until `progress` is called again. So does `end`. */
export function withProgress(terminal: Terminal): Terminal & { end(): void } {
  const { stderr } = terminal;
  const started = Date.now();
  let timer: NodeJS.Timeout | undefined;
  let [task, ticks, shown] = ["", true, ""];

  function draw(): void {
    const line = ticks ? `${task} (${Math.round((Date.now() - started) / 1000)} s)` : task;
    // The first erases nothing, as another program may be asking for a password. A line that wraps cannot be erased.
    if (line !== shown) stderr.write(`${shown && ERASE}${printable(line).slice(0, (stderr.columns || 80) - 1)}`);
    shown = line;
  }

  function end(): void {
    clearInterval(timer);
    if (shown) stderr.write(ERASE);
    [timer, shown] = [undefined, ""];
  }

  const wrapped = (output: Output): Output => ({
    isTTY: output.isTTY,
    hasColors: () => output.hasColors?.() ?? false,
    write(text) {
      end();
      return output.write(text);
    },
    progress(text, { still = false } = {}) {
      [task, ticks] = [text, !still];
      if (stderr.isTTY) timer ??= setInterval(draw, TICK_MS).unref();
    },
  });
  return {
    // Node opens standard input when it is first asked for.
    get stdin() {
      return terminal.stdin;
    },
    stdout: wrapped(terminal.stdout),
    stderr: wrapped(stderr),
    end,
  };
}
