// `kube-route53 export`: a hosted zone as a zone file.
import { writeZoneFile } from "../../dns/zone-file/write";
import { isMarkerName } from "../../ownership/marker";
import { counted } from "../report";
import { EXIT, type ExitCode, type Terminal } from "../terminal";
import { listZone, type ZoneOptions } from "../zone-listing";

export async function exportZone(options: ZoneOptions, { stdout, stderr }: Terminal): Promise<ExitCode> {
  const { records, views } = await listZone(options, stderr);
  const sets = views.flatMap(({ name, sets }) => (isMarkerName(name) ? [] : sets.map((set) => ({ name, set }))));
  const { text, comments } = writeZoneFile(records.zone, sets);
  stdout.write(text);
  if (comments > 0) {
    stderr.write(
      `warning: The file has ${counted(comments, "record set")} only in comments: a zone file cannot hold an alias, ` +
        "routing or an invalid value. `kube-route53 import --zone` keeps aliases and routing.\n",
    );
  }
  stderr.write(`Exported ${counted(sets.length - comments, "record set")}.\n`);
  return EXIT.fine;
}
