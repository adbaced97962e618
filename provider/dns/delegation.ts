// An NS set below a zone's apex hands its name, and every name under it, to other name servers. Resolvers then ask
// this zone for nothing there but the NS and DS sets themselves, and the addresses of those servers (glue).
import { namesUpTo } from "./wildcard";

interface NameAndType {
  readonly name: string;
  readonly type: string;
}

/** Whether a set of this type belongs to the zone above, where its name is also that of a zone. */
export function belongsToParent(type: string | undefined): boolean {
  return type === "NS" || type === "DS";
}

/** The names at which a delegation would hide this record, the highest first. */
export function delegationPoints({ name, type }: NameAndType, zoneName: string): string[] {
  return namesUpTo(name, zoneName)
    .slice(belongsToParent(type) ? 1 : 0, -1)
    .reverse();
}

/**
 * The name of the delegation that hides a record from resolvers, if there is one.
 * `nameServersAt` gives the canonical values of the zone's NS set at a name.
 */
export function delegationOver(
  record: NameAndType,
  zoneName: string,
  nameServersAt: (name: string) => readonly string[] | undefined,
): string | undefined {
  const point = delegationPoints(record, zoneName).find((name) => nameServersAt(name)?.length);
  const isAddress = record.type === "A" || record.type === "AAAA";
  return point !== undefined && isAddress && nameServersAt(point)?.includes(record.name) ? undefined : point;
}

export function belowDelegationMessage(name: string, delegation: string): string {
  return (
    `No resolver will see ${name}: this zone delegates ${delegation} to other name servers. ` +
    `Publish it in the zone ${delegation}, or remove that NS record.`
  );
}
