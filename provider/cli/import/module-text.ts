// The module of DnsRecords that `import` prints for a zone or a zone file.
import type { Declaration } from "../../dns/declaration";
import type { RecordSet } from "../../dns/record-set";
import type { AwsOptions, ZoneSelector } from "../../dns/zone";
import { counted } from "../report";
import { Code, comment, construct, literal, moduleOf, uniqueNames } from "./code";

export type ModuleRecord = { readonly name: string; readonly set: RecordSet } & (
  { readonly args: Declaration } | { readonly skipped: string }
);

export interface RecordsModule {
  /** The lines of the comment at the top. */
  readonly head: readonly string[];
  readonly zone: ZoneSelector;
  readonly aws: AwsOptions;
  /** Gives all the records one `adopt`, for the reader to switch on. The text is its comment. */
  readonly adoptSwitch?: string;
  readonly records: readonly ModuleRecord[];
}

/** Those of a private zone differ from those of its public twin. */
function resourceName({ name, set }: ModuleRecord, zone: ZoneSelector): string {
  return [name, set.type, set.routing?.setIdentifier, zone.private && "private"].filter(Boolean).join("-");
}

export function moduleText({ head, zone, aws, adoptSwitch, records }: RecordsModule): string {
  const unique = uniqueNames();
  const declared = records.flatMap((record) => {
    if (!("args" in record)) return [];
    const { name, type, values, alias, ttl, routing, shared } = record.args;
    const adopt = adoptSwitch ? new Code("adopt") : record.args.adopt;
    const args = { zone: new Code("zone"), name, type, values, alias, ttl, routing, shared, adopt };
    return [construct("DnsRecord", unique(resourceName(record, zone)), args)];
  });
  const skipped = records.flatMap((record) => {
    const { type, routing } = record.set;
    const identifier = routing ? ` ${literal(routing.setIdentifier)}` : "";
    return "skipped" in record ? [comment(`Skipped ${record.name} ${type}${identifier}: ${record.skipped}`)] : [];
  });
  const selector = { ...zone, private: zone.private || undefined, aws: Object.keys(aws).length > 0 ? aws : undefined };
  const constants = [
    `const zone = ${literal(selector)};`,
    ...(adoptSwitch ? [comment(adoptSwitch), "const adopt = false;"] : []),
  ];
  return moduleOf("DnsRecord", head, [constants.join("\n"), ...declared, skipped.join("\n")]);
}

/** The last line on standard error. */
export function summaryOf(records: readonly ModuleRecord[]): string {
  const skipped = records.filter((record) => "skipped" in record).length;
  return `Declared ${counted(records.length - skipped, "record set")} and skipped ${skipped}; comments say why.\n`;
}
