// `kube-route53 diff`: a Pulumi preview in DNS's terms, planned against the live zones.
import { Argument, Option } from "commander";
import { messageOf } from "../../base/errors";
import { groupBy } from "../../base/group";
import { accountsOf, review } from "../../inspect/diff";
import type { Row } from "../../inspect/diff/shown";
import { labelled, labelledSet } from "../../inspect/placeholders";
import { SHARED, wholeNumber, type Flags, type Subcommand } from "../flags";
import { readJson } from "../input";
import { asJson, asMarkdown, asText, counted, joined, type Line, type Section } from "../report";
import { EXIT, type ExitCode, type Terminal } from "../terminal";
import { ALL_KINDS, checkLine, describeKnownZone, inOrder, lineOf, sortedBy, warningLines, type Action } from "./lines";
import { parsePreview, PREVIEW } from "./preview";

type DiffFlags = Flags & { readonly maxDeletes?: number };

const TITLE = "DNS changes";
const INCOMPLETE = "The preview is incomplete: `pulumi up` may change records that are not listed.";

type InZone = Pick<Row, "zone"> & { readonly rows: readonly Row[] };

/** The rows of each zone. One record may know only the id of a zone whose name another knows. */
function byZone(all: readonly Row[]): InZone[] {
  const groups = [...groupBy(inOrder(all), ({ zone }) => zone.id ?? describeKnownZone(zone)).values()];
  const zones = groups.map((rows) => ({ zone: rows.find(({ zone }) => zone.name)?.zone ?? rows[0]?.zone ?? {}, rows }));
  return sortedBy(zones, ({ zone }) => `${zone.name ?? "~"} ${describeKnownZone(zone)}`);
}

const only = (rows: readonly Row[], ...kinds: Action[]): Row[] => rows.filter(({ action }) => kinds.includes(action));

function jsonOf({ zone, rows }: InZone): object {
  const shown = ({ action, name, before, after, zone: _, ...row }: Row): object => ({
    ...row,
    action: action === "refused" ? undefined : action,
    name: labelled(name),
    before: before ? labelledSet(before) : null,
    after: after ? labelledSet(after) : null,
  });
  return {
    id: zone.id ?? null,
    name: zone.name ?? null,
    private: zone.private ?? null,
    changes: only(rows, "delete", "update", "create").map(shown),
    refused: only(rows, "refused").map(shown),
    withheld: only(rows, "withheld").map(({ name, type, withheld }) => ({ name, type, withheld })),
  };
}

/** Why the check fails. A component that withholds deletions does not make a pull request that asks for them pass. */
function verdictsOn(rows: readonly Row[], maxDeletes = Infinity): string[] {
  const refused = only(rows, "refused").length;
  const withheld = rows.filter((row) => row.withheld === "deletion").length;
  const deletions = only(rows, "delete").length + withheld;
  const asked = counted(deletions, "deletion") + (withheld > 0 ? ` (${withheld} withheld)` : "");
  return [
    ...(refused > 0 ? [`\`pulumi up\` would fail: ${counted(refused, "record set")} refused.`] : []),
    ...(deletions > maxDeletes ? [`The preview has ${asked}, more than --max-deletes ${maxDeletes} allows.`] : []),
  ];
}

/** A `diff` block has a colour for `!`, and none for `x`. */
const coloured = (line: Line): Line => (line.mark === "x" ? { ...line, mark: "!", text: `x ${line.text}` } : line);

/** A pull request gets a comment from a check that has failed, too. */
function failureComment(error: unknown): string {
  const texts = messageOf(error).split("\n");
  const section = { heading: "error", lines: texts.map((text): Line => ({ mark: "!", text })) };
  return asMarkdown(TITLE, [section], "**The check failed, so the DNS changes are not known.**");
}

async function diff(file: string, { format, maxDeletes }: DiffFlags, terminal: Terminal): Promise<ExitCode> {
  const json = await readJson(file, terminal, "pulumi preview --json", PREVIEW);
  const preview = parsePreview(json);
  const { incomplete } = preview;
  terminal.stderr.progress?.("Comparing the preview with the live zones");
  const findings = [...preview.findings, ...(await review(preview, accountsOf(json.config ?? {})))];
  const rows = findings.filter((finding) => "action" in finding);
  const zones = byZone(rows);
  const checks = sortedBy(
    findings.filter((finding) => "healthCheck" in finding),
    (row) => `${ALL_KINDS.indexOf(row.healthCheck)} ${checkLine(row).text}`,
  );
  const distinct = new Map(findings.flatMap((one) => ("message" in one ? [[`${one.message} ${one.urn}`, one]] : [])));
  const warnings = sortedBy([...distinct], ([key]) => key).map(([, warning]) => warning);
  const kinds = ["create", "update", "delete", "refused", "withheld"] as const;
  const totals = Object.fromEntries(kinds.map((kind) => [kind, only(rows, kind).length])) as Record<Action, number>;
  const verdicts = verdictsOn(rows, maxDeletes);

  const warned = { heading: "warnings", lines: warningLines(warnings) };
  const checked = { heading: "health checks", lines: checks.map(checkLine) };
  const counts = [
    `${totals.create} to create, ${totals.update} to change, ${totals.delete} to delete`,
    totals.refused > 0 && `${totals.refused} refused`,
    totals.withheld > 0 && `${totals.withheld} withheld`,
  ];
  const total = joined([
    zones.length > 0 ? `${joined(counts, ", ")}.` : !incomplete && "No DNS changes.",
    checks.length > 0 && `${counted(checks.length, "health check")} to create or delete.`,
    incomplete && INCOMPLETE,
    warned.lines.length > 0 && `${counted(warned.lines.length, "warning")}.`,
  ]);
  const sectionsOf = (...shown: Action[]): Section[] =>
    zones.map((one) => ({ heading: describeKnownZone(one.zone), lines: only(one.rows, ...shown).map(lineOf) }));
  const { stdout, stderr } = terminal;
  if (format === "json") {
    const listed = warnings.map(({ urn, message }) => ({ urn, message: labelled(message) }));
    const healthChecks = checks.map(({ healthCheck: action, description, ...row }) => {
      return { action, description: description && labelled(description), ...row };
    });
    stdout.write(asJson({ zones: zones.map(jsonOf), healthChecks, warnings: listed, totals, incomplete }));
  } else if (format === "markdown") {
    const sections = [
      ...sectionsOf("delete", "refused", "withheld"),
      warned,
      ...sectionsOf("update", "create"),
      checked,
    ];
    const painted = sections.map(({ heading, lines }) => ({ heading, lines: lines.map(coloured) }));
    stdout.write(asMarkdown(TITLE, painted, [...verdicts.map((verdict) => `**${verdict}**`), total].join("\n\n")));
  } else {
    stdout.write(asText([...sectionsOf(...ALL_KINDS), checked, warned], total, stdout));
  }
  for (const verdict of verdicts) stderr.write(`${verdict}\n`);
  return verdicts.length > 0 ? EXIT.findings : EXIT.fine;
}

export const DIFF: Subcommand = {
  name: "diff",
  summary: "show what a Pulumi preview will do to DNS",
  description:
    "Reads a Pulumi preview, compares it with the live zones, and lists each record that `pulumi up` would create, " +
    "change or delete. It changes nothing. It exits with 1 if `pulumi up` would refuse a record.",
  argument: new Argument("[file]", "the output of `pulumi preview --json`, or - for standard input").default("-"),
  options: [
    SHARED.format,
    new Option(
      "--max-deletes <n>",
      "exit with 1 if there are more deletions than this, withheld ones included",
    ).argParser((text) => wholeNumber(text, Infinity, "Give a whole number, such as 0.")),
  ],
  examples: [
    "pulumi preview --json --show-sames | kube-route53 diff",
    "kube-route53 diff preview.json --format markdown --max-deletes 0",
    "pulumi destroy --preview-only --json | kube-route53 diff",
  ],
  run: (flags: DiffFlags, terminal, file) =>
    diff(file, flags, terminal).catch((error: unknown) => {
      if (flags.format === "markdown") terminal.stdout.write(failureComment(error));
      throw error;
    }),
};
