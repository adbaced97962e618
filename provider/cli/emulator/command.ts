// `kube-route53 emulator`. Standard output holds only lines for a shell, so that it can be sourced.
import { messageOf, UserError } from "../../base/errors";
import { isWildcard, parseHostname } from "../../dns/name";
import { startEmulator } from "../../testing";
import { EXIT, type ExitCode, type Terminal } from "../terminal";

export interface EmulatorFlags {
  readonly zone: readonly string[];
  readonly port?: number;
}

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

function zoneName(text: string): string {
  const name = parseHostname(text);
  if (isWildcard(name)) throw new UserError(`${name} is a wildcard. Give the zone's name, such as example.com.`);
  return name;
}

export async function emulate({ zone, port }: EmulatorFlags, { stdout, stderr }: Terminal): Promise<ExitCode> {
  const names = new Set(zone.map(zoneName));
  const emulator = await startEmulator({ port }).catch((error: unknown) => {
    throw new UserError(`Cannot serve on port ${port}: ${messageOf(error)}. Give another --port, or none.`);
  });
  try {
    for (const name of names) stderr.write(`Zone ${name} has the id ${emulator.createZone({ name })}.\n`);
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
