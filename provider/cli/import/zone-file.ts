// `kube-route53 import --zone-file`: a zone file as a program. It does not reach AWS.
import { UserError } from "../../base/errors";
import type { AwsOptions, ZoneSelector } from "../../dns/zone";
import { describeRemarks } from "../../dns/zone-file/entries";
import { readZoneFile } from "../../dns/zone-file/read";
import { zoneNameIn } from "../../dns/zone-file/records";
import type { FileSet } from "../../dns/zone-file/sets";
import { exportedZone } from "../../dns/zone-file/write";
import { wantOf } from "../../ownership/claim";
import { isMarkerName } from "../../ownership/marker";
import { markerValuesIn } from "../../ownership/other-tools";
import { assertSwappable } from "../../ownership/size";
import { declarationOf, type Imported } from "../../inspect/import";
import { conclude, type Conversion, type ExitCode, type Terminal } from "../terminal";
import { inInput, readText } from "../input";
import { awsOptionsOf, zoneFlag, type ZoneFlags } from "../zone-listing";
import { describeSkipped, recordsModule } from "./module-text";

export const ZONE_FILE = { what: "a zone file", maxMebibytes: 16, maxLines: 250_000 };

/** The declaration of a set, or why there is none. A marker is about the old zone, so it is not carried over. */
function declare({ name, type, ttl, values: all, alias, routing }: FileSet, zoneName: string): Imported {
  const set = { type, routing };
  const markers = new Set(markerValuesIn(name, { type, values: all }));
  const values = all?.filter((value) => !markers.has(value));
  if (values?.length === 0) return { name, set, skipped: "It is an ownership marker.", missed: false };
  try {
    const declaration = declarationOf({ name, type, values, alias, ttl, routing });
    const zone = { id: "", name: zoneName, private: false };
    assertSwappable({ zone, name }, wantOf(declaration, zone));
    return { name, set, args: declaration };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { name, set, skipped: error.message, missed: true };
  }
}

function convert(text: string, given: ZoneSelector, aws: AwsOptions): Conversion {
  const zoneName = given.name ?? zoneNameIn(text);
  if (zoneName === undefined) throw new UserError("It does not name its zone. Give the name in --zone, not the id.");
  const file = readZoneFile(text, zoneName);
  const records = [
    ...file.sets
      .filter(({ name }) => !isMarkerName(name))
      .map((set) => ({ line: set.line, ...declare(set, zoneName) })),
    ...file.leftOut.map(({ type, reason, ...rest }) => ({ ...rest, set: { type }, skipped: reason })),
  ];
  const missed = records.flatMap((one) =>
    "skipped" in one && one.missed ? { line: one.line, text: describeSkipped(one) } : [],
  );
  return recordsModule({
    head: [
      `The records of a zone file for ${zoneName}, from \`kube-route53 import\`.`,
      "`pulumi up` creates them. From then on, removing one here deletes it.",
    ],
    zone: given.id === undefined && exportedZone(text)?.private ? { ...given, private: true } : given,
    aws,
    adoptSwitch: "Set this to take over the records that the hosted zone has already. They are overwritten.",
    records,
    losses: describeRemarks([...missed, ...file.remarks]),
  });
}

export async function importZoneFile(file: string, options: ZoneFlags, terminal: Terminal): Promise<ExitCode> {
  const zone = zoneFlag(options.zone);
  const aws = awsOptionsOf(options);
  const text = await readText(file, terminal, ZONE_FILE);
  const conversion = inInput(file, () => convert(text, zone, aws));
  return conclude(terminal, conversion);
}
