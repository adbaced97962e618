// What a command has to say, and its forms for a terminal and for a pull request.
import { styleText } from "node:util";
import { onePerCause } from "../base/alike";
import { printable } from "../base/errors";
import { groupBy } from "../base/group";
import { inertJson } from "../base/json";
import { EXIT, type ExitCode, type Output, type Terminal } from "./terminal";

const COLOURS = { "+": "green", "-": "red", "~": "yellow", "!": "magenta", x: "red", "=": "cyan" } as const;

export interface Line {
  readonly mark?: keyof typeof COLOURS;
  /** It may come from a zone or a cluster, so no renderer trusts it. */
  readonly text: string;
  /** What to call it where it has to be left out, such as "deletion". Default: "line". */
  readonly noun?: string;
}

export interface Section {
  readonly heading: string;
  readonly lines: readonly Line[];
}

/** GitHub takes 65,536 characters. Bytes are never fewer, and the rest is room for what a workflow adds. */
const COMMENT_BYTES = 65_000;
const FRAME_BYTES = 600;
const CLIPPED_LENGTH = 400;
/** A line of a file, or else the first DNS name. */
const SUBJECT = /\bline \d+|(?<![\w*\\-])[\w*\\-]+(?:\.[\w\\-]+)+/;

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;
}

/** The parts that apply, as one text. */
export const joined = (parts: readonly (string | false | undefined)[], separator = " "): string =>
  parts.filter(Boolean).join(separator);

export const plainLine = ({ mark, text }: Line): string => `${mark ?? " "} ${printable(text)}`;

/** The total is our own words, with no text from elsewhere. */
export function asText(sections: readonly Section[], total: string, output: Output): string {
  const paint = (style: Parameters<typeof styleText>[0] | undefined, text: string): string =>
    style && output.isTTY && output.hasColors?.() ? styleText(style, text, { validateStream: false }) : text;
  const blocks = sections.map(({ heading, lines }) => {
    const rows = lines.map((line) => `\n  ${paint(line.mark && COLOURS[line.mark], plainLine(line))}`);
    return rows.length > 0 && paint("bold", printable(heading)) + rows.join("");
  });
  return `${joined([...blocks, total], "\n\n")}\n`;
}

function clipped(row: string): string {
  const characters = [...row];
  const rest = characters.length - CLIPPED_LENGTH;
  return rest > 0 ? `${characters.slice(0, CLIPPED_LENGTH).join("")}... (${counted(rest, "more character")})` : row;
}

function cutNotice(left: readonly Line[]): string {
  const counts = [...groupBy(left, ({ noun = "line" }) => noun)].map(([noun, { length }]) => counted(length, noun));
  const what = counts[0] ? `Left out to fit a comment: ${counts.join(", ")}` : "Long lines are cut to fit a comment";
  return `**${what}.** \`--format text\` shows everything.`;
}

/** The title and the total are ours. All else stands in a code block, where nothing is markup; its end is cut first. */
export function asMarkdown(title: string, sections: readonly Section[], total: string): string {
  const entries = sections.flatMap(({ heading, lines }) =>
    lines.map((line, index) => ({ line, lead: index === 0 ? `\n# ${printable(heading)}\n` : "" })),
  );
  const size = (text: string): number => Buffer.byteLength(text) + 1;
  let rows = entries.map(({ line, lead }) => lead + plainLine(line));
  const longestRun = (rows.join().match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2);
  const fence = "`".repeat(longestRun + 1);
  let room = COMMENT_BYTES - FRAME_BYTES - 2 * fence.length;
  const fits = size(rows.join("\n")) <= room;
  if (!fits) {
    rows = entries.map(({ line, lead }) => lead + clipped(plainLine(line))).filter((row) => (room -= size(row)) >= 0);
  }
  const block = rows.length > 0 && `${fence}diff${rows.join("\n")}\n${fence}`;
  const notice = !fits && cutNotice(entries.slice(rows.length).map(({ line }) => line));
  return `${joined([`### ${title}`, total, notice, block], "\n\n")}\n`;
}

export const asJson = (data: unknown): string => `${inertJson(data, 2)}\n`;

/** Writes each message on a line of its own, and many of one cause as one. */
export function warn(stderr: Output, messages: readonly string[], prefix = "warning"): void {
  const said = onePerCause(messages.map((message) => ({ message, subject: SUBJECT.exec(message)?.[0] })));
  for (const { message } of said) stderr.write(`${printable(`${prefix}: ${message}`)}\n`);
}

/** How `import` and `export` end. Each is exact, or else names what it left out, changed or guessed, and exits 1. */
export function conclude(terminal: Terminal, output: string, losses: readonly string[], summary: string): ExitCode {
  terminal.stdout.write(output);
  warn(terminal.stderr, losses);
  terminal.stderr.write(`${summary}\n`);
  return losses.length > 0 ? EXIT.findings : EXIT.fine;
}
