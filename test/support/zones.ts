// Zones of the emulator, seeded, edited and read as record lines. A zone is named by its id or, if unique, its name.
//
//   const emulator = await emulate({ zones: [{ name: "example.com", records: ["www.example.com A 192.0.2.1"] }] });
//   editZone(emulator, "example.com", ["www.example.com A 192.0.2.9", "delete old.example.com CNAME"]);
//   zoneLines(emulator, "example.com");                             // ["www.example.com A 192.0.2.9"]
import { startEmulator } from "../../provider/testing";
import type { Change, EmulatorOptions, RecordSet, Route53Emulator, ZoneOptions } from "../../provider/testing";
import { cleanUpLater } from "./cleanup";
import { formatLine, parseLine, plainName } from "./record-lines";

export interface ZoneSeed extends Omit<ZoneOptions, "records"> {
  records?: readonly (string | RecordSet)[];
}

export interface EmulateOptions extends Omit<EmulatorOptions, "zones"> {
  /** Default: one empty public zone, example.com. A zone without an id gets ZTEST1, ZTEST2 and so on, by position. */
  zones?: readonly ZoneSeed[];
}

/** The zones that `emulate` starts with, each with its id. */
export const seededZones = ({ zones = [{ name: "example.com" }] }: EmulateOptions) =>
  zones.map((zone, index) => ({ ...zone, id: zone.id ?? `ZTEST${index + 1}` }));

/** Starts an emulator that closes after the file's last test. */
export async function emulate(options: EmulateOptions = {}) {
  const zones = seededZones(options).map((zone) => ({
    ...zone,
    records: zone.records?.map((set) => (typeof set === "string" ? parseLine(set, zone.id) : set)),
  }));
  const emulator = await startEmulator({ ...options, zones });
  cleanUpLater(() => emulator.close());
  return emulator;
}

export const isMarker = (set: RecordSet) => set.Type === "TXT" && set.Name.startsWith("_pulumi-owner");

/** The zone's record sets as sorted lines, without markers and without its own NS and SOA. */
export function zoneLines(emulator: Route53Emulator, zone: string) {
  const sets = emulator.recordSets(zone);
  const apex = sets.find((set) => set.Type === "SOA")?.Name;
  const isGiven = (set: RecordSet) => set.Name === apex && ["NS", "SOA"].includes(set.Type);
  return sets
    .filter((set) => !isMarker(set) && !isGiven(set))
    .map(formatLine)
    .sort();
}

/** The names of the zone's markers, sorted. */
export function markerNames(emulator: Route53Emulator, zone: string) {
  return emulator
    .recordSets(zone)
    .filter(isMarker)
    .map((set) => plainName(set.Name))
    .sort();
}

/**
 * Edits a zone by hand, in one batch, deletes first. A line creates or overwrites its set; `delete NAME TYPE [id=ID]` removes one.
 * To write an alias within the zone, name the zone by its id.
 */
export function editZone(emulator: Route53Emulator, zone: string, edits: readonly string[]) {
  const toChange = (edit: string): Change => {
    if (!edit.startsWith("delete ")) return { Action: "UPSERT", ResourceRecordSet: parseLine(edit, zone) };
    const { Name, Type, SetIdentifier } = parseLine(edit.slice("delete ".length), zone);
    const set = emulator
      .recordSets(zone)
      .find((set) => plainName(set.Name) === Name && set.Type === Type && set.SetIdentifier === SetIdentifier);
    if (set === undefined) throw new Error(`Cannot ${edit}: zone ${zone} has no such record set.`);
    return { Action: "DELETE", ResourceRecordSet: set };
  };
  const changes = edits.map(toChange);
  const deletes = changes.filter(({ Action }) => Action === "DELETE");
  emulator.change(zone, [...deletes, ...changes.filter((change) => !deletes.includes(change))]);
}
