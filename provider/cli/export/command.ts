// `kube-route53 export`: a hosted zone as a zone file.
import { writeZoneFile } from "../../dns/zone-file/write";
import { isMarkerName } from "../../ownership/marker";
import { conclude } from "../conversion";
import { counted } from "../report";
import type { ExitCode, Terminal } from "../terminal";
import { listZone, type ZoneOptions } from "../zone-listing";

export async function exportZone(options: ZoneOptions, terminal: Terminal): Promise<ExitCode> {
  const { records, views } = await listZone(options, terminal.stderr);
  const sets = views.flatMap(({ name, sets }) => (isMarkerName(name) ? [] : sets.map((set) => ({ name, set }))));
  const { text, losses } = writeZoneFile(records.zone, sets);
  const special = sets.filter(({ set }) => set.alias ?? set.routing).length;
  const summary = [
    `Exported ${counted(sets.length - losses.length, "record set")}.`,
    ...(special > 0
      ? [`Aliases and routed sets (${special}) are comments: \`import\` reads them, other DNS hosts do not.`]
      : []),
  ].join(" ");
  return conclude(terminal, { output: text, losses, summary });
}
