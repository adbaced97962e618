// `kube-route53 export`: a hosted zone as a zone file.
import { Option } from "commander";
import { writeZoneFile } from "../dns/zone-file/write";
import { isMarkerName, isSealed } from "../ownership/marker";
import { listZone, SHARED, type Flags, type Subcommand } from "./flags";
import { conclude, counted, joined } from "./report";
import type { ExitCode, Terminal } from "./terminal";

async function exportZone(flags: Flags, terminal: Terminal): Promise<ExitCode> {
  const { records, listing } = await listZone(flags, terminal.stderr);
  const all = [...listing].flatMap(([name, sets]) => sets.map((set) => ({ name, set })));
  // The set of an encrypted marker holds its key, so a copy of it gives its secrets away.
  const sets = all.filter(({ name, set }) => flags.showSecrets || !(isMarkerName(name) && isSealed([set])));
  const { text, losses } = writeZoneFile(records.zone, sets);
  const comments = sets.filter(({ name, set }) => set.alias ?? set.routing ?? isMarkerName(name)).length;
  const hidden = all.length - sets.length;
  const summary = [
    `Exported ${counted(sets.length - losses.length, "record set")}.`,
    comments > 0 &&
      `Aliases, routed sets and ownership markers (${comments}) are comments, which other DNS hosts do not read.`,
    hidden > 0 &&
      `Left out ${counted(hidden, "ownership marker")} with Pulumi secrets. To rehearse with the file, add --show-secrets.`,
  ];
  return conclude(terminal, text, losses, joined(summary));
}

export const EXPORT: Subcommand = {
  name: "export",
  summary: "print a hosted zone as a zone file",
  description:
    "Prints every record of a hosted zone as a BIND zone file, to keep as a backup, to move to another DNS host, " +
    "or to serve with `emulator`. It changes nothing. If it has to leave a record out, it says why and exits with 1.",
  options: [
    SHARED.zone,
    ...SHARED.account,
    new Option("--show-secrets", "include the ownership markers that hold Pulumi secrets"),
  ],
  examples: ["kube-route53 export --zone example.com > example.com.zone"],
  run: exportZone,
};
