// `kube-route53 import --zone-file`: a zone file as a program. It does not reach AWS.
import { printable, UserError } from "../../base/errors";
import { describeFaults, parseDeclaration } from "../../dns/parse-declaration";
import { selectorOf } from "../../dns/zone";
import { readZoneFile, type FileSet, type LeftOut } from "../../dns/zone-file/read";
import { zoneNameIn } from "../../dns/zone-file/records";
import { zoneSchema } from "../../dns/zone-schema";
import { wantOf } from "../../ownership/claim";
import { isMarkerName } from "../../ownership/marker";
import { markerValuesIn } from "../../ownership/other-tools";
import { assertSwappable } from "../../ownership/size";
import { inInput, readText } from "../input";
import { EXIT, type ExitCode, type Terminal } from "../terminal";
import { awsOptionsOf, parseFlag, type ZoneOptions } from "../zone-listing";
import { moduleText, summaryOf, type ModuleRecord } from "./module-text";

const ZONE_FILE = { what: "a zone file", maxMebibytes: 16 };

/** The declaration of a set, or why there is none. A marker is about the old zone, so it is not carried over. */
function declare({ line, name, type, ttl, values: all }: FileSet, zoneName: string): ModuleRecord | LeftOut {
  const markers = new Set(markerValuesIn(name, { type, values: all }));
  const values = all.filter((value) => !markers.has(value));
  if (isMarkerName(name) || values.length === 0) {
    return { line, name, type, reason: "It is an ownership marker.", missed: false };
  }
  try {
    const { declaration, faults } = parseDeclaration({ name, type, values, ttl });
    if (!declaration) throw new UserError(`DnsRecord cannot express it. ${describeFaults(faults)}`);
    const zone = { id: "", name: zoneName, private: false };
    assertSwappable({ zone, name }, wantOf(declaration, zone));
    return { name, set: { type }, args: declaration };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { line, name, type, reason: error.message, missed: true };
  }
}

function convert(
  text: string,
  givenName: string | undefined,
): { name: string; records: ModuleRecord[]; warnings: string[] } {
  const name = givenName ?? zoneNameIn(text);
  if (name === undefined) throw new UserError("It does not name its zone. Give the name in --zone, not the id.");
  const file = readZoneFile(text, name);
  const outcomes = [...file.sets.map((set) => declare(set, name)), ...file.leftOut];
  const missed = outcomes.flatMap((one) =>
    "missed" in one && one.missed ? { line: one.line, text: `Skipped ${one.name} ${one.type}: ${one.reason}` } : [],
  );
  return {
    name,
    records: outcomes.map((one) =>
      "reason" in one ? { name: one.name, set: { type: one.type }, skipped: one.reason } : one,
    ),
    warnings: [...missed, ...file.warnings]
      .sort((a, b) => a.line - b.line)
      .map((one) => `line ${one.line}: ${one.text}`),
  };
}

export async function importZoneFile(file: string, options: ZoneOptions, terminal: Terminal): Promise<ExitCode> {
  const zone = selectorOf(parseFlag("--zone", zoneSchema, options.zone));
  const aws = awsOptionsOf(options);
  const text = await readText(file, terminal, ZONE_FILE);
  const { name, records, warnings } = inInput(file, () => convert(text, zone.name));
  const head = [
    `The records of a zone file for ${name}, from \`kube-route53 import\`.`,
    "`pulumi up` creates them. From then on, removing one here deletes it.",
    ...warnings.map((warning) => `Warning: ${warning}`),
  ];
  const adoptSwitch = "Set this to take over the records that the hosted zone has already. They are overwritten.";
  terminal.stdout.write(moduleText({ head, zone, aws, adoptSwitch, records }));
  terminal.stderr.write(warnings.map((warning) => `warning: ${printable(warning)}\n`).join("") + summaryOf(records));
  return EXIT.fine;
}
