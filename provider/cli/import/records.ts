// A program of DnsRecords for a hosted zone, or for a zone file, which needs no access to AWS.
import { quoted, UserError } from "../../base/errors";
import { describeZone, type AwsOptions, type ZoneSelector } from "../../dns/zone";
import { readZoneFile } from "../../dns/zone-file/read";
import { describeRemarks, zoneNameIn } from "../../dns/zone-file/records";
import { exportedZone } from "../../dns/zone-file/write";
import { importAt, importFromFile, type Imported } from "../../inspect/import";
import { shownOwners } from "../../inspect/secrets";
import { isMarkerName } from "../../ownership/marker";
import type { NameView } from "../../ownership/name-view";
import { holdersOf, type Holder } from "../../reconcile/holders";
import { awsOptionsOf, listZone, namingOf, strayMarkerWarnings, zoneFlag, type Flags } from "../flags";
import { parseFile, ZONE_FILE } from "../input";
import { conclude, counted, joined } from "../report";
import type { ExitCode, Terminal } from "../terminal";
import { Code, comment, construct, literal, moduleOf, uniqueNames, unlessEmpty } from "./code";

interface Program {
  /** The lines of the comment at the top. */
  readonly head: readonly string[];
  readonly zone: ZoneSelector;
  /** Those with no `adopt` of their own share one, for the reader to switch on. */
  readonly imported: readonly Imported[];
  readonly losses: readonly string[];
}

const ADOPT_SWITCH = "Set this to take over the records that the hosted zone has already. They are overwritten.";
const NEXT = "Nothing was changed. Add the file to your program, and run `pulumi preview`.";

const lossOf = (one: Imported): string[] => ("missed" in one && one.missed ? [one.skipped] : []);

function print({ head, zone, imported, losses }: Program, aws: AwsOptions, terminal: Terminal): ExitCode {
  const declared = imported.flatMap((one) => ("args" in one ? one.args : []));
  const skipped = imported.flatMap((one) => ("skipped" in one ? one.skipped : []));
  const unique = uniqueNames();
  const records = declared.map(({ name, type, values, alias, ttl, routing, shared, adopt = new Code("adopt") }) => {
    const args = { zone: new Code("zone"), name, type, values, alias, ttl, routing, shared, adopt };
    // The names in a private zone differ from those in its public twin.
    const resource = joined([name, type, routing?.setIdentifier, zone.private && "private"], "-");
    return construct("DnsRecord", unique(resource), args);
  });
  const constants = [
    `const zone = ${literal({ ...zone, private: zone.private || undefined, aws: unlessEmpty(aws) })};`,
    ...(declared.some(({ adopt }) => !adopt) ? [comment(ADOPT_SWITCH), "const adopt = false;"] : []),
  ];
  const top = [...head, ...losses.map((loss) => `Warning: ${loss}`)];
  const output = moduleOf("DnsRecord", top, [constants.join("\n"), ...records, skipped.map(comment).join("\n")]);
  const summary = `Declared ${counted(records.length, "record set")} and skipped ${skipped.length}; comments say why.`;
  return conclude(terminal, output, losses, `${summary} ${NEXT}`);
}

export async function importZone(flags: Flags & { readonly from?: string }, terminal: Terminal): Promise<ExitCode> {
  const { from } = flags;
  const naming = namingOf(flags);
  const listed = await listZone(flags, terminal.stderr);
  const { zone } = listed.records;
  const holdersAt = (view: NameView): Holder[] => view.sets.flatMap((set) => holdersOf(view, set, naming));
  if (from !== undefined && !listed.views.some((view) => holdersAt(view).some(({ owner }) => owner === from))) {
    const owners = shownOwners(listed, holdersAt);
    const hint = owners ? `Its owners are ${owners}.` : "No record there has an owner, so leave out --from.";
    throw new UserError(`${quoted(from)} owns no record in ${describeZone(zone)}. ${hint}`);
  }

  const imported = listed.views.flatMap((view) => importAt(view, { from, naming }));
  const losses = [...imported.flatMap(lossOf), ...strayMarkerWarnings(listed, naming)];
  const head = [
    `The records of ${describeZone(zone)}, from \`kube-route53 import\`.`,
    "The first `pulumi up` makes this stack their owner, and changes none. From then on, removing one here deletes it.",
  ];
  return print({ head, zone, imported, losses }, awsOptionsOf(flags), terminal);
}

function programOfFile(text: string, given: ZoneSelector): Program {
  const zoneName = given.name ?? zoneNameIn(text);
  if (zoneName === undefined) throw new UserError("It does not name its zone. Give the name in --zone, not the id.");
  const { sets, skipped, remarks } = readZoneFile(text, zoneName);
  // Our own markers are about the old zone, so they are not carried over.
  const records = sets.filter(({ name, type }) => type !== "TXT" || !isMarkerName(name));
  const read = records.map((set) => ({ line: set.line, ...importFromFile(set, zoneName) }));
  const missed = read.flatMap((one) => lossOf(one).map((text) => ({ line: one.line, text })));
  // The reader has made remarks of those that it left out and that will be missed.
  const imported = [...read, ...skipped.map((text) => ({ skipped: text, missed: false }))];
  const head = [
    `The records of a zone file for ${zoneName}, from \`kube-route53 import\`.`,
    "`pulumi up` creates them. From then on, removing one here deletes it.",
  ];
  const zone = given.id === undefined && exportedZone(text)?.private ? { ...given, private: true } : given;
  return { head, zone, imported, losses: describeRemarks([...missed, ...remarks]) };
}

export async function importZoneFile(file: string, flags: Flags, terminal: Terminal): Promise<ExitCode> {
  const [zone, aws] = [zoneFlag(flags.zone), awsOptionsOf(flags)];
  return print(await parseFile(file, terminal, ZONE_FILE, (text) => programOfFile(text, zone)), aws, terminal);
}
