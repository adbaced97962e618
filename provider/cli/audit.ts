// `kube-route53 audit`: who holds each record set of a zone, and what is amiss.
import { onePerCause } from "../base/alike";
import { messageOf, printable, quoted } from "../base/errors";
import type { ExternalDnsNaming } from "../dns/declaration";
import { describeData } from "../dns/record-set";
import { describeZone } from "../dns/zone";
import { auditZone, isHazard, type AuditFinding, type HeldSet, type IsOrphan } from "../inspect/audit";
import { leftOverChecks, missingChecks } from "../inspect/health";
import { ownersOf, type Holder } from "../reconcile/holders";
import { claimsInZone, type ListedZone } from "../reconcile/listing";
import { isDenial } from "../route53/errors";
import { asJson, asMarkdown, asText, counted, type Format, type Line } from "./report";
import type { StackExport } from "../inspect/stack-export";
import { EXIT, type ExitCode, type Output, type Terminal } from "./terminal";
import { accountOf, listZone, namingOf, strayMarkerWarning, type ZoneFlags } from "./zone-listing";
import { withoutSecrets } from "../inspect/secrets";
import { examples, formatOption, inZone, withNaming, type DefineCommand } from "./flags";
import { readState } from "./json-input";

interface AuditOptions extends ZoneFlags, ExternalDnsNaming {
  readonly showSecrets?: boolean;
  readonly format: Format;
  readonly state?: string;
  readonly strict?: boolean;
}

/** Longer cells push the rest of their own line aside, not the whole table. */
const WIDEST_COLUMN = 48;

function describeHolder({ tool, owner }: Holder): string {
  if (owner === undefined) return tool;
  return tool === "pulumi-kube-route53" ? quoted(owner) : `${tool} ${quoted(owner)}`;
}

export const describeHolders = (holders: readonly Holder[]): string =>
  holders.map(describeHolder).join(", ") || "nobody";

function table(sets: readonly HeldSet[]): Line[] {
  const rows = sets.map((set) => [set.name, set.type, describeHolders(set.owners), describeData(set)]);
  const widths = [0, 1, 2].map((column) =>
    Math.min(
      WIDEST_COLUMN,
      rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
    ),
  );
  return rows.map((row) => ({
    noun: "record set",
    text: row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  "),
  }));
}

/** Credentials that may read a zone need not be allowed to read the account's health checks. */
export function withoutChecks(stderr: Output): (error: unknown) => never[] {
  return (error) => {
    if (!isDenial(error)) throw error;
    stderr.write(`warning: Health checks are left out. ${printable(messageOf(error).replace("\n", " "))}\n`);
    return [];
  };
}

function orphanTest(listed: ListedZone, state: StackExport | undefined, stderr: Output): IsOrphan {
  if (!state) return () => false;
  const claims = claimsInZone(listed);
  const owners = ownersOf(claims).filter((owner) => state.writesAs(owner, claims));
  if (owners.length === 0)
    stderr.write(
      `warning: The stack ${printable(state.stack)} owns no record in this zone. Check --zone and --state.\n`,
    );
  return (claim, name) => owners.includes(claim.owner) && !state.holds(claim, name);
}

async function audit(options: AuditOptions, terminal: Terminal): Promise<ExitCode> {
  const { stdout, stderr } = terminal;
  const naming = namingOf(options);
  const state = await readState(options.state, terminal);
  const listed = await listZone(options, stderr);
  const { records } = listed;
  const audited = await auditZone(listed, orphanTest(listed, state, stderr), naming);
  const { checks } = await accountOf(options);
  const aboutChecks = async (): Promise<AuditFinding[]> => [
    ...(await missingChecks(checks, audited.recordSets)),
    ...(await leftOverChecks(checks, records.zone)),
  ];
  audited.findings.push(...(await aboutChecks().catch(withoutChecks(stderr))));
  const shown = <T extends HeldSet | AuditFinding>(part: T): T =>
    options.showSecrets ? part : withoutSecrets(part, audited.secrets.get(part.name));
  const [sets, findings] = [audited.recordSets.map(shown), audited.findings.map(shown)];

  const warning = strayMarkerWarning(listed, naming);
  if (warning) stderr.write(`warning: ${warning}\n`);
  const problems = {
    heading: "findings",
    lines: onePerCause(findings.map(({ name, message }) => ({ subject: name, message }))).map(({ message }): Line => ({
      mark: "!",
      noun: "finding",
      text: message,
    })),
  };
  const listing = { heading: describeZone(records.zone), lines: table(sets) };
  const total = `${counted(sets.length, "record set")}, ${findings.length > 0 ? counted(findings.length, "finding") : "no findings"}.`;
  if (options.format === "json") stdout.write(asJson({ zone: records.zone, recordSets: sets, findings }));
  else if (options.format === "text") stdout.write(asText({ sections: [listing, problems], total }, stdout));
  else stdout.write(asMarkdown({ title: "DNS audit", sections: [problems, listing], total }));
  return findings.some((finding) => options.strict || !isHazard(finding)) ? EXIT.findings : EXIT.fine;
}

export const defineAudit: DefineCommand = (program, terminal, finish) => {
  withNaming(inZone(program.command("audit")))
    .summary("list a zone's records, their owners and their problems")
    .description(
      "Lists every record set of a hosted zone with its owner. It reports records that were edited by hand, and " +
        "records that cannot work. It changes nothing. It exits with 1 if a record is not as its owner left it.",
    )
    .option(
      "--state <file>",
      "the output of `pulumi stack export`, to also find records that the stack owns but has forgotten",
    )
    .option("--strict", "exit with 1 for every finding, such as a CNAME that leads nowhere")
    .option("--show-secrets", "also print owners and targets that are Pulumi secrets")
    .addOption(formatOption())
    .addHelpText(
      "after",
      examples(
        "kube-route53 audit --zone example.com",
        "pulumi stack export | kube-route53 audit --zone Z0123456789ABC --state - --format json",
      ),
    )
    .action(async (options: AuditOptions) => finish(await audit(options, terminal)));
};
