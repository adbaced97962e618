// What a command has to say, and its forms for a terminal and for a pull request.
import { styleText } from "node:util";
import { printable } from "../base/errors";
import { inertJson } from "../base/json";
import type { Output } from "./terminal";

export const FORMATS = ["text", "markdown", "json"] as const;
export type Format = (typeof FORMATS)[number];

const COLOURS = { "+": "green", "-": "red", "~": "yellow", "!": "magenta", x: "red", "=": "cyan" } as const;

export interface Line {
  readonly mark?: keyof typeof COLOURS;
  /** It may come from a zone or a cluster, so no renderer trusts it. */
  readonly text: string;
  /** What to call it where it has to be left out, such as "deletion". */
  readonly noun: string;
}

export interface LineGroup {
  readonly heading: string;
  readonly lines: readonly Line[];
}

export interface Printout {
  /** The title and the total are our own words, with no text from elsewhere. */
  readonly title: string;
  readonly sections: readonly LineGroup[];
  readonly total: string;
}

/** GitHub takes 65,536 characters. Bytes are never fewer, and the rest is room for what a workflow adds. */
const COMMENT_BYTES = 65_000;
const FRAME_BYTES = 600;
const CLIPPED_LENGTH = 400;

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;
}

export function sortedBy<T>(items: readonly T[], keyOf: (item: T) => string): T[] {
  const keyed = items.map((item) => ({ item, key: keyOf(item) }));
  return keyed.sort((a, b) => Number(a.key > b.key) - Number(a.key < b.key)).map(({ item }) => item);
}

export const plainLine = ({ mark, text }: Line): string => `${mark ?? " "} ${printable(text)}`;
const filled = (sections: readonly LineGroup[]): LineGroup[] => sections.filter(({ lines }) => lines.length > 0);

export function asText({ sections, total }: Pick<Printout, "sections"> & Partial<Printout>, output: Output): string {
  const paint = (style: Parameters<typeof styleText>[0] | undefined, text: string): string =>
    style && output.isTTY && output.hasColors?.() ? styleText(style, text, { validateStream: false }) : text;
  const blocks = filled(sections).map(({ heading, lines }) =>
    [
      paint("bold", printable(heading)),
      ...lines.map((line) => `  ${paint(line.mark && COLOURS[line.mark], plainLine(line))}`),
    ].join("\n"),
  );
  return `${[...blocks, total].filter(Boolean).join("\n\n")}\n`;
}

function clipped(row: string): string {
  const characters = [...row];
  const rest = characters.length - CLIPPED_LENGTH;
  return rest > 0 ? `${characters.slice(0, CLIPPED_LENGTH).join("")}... (${counted(rest, "more character")})` : row;
}

function cutNotice(left: readonly Line[]): string {
  const nouns = [...new Set(left.map(({ noun }) => noun))];
  const counts = nouns.map((noun) => counted(left.filter((line) => line.noun === noun).length, noun));
  const what =
    counts.length > 0 ? `Left out to fit a comment: ${counts.join(", ")}` : "Long lines are cut to fit a comment";
  return `**${what}.** \`--format text\` shows everything.`;
}

/** Everything from elsewhere stands in one code block, where nothing is markup. What comes last is cut first. */
export function asMarkdown({ title, sections, total }: Printout): string {
  const entries = filled(sections).flatMap(({ heading, lines }) =>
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
  const block = rows.length > 0 ? [`${fence}diff${rows.join("\n")}\n${fence}`] : [];
  const notice = fits ? [] : [cutNotice(entries.slice(rows.length).map(({ line }) => line))];
  return `${[`### ${title}`, total, ...notice, ...block].join("\n\n")}\n`;
}

export const asJson = (data: unknown): string => `${inertJson(data, 2)}\n`;
