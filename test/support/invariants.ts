import { createHash } from "node:crypto";
import type { RecordSet } from "../../provider/testing";
import { plainName } from "./record-lines";
import { isMarker } from "./zones";

type Listing = readonly RecordSet[];

/** A name longer than this may have a marker that is named by its hash. */
const LONGEST_PLAINLY_MARKED = 253 - "_pulumi-owner-wildcard.".length;

/** Each name that has a record, and each name with each of its types. */
function published(sets: Listing) {
  const records = sets.filter((set) => !isMarker(set));
  return new Set(records.flatMap(({ Name, Type }) => [plainName(Name), `${plainName(Name)} ${Type}`]));
}

function loneMarkers(sets: Listing) {
  const names = published(sets);
  const hasLongName = sets.some((set) => !isMarker(set) && set.Name.length > LONGEST_PLAINLY_MARKED);
  const hashOf = (set: RecordSet) => createHash("sha256").update(plainName(set.Name)).digest("hex").slice(0, 32);
  const marksDelegation = (marker: string) => sets.some((set) => set.Type === "NS" && marker.includes(hashOf(set)));
  const standsAlone = (marker: string) => {
    const [, wildcard, name] = /^_pulumi-owner(-wildcard)?\.(.*)$/.exec(marker) ?? [];
    return name === undefined ? !hasLongName && !marksDelegation(marker) : !names.has(wildcard ? `*.${name}` : name);
  };
  return sets
    .filter(isMarker)
    .map((set) => plainName(set.Name))
    .filter(standsAlone);
}

/** What went wrong between the commits of one command, given the zone before it and after each commit. */
export function violations(before: Listing, commits: readonly Listing[]) {
  const after = published(commits.at(-1) ?? before);
  const lasting = [...published(before)].filter((key) => after.has(key));
  // A hand edit may have left a marker alone; that is not the command's doing.
  const aloneBefore = loneMarkers(before);
  return commits.flatMap((sets, index) => {
    const present = published(sets);
    const gone = lasting.filter((key) => !present.has(key));
    const alone = loneMarkers(sets).filter((marker) => !aloneBefore.includes(marker));
    return [
      ...gone.map((key) => `${key} was missing after commit ${index + 1}`),
      ...alone.map((marker) => `${marker} stood alone after commit ${index + 1}`),
    ];
  });
}
