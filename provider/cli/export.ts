// `kube-route53 export`: a hosted zone as a zone file.
import { writeZoneFile } from "../dns/zone-file/write";
import { isMarkerName } from "../ownership/marker";
import { conclude, type ExitCode, type Terminal } from "./terminal";
import { counted } from "./report";
import { listZone, type ZoneFlags } from "./zone-listing";
import { examples, inZone, type DefineCommand } from "./flags";

async function exportZone(options: ZoneFlags, terminal: Terminal): Promise<ExitCode> {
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

export const defineExport: DefineCommand = (program, terminal, finish) => {
  inZone(program.command("export"))
    .description("print a zone as a BIND zone file")
    .addHelpText("after", examples("kube-route53 export --zone example.com > example.com.zone"))
    .action(async (options: ZoneFlags) => finish(await exportZone(options, terminal)));
};
