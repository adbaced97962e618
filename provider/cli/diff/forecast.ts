// A preview's steps cannot tell that a create will find its record there, or be blocked. The warnings of its look at
// the live zone do. They may quote a record's text, so each pattern is anchored in our own words.
import { describeSets, type RecordSet } from "../../dns/record-set";
import type { Want } from "../../ownership/claim";
import { isVeiled, unlistedSet } from "./veiled";

const BLOCKED = /^\S+ is blocked, and every `pulumi up` tries it again\./;
const UNMANAGED = /^\S+ already exists in (private )?zone \S+ \(\S+\) as declared, and nobody has marked it/;
const ADOPTED =
  /^`pulumi up` will adopt \S+?(?:, which holds (.*))?\. It (stays as it is|is overwritten), and this [\w ]+\.$/s;

export function isBlocked(warnings: readonly string[]): boolean {
  return warnings.some((warning) => BLOCKED.test(warning));
}

/** What somebody else has put where a resource is about to write. */
export function foundThere(want: Want, warnings: readonly string[]): readonly RecordSet[] {
  if (warnings.some((warning) => UNMANAGED.test(warning))) return want.sets;
  const [, holds, effect] = warnings.map((warning) => ADOPTED.exec(warning)).find(Boolean) ?? [];
  if (effect === undefined) return [];
  // Only addresses come several sets to a want, and their descriptions hold no free text.
  const described = want.family === "A" ? holds?.split("; ") : undefined;
  if (effect === "stays as it is") {
    // A set may still be added, such as the AAAA beside an alias.
    return want.sets.filter(
      (set) => isVeiled(set) || !described || described.some((text) => text.startsWith(`${set.type} `)),
    );
  }
  if (!described) return want.sets.map(({ type }) => ({ ...unlistedSet(want), type }));
  return described.flatMap((text) => {
    const type = /^(A|AAAA|CNAME) /.exec(text)?.[1];
    // What is overwritten may be only the marker that external-dns keeps at the same name.
    const equal = want.sets.find((set) => describeSets([set]) === text);
    return equal ?? (type ? { ...unlistedSet(want), type } : []);
  });
}
