// `kube-route53 emulator`. Standard output holds only lines for a shell, so that it can be sourced.
import { Option } from "commander";
import { messageOf, UserError } from "../base/errors";
import { groupBy } from "../base/group";
import { isWildcard, parseHostname } from "../dns/name";
import { describeZone, type Zone } from "../dns/zone";
import { readZoneFile, type FileSet, type ZoneFile } from "../dns/zone-file/read";
import { describeRemarks, zoneNameIn, type Remark } from "../dns/zone-file/records";
import { exportedZone } from "../dns/zone-file/write";
import { toWire } from "../route53/wire";
import type { Change, Route53Emulator } from "../testing";
import { wholeNumber, type Subcommand } from "./flags";
import { inputName, parseFile, ZONE_FILE } from "./input";
import { counted, warn } from "./report";
import { EXIT, type ExitCode, type Terminal } from "./terminal";

interface EmulatorFlags {
  readonly zone?: readonly string[];
  readonly privateZone?: readonly string[];
  readonly zoneFile?: readonly string[];
  readonly port?: number;
}

interface EmulatedZone extends Omit<Zone, "id"> {
  /** An export keeps its zone's id, so that a program which names the id runs unchanged. */
  readonly id?: string;
  readonly file?: ZoneFile & { readonly name: string };
}

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
/** Route 53's default quota of record sets, less the zone's own NS and SOA. */
const DEFAULT_ROOM = 9_998;

function zonesNamed(texts: readonly string[] = [], isPrivate: boolean): EmulatedZone[] {
  return [...new Set(texts.map((text) => parseHostname(text)))].map((name) => {
    if (isWildcard(name)) throw new UserError(`${name} is a wildcard. Give the zone's name, such as example.com.`);
    return { name, private: isPrivate };
  });
}

/** What the file does not say of its zone comes from the zones that the flags name. */
function zoneOfFile(path: string, text: string, named: readonly EmulatedZone[]): EmulatedZone {
  const name = zoneNameIn(text) ?? (named.every((zone) => zone.name === named[0]?.name) ? named[0]?.name : undefined);
  if (name === undefined) {
    throw new UserError("It does not name its zone. Give one --zone, or start the file with `$ORIGIN example.com.`");
  }
  const file = { ...readZoneFile(text, name), name: inputName(path) };
  return { name, private: named.find((zone) => zone.name === name)?.private ?? false, ...exportedZone(text), file };
}

/** Route 53 holds several zones of one name, but only their ids tell them apart. */
const isSameZone = (a: EmulatedZone, b: EmulatedZone): boolean =>
  a.id && b.id ? a.id === b.id : a.name === b.name && a.private === b.private;

async function zonesOf(flags: EmulatorFlags, terminal: Terminal): Promise<EmulatedZone[]> {
  const named = [...zonesNamed(flags.zone, false), ...zonesNamed(flags.privateZone, true)];
  const filled: EmulatedZone[] = [];
  for (const path of new Set(flags.zoneFile)) {
    const zone = await parseFile(path, terminal, ZONE_FILE, (text) => zoneOfFile(path, text, named));
    const rival = filled.find((other) => isSameZone(other, zone))?.file;
    if (rival) throw new UserError(`${rival.name} and ${inputName(path)} both hold ${zone.name}. Give one of them.`);
    filled.push(zone);
  }
  const zones = [...filled, ...named.filter((zone) => !filled.some((other) => isSameZone(other, zone)))];
  if (zones.length === 0) throw new UserError("The emulator needs a zone. Give --zone, --private-zone or --zone-file.");
  return zones;
}

/** An alias within the zone comes after its target. One that has no target comes last, for the emulator to refuse. */
function targetsFirst(sets: readonly FileSet[], zoneId: string): Set<FileSet> {
  const targetOf = ({ type, alias }: FileSet): string =>
    alias && (alias.hostedZoneId ?? zoneId) === zoneId ? `${alias.dnsName} ${type}` : "";
  const byTarget = groupBy(sets, targetOf);
  const ordered = new Set(byTarget.get(""));
  // A Set's iterator also visits what is added on the way.
  for (const { name, type } of ordered) byTarget.get(`${name} ${type}`)?.forEach((alias) => ordered.add(alias));
  return new Set([...ordered, ...sets]);
}

/** Gives a remark for each set that Route 53 would refuse. The other sets are not held back by it. */
function seed(emulator: Route53Emulator, zoneId: string, sets: readonly FileSet[]): Remark[] {
  const refused: Remark[] = [];
  for (const { line, name, alias, ...set } of targetsFirst(sets, zoneId)) {
    const target = alias && { hostedZoneId: zoneId, evaluateTargetHealth: false, ...alias };
    try {
      emulator.change(zoneId, [toWire({ action: "CREATE", name, set: { ...set, alias: target } }) as Change]);
    } catch (error) {
      refused.push({ line, text: `Skipped ${name} ${set.type}, which Route 53 would refuse: ${messageOf(error)}` });
    }
  }
  return refused;
}

async function emulate(flags: EmulatorFlags, terminal: Terminal): Promise<ExitCode> {
  const { stdout, stderr } = terminal;
  const zones = await zonesOf(flags, terminal);
  // A zone that is past the default quota has had it raised, and its file does not say how far.
  const recordSetLimit = zones.some(({ file }) => file && file.sets.length > DEFAULT_ROOM) ? Infinity : undefined;
  const { startEmulator } = await import("../testing/index.js");
  const emulator = await startEmulator({ port: flags.port, recordSetLimit }).catch((error: unknown) => {
    throw new UserError(`Cannot serve on port ${flags.port}: ${messageOf(error)}. Give another --port, or none.`);
  });
  try {
    for (const { file, ...options } of zones) {
      const zone = { ...options, id: emulator.createZone(options) };
      if (!file) {
        stderr.write(`Serving the empty ${describeZone(zone)}.\n`);
        continue;
      }
      const refused = seed(emulator, zone.id, file.sets);
      warn(stderr, describeRemarks([...file.remarks, ...refused]), `warning: ${file.name}`);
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

export const EMULATOR: Subcommand = {
  name: "emulator",
  summary: "run a local Route 53, to try things without AWS",
  description:
    "Runs a Route 53 emulator on 127.0.0.1 until you stop it. It never reaches AWS, and keeps its records only in " +
    "memory. It prints shell variables: set them in another terminal, and Pulumi and the AWS CLI use the emulator.\n\n" +
    "A file fills the zone of its name. An export is as public or private as its zone was. Any other file is " +
    "public, unless only --private-zone names its zone: for both, give that name to --zone too.",
  options: [
    new Option("--zone <name...>", "serve public zones with these names"),
    new Option("--private-zone <name...>", "serve private zones with these names"),
    new Option("--zone-file <file...>", "serve a copy of these BIND zone files, or of what `export` wrote"),
    new Option("--port <n>", "the port on 127.0.0.1 (default: a free one)").argParser((text) =>
      wholeNumber(text, 65_535, "Give a port from 1 to 65535, or 0 for a free one."),
    ),
  ],
  examples: [
    "kube-route53 emulator --zone example.com",
    "kube-route53 emulator --port 8053 --zone example.com --private-zone example.com > emulator.env",
    "kube-route53 export --zone example.com | kube-route53 emulator --zone-file - > emulator.env",
  ],
  run: emulate,
};
