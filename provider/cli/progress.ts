// One line on a terminal that says what a slow command is doing. Where standard error is no terminal, there is none.
import { printable } from "../base/errors";
import type { Output, Terminal } from "./terminal";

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
