// A wildcard answers only for names that do not exist, and a name exists if it has a record or any name below it has.
import { isWithin } from "./name";

/** The name and those above it, up to the zone's own. */
export function namesUpTo(name: string, zoneName: string): string[] {
  const labels = name.split(".");
  return labels.map((_, index) => labels.slice(index).join(".")).filter((above) => isWithin(above, zoneName));
}

/** The one wildcard that could answer for a name: that of the closest name above it which exists. */
export function wildcardOver(name: string, zoneName: string, exists: (name: string) => boolean): string {
  return `*.${namesUpTo(name, zoneName).slice(1).find(exists) ?? zoneName}`;
}
