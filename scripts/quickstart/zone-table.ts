import { canonicalName } from "../../provider/dns/name";
import { isMarkerName } from "../../provider/ownership/marker";
import type { RecordSet } from "../../provider/testing";

function row({ Name, Type, TTL, AliasTarget, ResourceRecords = [], SetIdentifier }: RecordSet): string[] {
  const data = AliasTarget
    ? `alias to ${canonicalName(AliasTarget.DNSName)}`
    : ResourceRecords.map(({ Value }) => Value).join(", ");
  return [canonicalName(Name), Type, String(TTL ?? "-"), SetIdentifier ? `${data} (${SetIdentifier})` : data];
}

/** The records of a zone in aligned columns. Its own NS and SOA are left out, and its markers only counted. */
export function zoneTable(zone: string, sets: readonly RecordSet[]): string {
  const added = sets.filter(({ Name, Type }) => canonicalName(Name) !== zone || !["NS", "SOA"].includes(Type));
  if (added.length === 0) return `${zone} holds only its NS and SOA.`;

  const records = added.filter(({ Name }) => !isMarkerName(Name));
  const header = ["NAME", "TYPE", "TTL", "VALUE"];
  const rows = [header, ...records.map(row)];
  const widths = header.map((_, column) => Math.max(...rows.map((cells) => cells[column]?.length ?? 0)));
  const lines = rows.map((cells) => cells.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  "));
  const footer = `${zone} also holds its NS and SOA, and TXT markers that name the owner: ${added.length - records.length}.`;
  return [...lines.map((line) => line.trimEnd()), "", footer].join("\n");
}
