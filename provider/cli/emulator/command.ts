// `kube-route53 emulator`. Standard output holds only lines for a shell, so that it can be sourced.
import { messageOf, UserError } from "../../base/errors";
import { describeZone } from "../../dns/zone";
import { describeRemarks } from "../../dns/zone-file/entries";
import { startEmulator } from "../../testing";
import { inputName } from "../input";
import { counted } from "../report";
import { EXIT, report, type ExitCode, type Terminal } from "../terminal";
import { seed } from "./seed";
import { zonesOf, type EmulatedZoneFlags } from "./zones";

export interface EmulatorFlags extends EmulatedZoneFlags {
  readonly port?: number;
}

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
/** Route 53's default quota of record sets, less the zone's own NS and SOA. */
const DEFAULT_ROOM = 9_998;

export async function emulate({ port, ...flags }: EmulatorFlags, terminal: Terminal): Promise<ExitCode> {
  const { stdout, stderr } = terminal;
  const zones = await zonesOf(flags, terminal);
  // A zone that is past the default quota has had it raised, and its file does not say how far.
  const recordSetLimit = zones.some(({ file }) => file && file.sets.length > DEFAULT_ROOM) ? Infinity : undefined;
  const emulator = await startEmulator({ port, recordSetLimit }).catch((error: unknown) => {
    throw new UserError(`Cannot serve on port ${port}: ${messageOf(error)}. Give another --port, or none.`);
  });
  try {
    for (const { file, ...options } of zones) {
      const zone = { ...options, id: emulator.createZone(options) };
      if (!file) {
        stderr.write(`Serving the empty ${describeZone(zone)}.\n`);
        continue;
      }
      const refused = seed(emulator, zone.id, file.sets);
      report(stderr, `warning: ${inputName(file.path)}`, describeRemarks([...file.remarks, ...refused]));
      const sets = counted(file.sets.length - refused.length, "record set");
      stderr.write(`Serving ${describeZone(zone)}, with ${sets} from the file.\n`);
    }
    // Nobody reads the log here, and it would grow for as long as this runs.
    emulator.onCommit(() => emulator.clearRequests());
    // Whoever reads the variables may send a signal at once.
    const stopped = new Promise((stop) => SIGNALS.forEach((signal) => process.once(signal, stop)));
    const variables = Object.entries(emulator.env).map(([name, value]) => `export ${name}=${value}\n`);
    stdout.write(`unset AWS_PROFILE AWS_DEFAULT_PROFILE\n${variables.join("")}`);
    stderr.write(`Route 53 is at ${emulator.endpoint}. Stop it with Ctrl-C, which forgets every record.\n`);
    await stopped;
    return EXIT.fine;
  } finally {
    await emulator.close();
  }
}
