// A line for each change.
import { describeResource } from "../../lifecycle/inputs";
import { reviewPreview, type ZoneReview } from "../../lifecycle/review";
import type { RecordChange } from "../../reconcile/changes";
import { describeLabelled, labelled, shownType } from "../../reconcile/placeholders";
import { plainLine, sortedBy, type Line } from "../report";
import { parsePreview, PREVIEW } from "./preview";

type Row = Pick<RecordChange, "name" | "before" | "after"> & Partial<RecordChange> & { readonly urn?: string };

/** In the order of a report. */
const KINDS = {
  delete: { mark: "-", noun: "deletion" },
  refused: { mark: "x", noun: "refusal", remark: "refused" },
  withheld: { mark: "=", noun: "withheld deletion", remark: "deletion withheld" },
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

/** The rows of one kind, in the order of their lines. Pulumi lists steps as they happened to finish. */
export function rowsOf({ changes, refused, withheld }: ZoneReview, kind: Kind): Row[] {
  const others = { refused, withheld: withheld.map((name) => ({ name })) };
  const rows: readonly Row[] =
    kind === "refused" || kind === "withheld" ? others[kind] : changes.filter(({ action }) => action === kind);
  return sortedBy(rows, (row) => lineOf(kind, row).text);
}

export function linesOf(zone: ZoneReview, kinds: readonly Kind[] = ALL_KINDS): Line[] {
  return kinds.flatMap((kind) => rowsOf(zone, kind).map((row) => lineOf(kind, row)));
}

/** The plain lines for some steps, which have the shape of a preview's. */
export function changeLines(steps: readonly object[]): string[] {
  return reviewPreview(parsePreview(PREVIEW.schema.parse({ steps, duration: 0 }))).zones.flatMap((zone) =>
    linesOf(zone).map(plainLine),
  );
}
