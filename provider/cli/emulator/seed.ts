// Puts the record sets of a zone file into a zone of the emulator.
import { messageOf } from "../../base/errors";
import { groupBy } from "../../base/group";
import type { Remark } from "../../dns/zone-file/entries";
import type { FileSet } from "../../dns/zone-file/sets";
import { toWire } from "../../route53/wire";
import type { Change, Route53Emulator } from "../../testing";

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
export function seed(emulator: Route53Emulator, zoneId: string, sets: readonly FileSet[]): Remark[] {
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
