// `kube-route53 diff`: a Pulumi preview in DNS's terms, planned against the live zones.
import { saysMayBeRefused, saysRefused } from "../../lifecycle/phrases";
import { reviewPreview } from "../../lifecycle/review";
import type { Warning } from "../../lifecycle/review/findings";
import { labelled, labelledSet } from "../../reconcile/placeholders";
import { readJson } from "../json-input";
import { asJson, asMarkdown, asText, counted, sortedBy, type Format, type Section } from "../report";
import { EXIT, type ExitCode, type Terminal } from "../terminal";
import { accountsOf } from "./accounts";
import { ALL_KINDS, describeKnownZone, inOrder, lineOf, warningLines, type Entry, type Kind } from "./lines";
import { parsePreview, PREVIEW } from "./preview";

export interface DiffOptions {
  readonly format: Format;
  readonly maxDeletes?: number;
}

const INCOMPLETE = "The preview is incomplete: `pulumi up` may change records that are not listed.";

interface ZoneEntries {
  readonly zone: Entry["zone"];
  readonly entries: Entry[];
}

function byZone(all: readonly Entry[]): ZoneEntries[] {
  const zones = new Map<string, ZoneEntries>();
  for (const entry of inOrder(all)) {
    const key = entry.zone.id ?? describeKnownZone(entry.zone);
    const { zone, entries = [] } = zones.get(key) ?? {};
    entries.push(entry);
    // One record may know only the id of a zone whose name another knows.
    zones.set(key, { zone: { ...entry.zone, ...zone }, entries });
  }
  return sortedBy([...zones.values()], ({ zone }) => `${zone.name ?? "~"} ${describeKnownZone(zone)}`);
}

function jsonOf({ zone: known, entries }: ZoneEntries): object {
  const { id = null, name = null, private: isPrivate = null } = known;
  const rows = (...kinds: Kind[]): { name: string }[] =>
    entries
      .filter(({ kind }) => kinds.includes(kind))
      .map(({ kind, zone, before, after, ...row }) => ({
        ...row,
        name: labelled(row.name),
        before: before ? labelledSet(before) : null,
        after: after ? labelledSet(after) : null,
      }));
  const withheld = rows("withheld").map((row) => ({ name: row.name }));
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
  const json = await readJson(file, terminal, PREVIEW);
  const preview = parsePreview(json);
  const review = await reviewPreview(preview, accountsOf(json.config ?? {}));
  const { incomplete } = preview;
  const entries: Entry[] = [
    ...review.changes.map((change) => ({ ...change, kind: change.action })),
    ...review.refused.map((row) => ({ ...row, kind: "refused" as const })),
    ...preview.withheld.map((row) => ({ ...row, kind: "withheld" as const })),
  ];
  const zones = byZone(entries);
  // A record's own warning knows nothing of the run's other steps, so the plan has the last word on a refusal.
  const planned = new Set(review.planned);
  const isOverruled = ({ urn = "", message }: Warning): boolean =>
    planned.has(urn) && (saysRefused(message) || saysMayBeRefused(message));
  const all = [...preview.warnings.filter((warning) => !isOverruled(warning)), ...review.warnings];
  const distinct = new Map(all.map((warning) => [`${warning.message} ${warning.urn}`, warning]));
  const warnings = sortedBy([...distinct], ([key]) => key).map(([, warning]) => warning);
  const count = (kind: Kind): number => entries.filter((entry) => entry.kind === kind).length;
  const kinds = ["create", "update", "delete", "refused", "withheld"] as const;
  const totals = Object.fromEntries(kinds.map((kind) => [kind, count(kind)])) as Record<Kind, number>;
  const excess = maxDeletes !== undefined && totals.delete > maxDeletes;
  const verdict = `${counted(totals.delete, "deletion")}, more than --max-deletes ${maxDeletes} allows.`;

  const warned = { heading: "warnings", lines: warningLines(warnings) };
  const counts = [
    `${totals.create} to create, ${totals.update} to change, ${totals.delete} to delete`,
    totals.refused > 0 && `${totals.refused} refused`,
    totals.withheld > 0 && `${totals.withheld} withheld`,
  ];
  const total = [
    zones.length > 0 ? `${counts.filter(Boolean).join(", ")}.` : !incomplete && "No DNS changes.",
    incomplete && INCOMPLETE,
    warned.lines.length > 0 && `${counted(warned.lines.length, "warning")}.`,
    excess && format === "markdown" && `**${verdict}**`,
  ]
    .filter(Boolean)
    .join(" ");
  const sectionsOf = (...shown: Kind[]): Section[] =>
    zones.map(({ zone, entries: own }) => ({
      heading: describeKnownZone(zone),
      lines: own.filter(({ kind }) => shown.includes(kind)).map((entry) => lineOf(entry.kind, entry)),
    }));
  const { stdout, stderr } = terminal;
  if (format === "json") {
    const listed = warnings.map(({ urn, message }) => ({ urn, message: labelled(message) }));
    stdout.write(asJson({ zones: zones.map(jsonOf), warnings: listed, totals, incomplete }));
  } else if (format === "markdown") {
    const sections = [...sectionsOf("delete", "refused", "withheld"), warned, ...sectionsOf("update", "create")];
    stdout.write(asMarkdown({ title: "DNS changes", sections, total }));
  } else {
    stdout.write(asText({ sections: [...sectionsOf(...ALL_KINDS), warned], total }, stdout));
  }
  if (excess) stderr.write(`${verdict}\n`);
  if (totals.refused > 0) stderr.write(`\`pulumi up\` would fail: ${counted(totals.refused, "record set")} refused.\n`);
  return excess || totals.refused > 0 ? EXIT.findings : EXIT.fine;
}
