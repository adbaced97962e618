// A line for each change, and one for each cause of warnings.
import { describeResource } from "../../lifecycle/inputs";
import { changesIn } from "../../lifecycle/review";
import type { Placed, Warning } from "../../lifecycle/review/findings";
import type { RecordChange } from "../../reconcile/changes";
import { describeLabelled, labelled, shownType } from "../../reconcile/placeholders";
import { counted, plainLine, sortedBy, type Line } from "../report";
import { parsePreview, PREVIEW } from "./preview";

type Row = Pick<RecordChange, "name" | "before" | "after"> & Partial<RecordChange> & { readonly urn?: string };

/** In the order of a report. */
const KINDS = {
  delete: { mark: "-", noun: "deletion" },
  refused: { mark: "x", noun: "refusal", remark: "refused" },
  withheld: { mark: "=", noun: "withheld record", remark: "withheld" },
  update: { mark: "~", noun: "change" },
  create: { mark: "+", noun: "creation" },
} as const;

export type Kind = keyof typeof KINDS;
export const ALL_KINDS = Object.keys(KINDS) as Kind[];

export function lineOf(kind: Kind, { name, before, after, shared, note, urn }: Row): Line {
  const { mark, noun, remark } = { remark: undefined, ...KINDS[kind] };
  const sides = [before, after].flatMap((set, index) => {
    if (!set) return [];
    const repeated = index === 1 && before && shownType(before) === shownType(set);
    return repeated ? describeLabelled(set) : `${labelled(shownType(set))} ${describeLabelled(set)}`;
  });
  const remarks = [remark, shared && "shared", note, urn && `resource ${describeResource(urn)}`]
    .filter(Boolean)
    .join("; ");
  return { mark, noun, text: `${labelled(name)} ${sides.join(" -> ")}`.trimEnd() + (remarks && `  [${remarks}]`) };
}

export type Entry = Row & Placed & { readonly kind: Kind };

/** In the order of a report. Pulumi lists steps as they happened to finish. */
export function inOrder(entries: readonly Entry[]): Entry[] {
  return sortedBy(entries, (entry) => `${ALL_KINDS.indexOf(entry.kind)} ${lineOf(entry.kind, entry).text}`);
}

export function describeKnownZone({ id, name, private: isPrivate }: Placed["zone"]): string {
  const which = name && id ? `${name} (${id})` : (name ?? id ?? "that the preview does not show");
  return `${isPrivate ? "private zone" : "zone"} ${which}`;
}

const HOST = "<host>";

/** Warnings that differ only in their host become one, which lists the hosts. */
export function warningLines(warnings: readonly Warning[]): Line[] {
  const causes = new Map<string, Warning[]>();
  for (const warning of warnings) {
    const cause = warning.name ? warning.message.replaceAll(warning.name, HOST) : warning.message;
    causes.set(cause, [...(causes.get(cause) ?? []), warning]);
  }
  return [...causes].map(([cause, alike]) => {
    const hosts = [...new Set(alike.flatMap(({ name }) => name ?? []))].sort();
    const text =
      hosts.length > 1 ? `${cause} ${counted(hosts.length, "host")}: ${hosts.join(", ")}` : alike[0]?.message;
    return { mark: "!", noun: "warning", text: labelled(text ?? "").replaceAll("\n", " ") };
  });
}

/** The plain lines for the steps of a run that is over, which have the shape of a preview's. */
export function changeLines(steps: readonly object[]): string[] {
  const changes = changesIn(parsePreview(PREVIEW.schema.parse({ steps, duration: 0 })).steps);
  return inOrder(changes.map((change) => ({ ...change, kind: change.action }))).map((entry) =>
    plainLine(lineOf(entry.kind, entry)),
  );
}
