// The zones that the emulator's flags ask for, each with the file that fills it.
import { UserError } from "../../base/errors";
import { isWildcard, parseHostname } from "../../dns/name";
import type { Remark } from "../../dns/zone-file/entries";
import { readZoneFile } from "../../dns/zone-file/read";
import { zoneNameIn } from "../../dns/zone-file/records";
import type { FileSet } from "../../dns/zone-file/sets";
import { exportedZone } from "../../dns/zone-file/write";
import { ZONE_FILE } from "../import/zone-file";
import { inInput, inputName, readText } from "../input";
import type { Terminal } from "../terminal";

export interface EmulatedZoneFlags {
  readonly zone?: readonly string[];
  readonly privateZone?: readonly string[];
  readonly zoneFile?: readonly string[];
}

export interface EmulatedZone {
  readonly name: string;
  readonly private: boolean;
  /** An export keeps its zone's id, so that a program which names the id runs unchanged. */
  readonly id?: string;
  readonly file?: { readonly path: string; readonly sets: readonly FileSet[]; readonly remarks: readonly Remark[] };
}

function zoneName(text: string): string {
  const name = parseHostname(text);
  if (isWildcard(name)) throw new UserError(`${name} is a wildcard. Give the zone's name, such as example.com.`);
  return name;
}

/** What the file does not say of its zone comes from the zones that the flags name. */
function zoneOfFile(path: string, text: string, named: readonly EmulatedZone[]): EmulatedZone {
  const name = zoneNameIn(text) ?? (named.every((zone) => zone.name === named[0]?.name) ? named[0]?.name : undefined);
  if (name === undefined) {
    throw new UserError("It does not name its zone. Give one --zone, or start the file with `$ORIGIN example.com.`");
  }
  const { sets, leftOut, remarks } = readZoneFile(text, name);
  const missed = leftOut.flatMap(({ line, name, type, reason, missed }) =>
    missed ? { line, text: `Skipped ${name} ${type}: ${reason}` } : [],
  );
  const file = { path, sets, remarks: [...remarks, ...missed] };
  return { name, private: named.find((zone) => zone.name === name)?.private ?? false, ...exportedZone(text), file };
}

/** Route 53 holds several zones of one name, but only their ids tell them apart. */
function isSameZone(a: EmulatedZone, b: EmulatedZone): boolean {
  return a.id && b.id ? a.id === b.id : a.name === b.name && a.private === b.private;
}

export async function zonesOf(flags: EmulatedZoneFlags, terminal: Terminal): Promise<EmulatedZone[]> {
  const zonesNamed = (names: readonly string[] = [], isPrivate: boolean): EmulatedZone[] =>
    [...new Set(names.map(zoneName))].map((name) => ({ name, private: isPrivate }));
  const named = [...zonesNamed(flags.zone, false), ...zonesNamed(flags.privateZone, true)];
  const filled: EmulatedZone[] = [];
  for (const path of new Set(flags.zoneFile)) {
    const text = await readText(path, terminal, ZONE_FILE);
    const zone = inInput(path, () => zoneOfFile(path, text, named));
    const rival = filled.find((other) => isSameZone(other, zone))?.file;
    if (rival) {
      throw new UserError(`${inputName(rival.path)} and ${inputName(path)} both hold ${zone.name}. Give one of them.`);
    }
    filled.push(zone);
  }
  const zones = [...filled, ...named.filter((zone) => !filled.some((other) => isSameZone(other, zone)))];
  if (zones.length === 0) throw new UserError("The emulator needs a zone. Give --zone, --private-zone or --zone-file.");
  return zones;
}
