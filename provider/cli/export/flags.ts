import { examples, inZone, type DefineCommand } from "../flags";
import type { ZoneOptions } from "../zone-listing";
import { exportZone } from "./command";

export const defineExport: DefineCommand = (program, terminal, finish) => {
  inZone(program.command("export"))
    .description("print a zone as a BIND zone file")
    .addHelpText("after", examples("kube-route53 export --zone example.com > example.com.zone"))
    .action(async (options: ZoneOptions) => finish(await exportZone(options, terminal)));
};
