// A line for each change, and one for each cause of warnings.
import { onePerCause } from "../../base/alike";
import { describeResource } from "../../lifecycle/inputs";
import type { ReviewNote } from "../../inspect/diff";
import type { CheckRow } from "../../inspect/diff/checks";
import { statedChanges, type Row } from "../../inspect/diff/stated";
import { describeLabelled, labelled, shownType } from "../../inspect/placeholders";
import { plainLine, sortedBy, type Line } from "../report";
import { parsePreview, PREVIEW } from "./preview";

/** In the order of a report. */
const KINDS = {
  delete: { mark: "-", noun: "deletion" },
  refused: { mark: "x", noun: "refusal", remark: "refused" },
  withheld: { mark: "=", noun: "withheld record" },
  update: { mark: "~", noun: "change" },
  create: { mark: "+", noun: "creation" },
} as const;

export type Action = Row["action"];
export const ALL_KINDS = Object.keys(KINDS) as Action[];

export function lineOf(kind: Action, row: Omit<Row, "action" | "zone">): Line {
  const { name, type, before, after, shared, note, urn, withheld } = row;
  const { mark, noun, remark } = { remark: undefined, ...KINDS[kind] };
  const sides = [before, after].flatMap((set, index) => {
    if (!set) return [];
    const repeated = index === 1 && before && shownType(before) === shownType(set);
    return repeated ? describeLabelled(set) : `${labelled(shownType(set))} ${describeLabelled(set)}`;
  });
  const remarks = [
    remark,
    withheld && `${withheld} withheld`,
    shared && "shared",
    note,
    urn && `resource ${describeResource(urn)}`,
  ]
    .filter(Boolean)
    .join("; ");
  return {
    mark,
    noun,
    text: `${labelled(name)} ${type ?? sides.join(" -> ")}`.trimEnd() + (remarks && `  [${remarks}]`),
  };
}

export function checkLine({ healthCheck: action, id, description, uncertain }: CheckRow): Line {
  const text = [description && labelled(description), id && `(${id})`].filter(Boolean).join(" ");
  return { mark: KINDS[action].mark, noun: "health check", text: text + (uncertain ? "  [uncertain]" : "") };
}

/** In the order of a report. Pulumi lists steps as they happened to finish. */
export function inOrder(rows: readonly Row[]): Row[] {
  return sortedBy(rows, (row) => `${ALL_KINDS.indexOf(row.action)} ${lineOf(row.action, row).text}`);
}

export function describeKnownZone({ id, name, private: isPrivate, missing }: Row["zone"]): string {
  const kind = isPrivate ? "private zone" : "zone";
  const which = name && id ? `${name} (${id})` : (name ?? id);
  if (missing) return `no such ${kind}${which ? `: ${which}` : ""}`;
  return `${kind} ${which ?? "not known"}`;
}

export function warningLines(warnings: readonly ReviewNote[]): Line[] {
  const said = onePerCause(warnings.map(({ name, message }) => ({ subject: name, message })));
  const texts = new Set(said.map(({ message }) => labelled(message).replaceAll("\n", " ")));
  return [...texts].map((text) => ({ mark: "!", noun: "warning", text }));
}

/** A log has no heading for each zone, and a host may be in a public and a private one. */
export function loggedLine(row: Row): string {
  return plainLine(lineOf(row.action, row.zone.private ? { ...row, note: "private zone" } : row));
}

/** The plain lines for the steps of a run that is over, which have the shape of a preview's. */
export function changeLines(steps: readonly object[]): string[] {
  const rows = parsePreview(PREVIEW.schema.parse({ steps, duration: 0 })).steps.flatMap((step) => statedChanges(step));
  return inOrder(rows).map(loggedLine);
}
