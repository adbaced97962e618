// `kube-route53 diff`: a Pulumi preview in DNS's terms.
import { readJson } from "../json-input";
import { asJson, asMarkdown, asText, counted, type Format, type Line, type Section } from "../report";
import { EXIT, type ExitCode, type Terminal } from "../terminal";
import { changesAt, type RecordChange } from "./changes";
import { claimsByName } from "./claims";
import { assertSucceeded, PREVIEW, stepsOf, warningsOf, type Preview, type Warning } from "./preview";
import { describeVeiled, shownSet, unveil } from "./veiled";
import { describeKnownZone, type KnownZone } from "./zones";

export interface DiffOptions {
  readonly format: Format;
  readonly maxDeletes?: number;
}

interface ZoneChanges {
  readonly zone: KnownZone;
  readonly changes: readonly RecordChange[];
}

type Action = RecordChange["action"];

const ACTIONS = {
  delete: { rank: 0, mark: "-", noun: "deletion" },
  update: { rank: 1, mark: "~", noun: "change" },
  create: { rank: 2, mark: "+", noun: "creation" },
} as const;

function changesByZone(preview: Preview): ZoneChanges[] {
  const byZone = new Map<KnownZone, RecordChange[]>();
  for (const at of claimsByName(stepsOf(preview))) {
    const changes = byZone.get(at.zone) ?? [];
    changes.push(...changesAt(at));
    if (changes.length > 0) byZone.set(at.zone, changes);
  }
  const order = (change: RecordChange): string => `${ACTIONS[change.action].rank} ${lineOf(change).text}`;
  return sortedBy([...byZone], ([zone]) => `${zone.name ?? zone.under ?? "~"} ${describeKnownZone(zone)}`).map(
    ([zone, changes]) => ({ zone, changes: sortedBy(changes, order) }),
  );
}

/** Pulumi lists steps and warnings in the order in which they happened to finish. */
function sortedBy<T>(items: readonly T[], keyOf: (item: T) => string): T[] {
  const keyed = items.map((item) => ({ item, key: keyOf(item) }));
  return keyed.sort((a, b) => Number(a.key > b.key) - Number(a.key < b.key)).map(({ item }) => item);
}

function lineOf({ action, name, before, after, shared, note }: RecordChange): Line {
  const [first, second] = before && after ? [before, after] : [before ?? after];
  const sides = [first, second].flatMap((set) => {
    if (!set) return [];
    return [
      set === second && set.type === first?.type ? describeVeiled(set) : `${unveil(set.type)} ${describeVeiled(set)}`,
    ];
  });
  const remarks = [shared && "shared", note].filter(Boolean).join("; ");
  const { mark, noun } = ACTIONS[action];
  return { mark, noun, text: `${unveil(name)} ${sides.join(" -> ")}${remarks && `  [${remarks}]`}` };
}

function sectionsOf(zones: readonly ZoneChanges[], actions: readonly Action[]): Section[] {
  return zones.map(({ zone, changes }) => ({
    heading: describeKnownZone(zone),
    lines: changes.filter(({ action }) => actions.includes(action)).map(lineOf),
  }));
}

function jsonOf({ zone, changes }: ZoneChanges): object {
  return {
    id: zone.id ?? null,
    name: zone.name ?? null,
    private: zone.private ?? null,
    changes: changes.map(({ name, before, after, ...change }) => ({
      ...change,
      name: unveil(name),
      before: before ? shownSet(before) : null,
      after: after ? shownSet(after) : null,
    })),
  };
}

function warningSection(warnings: readonly Warning[]): Section {
  const texts = new Set(warnings.map(({ message }) => message.replaceAll("\n", " ")));
  return { heading: "warnings", lines: [...texts].map((text) => ({ mark: "!", noun: "warning", text })) };
}

export async function diff(file: string, { format, maxDeletes }: DiffOptions, terminal: Terminal): Promise<ExitCode> {
  const preview = await readJson(file, terminal, PREVIEW);
  assertSucceeded(preview);
  const zones = changesByZone(preview);
  const warnings = sortedBy(warningsOf(preview), ({ message }) => message);
  const count = (action: Action): number =>
    zones.flatMap(({ changes }) => changes).filter((c) => c.action === action).length;
  const totals = { create: count("create"), update: count("update"), delete: count("delete") };
  const excess = maxDeletes !== undefined && totals.delete > maxDeletes;
  const verdict = `${counted(totals.delete, "deletion")}, more than --max-deletes ${maxDeletes} allows.`;

  const warned = warningSection(warnings);
  const total = [
    zones.length > 0
      ? `${totals.create} to create, ${totals.update} to change, ${totals.delete} to delete.`
      : "No DNS changes.",
    ...(warned.lines.length > 0 ? [`${counted(warned.lines.length, "warning")}.`] : []),
    ...(excess && format === "markdown" ? [`**${verdict}**`] : []),
  ].join(" ");
  const { stdout, stderr } = terminal;
  if (format === "json") {
    stdout.write(asJson({ zones: zones.map(jsonOf), warnings, totals }));
  } else if (format === "markdown") {
    const sections = [...sectionsOf(zones, ["delete"]), warned, ...sectionsOf(zones, ["update", "create"])];
    stdout.write(asMarkdown({ title: "DNS changes", sections, total }));
  } else {
    stdout.write(asText({ sections: [...sectionsOf(zones, ["delete", "update", "create"]), warned], total }, stdout));
  }
  if (excess) stderr.write(`${verdict}\n`);
  return excess ? EXIT.findings : EXIT.fine;
}
