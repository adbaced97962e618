// `kube-route53 audit`: who holds each record set of a zone, and what is amiss.
import { Option } from "commander";
import { onePerCause } from "../base/alike";
import { messageOf, quoted } from "../base/errors";
import { describeData } from "../dns/record-set";
import { describeZone } from "../dns/zone";
import { auditZone, isHazard, type AuditFinding, type HeldSet, type IsOrphan } from "../inspect/audit";
import { checkFindings } from "../inspect/health";
import { withoutSecrets } from "../inspect/secrets";
import type { StackExport } from "../inspect/stack-export";
import { ownersOf, type Holder } from "../reconcile/holders";
import { claimsInZone, type ListedZone } from "../reconcile/listing";
import { isDenial } from "../route53/errors";
import { listZone, namingOf, SHARED, strayMarkerWarnings, type Flags, type Subcommand } from "./flags";
import { readState } from "./input";
import { asJson, asMarkdown, asText, counted, warn, type Line } from "./report";
import { EXIT, type ExitCode, type Output, type Terminal } from "./terminal";

/** Longer cells push the rest of their own line aside, not the whole table. */
const WIDEST_COLUMN = 48;

function describeHolder({ tool, owner }: Holder): string {
  if (owner === undefined) return tool;
  return tool === "pulumi-kube-route53" ? quoted(owner) : `${tool} ${quoted(owner)}`;
}

export const describeHolders = ({ owners }: HeldSet): string => owners.map(describeHolder).join(", ") || "nobody";

function table(sets: readonly HeldSet[]): Line[] {
  const rows = sets.map((set) => [set.name, set.type, describeHolders(set), describeData(set)]);
  const longest = (column: number): number => rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0);
  const widths = [0, 1, 2].map((column) => Math.min(WIDEST_COLUMN, longest(column)));
  const textOf = (row: string[]): string => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  ");
  return rows.map((row) => ({ noun: "record set", text: textOf(row) }));
}

/** Credentials that may read a zone need not be allowed to read the account's health checks. */
export function withoutChecks(stderr: Output, error: unknown): never[] {
  if (!isDenial(error)) throw error;
  warn(stderr, [`Health checks are left out. ${messageOf(error).replace("\n", " ")}`]);
  return [];
}

function orphanTest(listed: ListedZone, state: StackExport | undefined, stderr: Output): IsOrphan {
  if (!state) return () => false;
  const claims = claimsInZone(listed);
  const owners = ownersOf(claims).filter((owner) => state.writesAs(owner, claims));
  if (!owners[0]) warn(stderr, [`The stack ${state.stack} owns no record in this zone. Check --zone and --state.`]);
  return (claim, name) => owners.includes(claim.owner) && !state.holds(claim, name);
}

async function audit(flags: Flags & { readonly strict?: boolean }, terminal: Terminal): Promise<ExitCode> {
  const { stdout, stderr } = terminal;
  const naming = namingOf(flags);
  const state = await readState(flags.state, terminal);
  const listed = await listZone(flags, stderr);
  const { zone } = listed.records;
  const audited = await auditZone(listed, orphanTest(listed, state, stderr), naming);
  const aboutChecks = checkFindings(listed.account.checks, zone, audited.recordSets);
  audited.findings.push(...(await aboutChecks.catch((error: unknown) => withoutChecks(stderr, error))));
  warn(stderr, strayMarkerWarnings(listed, naming));

  const shown = <T extends HeldSet | AuditFinding>(part: T): T =>
    flags.showSecrets ? part : withoutSecrets(part, audited.secrets.get(part.name));
  const [recordSets, findings] = [audited.recordSets.map(shown), audited.findings.map(shown)];
  const causes = onePerCause(findings.map(({ name, message }) => ({ subject: name, message })));
  const lines = causes.map(({ message }): Line => ({ mark: "!", noun: "finding", text: message }));
  const problems = { heading: "findings", lines };
  const listing = { heading: describeZone(zone), lines: table(recordSets) };
  const total = `${counted(recordSets.length, "record set")}, ${findings[0] ? counted(findings.length, "finding") : "no findings"}.`;
  if (flags.format === "json") stdout.write(asJson({ zone, recordSets, findings }));
  else if (flags.format === "text") stdout.write(asText([listing, problems], total, stdout));
  else stdout.write(asMarkdown("DNS audit", [problems, listing], total));
  return findings.some((finding) => flags.strict || !isHazard(finding)) ? EXIT.findings : EXIT.fine;
}

export const AUDIT: Subcommand = {
  name: "audit",
  summary: "list a zone's records, their owners and their problems",
  description:
    "Lists every record set of a hosted zone with its owner. It reports records that were edited by hand, and " +
    "records that cannot work. It changes nothing. It exits with 1 if a record is not as its owner left it.",
  options: [
    SHARED.zone,
    ...SHARED.account,
    ...SHARED.naming,
    new Option(
      "--state <file>",
      "the output of `pulumi stack export`, to also find records that the stack owns but has forgotten",
    ),
    new Option("--strict", "exit with 1 for every finding, such as a CNAME that leads nowhere"),
    SHARED.showSecrets,
    SHARED.format,
  ],
  examples: [
    "kube-route53 audit --zone example.com",
    "pulumi stack export | kube-route53 audit --zone Z0123456789ABC --state - --format json",
  ],
  run: audit,
};
