// A line for each change, and one for each cause of warnings.
import { onePerCause } from "../../base/alike";
import type { RecordSet } from "../../dns/record-set";
import type { ReviewNote } from "../../inspect/diff";
import type { CheckRow } from "../../inspect/diff/checks";
import { statedChanges, type Row } from "../../inspect/diff/shown";
import { describeLabelled, labelled, shownType } from "../../inspect/placeholders";
import { describeResource } from "../../lifecycle/inputs";
import { joined, plainLine, type Line } from "../report";
import { parsePreview, PREVIEW } from "./preview";

/** In the order of a report. */
const KINDS = {
  delete: { mark: "-", noun: "deletion" },
  refused: { mark: "x", noun: "refusal" },
  withheld: { mark: "=", noun: "withheld record" },
  update: { mark: "~", noun: "change" },
  create: { mark: "+", noun: "creation" },
} as const;

export type Action = Row["action"];
export const ALL_KINDS = Object.keys(KINDS) as Action[];

export function sortedBy<T>(items: readonly T[], keyOf: (item: T) => string): T[] {
  const keyed = items.map((item) => ({ item, key: keyOf(item) }));
  return keyed.sort((a, b) => Number(a.key > b.key) - Number(a.key < b.key)).map(({ item }) => item);
}

export function lineOf({ action, name, type, before, after, shared, note, urn, withheld }: Omit<Row, "zone">): Line {
  const typed = (set: RecordSet): string => `${labelled(shownType(set))} ${describeLabelled(set)}`;
  const isSameType = before && after && shownType(before) === shownType(after);
  const sides = [before && typed(before), after && (isSameType ? describeLabelled(after) : typed(after))];
  const state = action === "refused" ? action : withheld && `${withheld} withheld`;
  const remarks = joined([state, shared && "shared", note, urn && `resource ${describeResource(urn)}`], "; ");
  const text = joined([labelled(name), type ?? joined(sides, " -> ")]);
  return { ...KINDS[action], text: remarks ? `${text}  [${remarks}]` : text };
}

export function checkLine({ healthCheck: action, id, description, uncertain }: CheckRow): Line {
  const text = joined([description && labelled(description), id && `(${id})`]);
  return { mark: KINDS[action].mark, noun: "health check", text: text + (uncertain ? "  [uncertain]" : "") };
}

/** In the order of a report. Pulumi lists steps as they happened to finish. */
export function inOrder(rows: readonly Row[]): Row[] {
  return sortedBy(rows, (row) => `${ALL_KINDS.indexOf(row.action)} ${lineOf(row).text}`);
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
  return plainLine(lineOf(row.zone.private ? { ...row, note: "private zone" } : row));
}

/** The plain lines for the steps of a run that is over, which have the shape of a preview's. */
export function changeLines(steps: readonly object[]): string[] {
  const rows = parsePreview(PREVIEW.parse({ steps, duration: 0 })).steps.flatMap((step) => statedChanges(step));
  return inOrder(rows).map(loggedLine);
}
