// `kube-route53 diff`: a Pulumi preview in DNS's terms.
import { reviewPreview, type ZoneReview } from "../../lifecycle/review";
import { describeKnownZone } from "../../lifecycle/review/zones";
import { labelled, labelledSet } from "../../reconcile/placeholders";
import { readJson } from "../json-input";
import { asJson, asMarkdown, asText, counted, sortedBy, type Format, type Line, type Section } from "../report";
import { EXIT, type ExitCode, type Terminal } from "../terminal";
import { ALL_KINDS, linesOf, rowsOf, type Kind } from "./lines";
import { parsePreview, PREVIEW } from "./preview";

export interface DiffOptions {
  readonly format: Format;
  readonly maxDeletes?: number;
}

const INCOMPLETE = "The preview is incomplete: `pulumi up` may change records that are not listed.";

function jsonOf(review: ZoneReview): object {
  const { id = null, name = null, private: isPrivate = null } = review.zone;
  const rows = (...kinds: Kind[]): object[] =>
    kinds
      .flatMap((kind) => rowsOf(review, kind))
      .map(({ name: record, before, after, ...row }) => ({
        ...row,
        name: labelled(record),
        before: before ? labelledSet(before) : null,
        after: after ? labelledSet(after) : null,
      }));
  const withheld = review.withheld.toSorted().map((record) => ({ name: record }));
  return {
    id,
    name,
    private: isPrivate,
    changes: rows("delete", "update", "create"),
    refused: rows("refused"),
    withheld,
  };
}

export async function diff(file: string, { format, maxDeletes }: DiffOptions, terminal: Terminal): Promise<ExitCode> {
  const preview = parsePreview(await readJson(file, terminal, PREVIEW));
  const review = reviewPreview(preview);
  const { incomplete } = preview;
  const zones = sortedBy(review.zones, ({ zone }) => `${zone.name ?? zone.under ?? "~"} ${describeKnownZone(zone)}`);
  const warnings = sortedBy([...preview.warnings, ...review.warnings], ({ message }) => message);
  const count = (kind: Kind): number => zones.reduce((sum, zone) => sum + rowsOf(zone, kind).length, 0);
  const kinds = ["create", "update", "delete", "refused", "withheld"] as const;
  const totals = Object.fromEntries(kinds.map((kind) => [kind, count(kind)])) as Record<Kind, number>;
  const excess = maxDeletes !== undefined && totals.delete > maxDeletes;
  const verdict = `${counted(totals.delete, "deletion")}, more than --max-deletes ${maxDeletes} allows.`;

  const texts = [...new Set(warnings.map(({ message }) => message.replaceAll("\n", " ")))];
  const warned = { heading: "warnings", lines: texts.map((text): Line => ({ mark: "!", noun: "warning", text })) };
  const counts = [
    `${totals.create} to create, ${totals.update} to change, ${totals.delete} to delete`,
    totals.refused > 0 && `${totals.refused} refused`,
    totals.withheld > 0 && `${counted(totals.withheld, "deletion")} withheld`,
  ];
  const total = [
    zones.length > 0 ? `${counts.filter(Boolean).join(", ")}.` : !incomplete && "No DNS changes.",
    incomplete && INCOMPLETE,
    texts.length > 0 && `${counted(texts.length, "warning")}.`,
    excess && format === "markdown" && `**${verdict}**`,
  ]
    .filter(Boolean)
    .join(" ");
  const sectionsOf = (...shown: Kind[]): Section[] =>
    zones.map((zone) => ({ heading: describeKnownZone(zone.zone), lines: linesOf(zone, shown) }));
  const { stdout, stderr } = terminal;
  if (format === "json") {
    stdout.write(asJson({ zones: zones.map(jsonOf), warnings, totals, incomplete }));
  } else if (format === "markdown") {
    const sections = [...sectionsOf("delete", "refused", "withheld"), warned, ...sectionsOf("update", "create")];
    stdout.write(asMarkdown({ title: "DNS changes", sections, total }));
  } else {
    stdout.write(asText({ sections: [...sectionsOf(...ALL_KINDS), warned], total }, stdout));
  }
  if (excess) stderr.write(`${verdict}\n`);
  return excess ? EXIT.findings : EXIT.fine;
}
