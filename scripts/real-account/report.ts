// The report that a user sends to us. AWS's messages go into it, and they name accounts, roles and zones.
import { homedir } from "node:os";
import { stripVTControlCharacters } from "node:util";
import { printable } from "../../provider/base/errors";
import { checkout } from "../toolchain";

export interface Section {
  readonly heading: string;
  readonly entries: { readonly title: string; readonly result: string }[];
}

/** Each text that must not be in the report, with what stands for it. */
export type Private = readonly (readonly [text: string | undefined, standIn: string])[];

const MAX_RESULT_LENGTH = 700;
/** These go first, since a known text inside one would spoil its shape. A test's message may cut a name short. */
const WHOLES = [
  [/\barn:[^\s"']+/g, "<arn>"],
  [/\b[a-z][a-z\d+]*:\/\/[^\s"']+/g, "<url>"],
  [/kube-route53-trial-[\w.-]*/g, "<trial>"],
] as const;
const WORDS = [
  [/\b(?:AKIA|ASIA|AROA|AIDA)[A-Z\d]{8,}/g, "<key id>"],
  [/[A-Za-z\d+/=]{40,}/g, "<key>"],
  [/(?<!\d)\d{12}(?!\d)/g, "<account>"],
] as const;

function redact(message: string, known: Private): string {
  const all: Private = [...known, [checkout, "<checkout>"], [homedir(), "<home>"]];
  const spelled = all.flatMap(([text = "", standIn]) =>
    text.length > 1 ? [[new RegExp(text.replace(/\W/g, "\\$&"), "gi"), standIn] as const] : [],
  );
  return [...WHOLES, ...spelled, ...WORDS].reduce(
    (text, [pattern, standIn]) => text.replace(pattern, standIn),
    message,
  );
}

/** Plain text in one code block, so that it can be pasted into an issue as it is. */
export function render(sections: readonly Section[], known: Private): string {
  const shown = (result: string): string => {
    const line = printable(redact(stripVTControlCharacters(result), known).replace(/\s+/g, " ").trim());
    return line.length > MAX_RESULT_LENGTH ? `${line.slice(0, MAX_RESULT_LENGTH)}...` : line;
  };
  const blocks = sections.map(({ heading, entries }) =>
    [`== ${heading}`, ...entries.map(({ title, result }) => `- ${title}\n    ${shown(result)}`)].join("\n"),
  );
  return `\`\`\`text\n${blocks.join("\n\n")}\n\`\`\`\n`;
}
