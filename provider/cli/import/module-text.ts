// The module of DnsRecords that `import` prints for a zone or a zone file.
import type { AwsOptions, ZoneSelector } from "../../dns/zone";
import type { Imported } from "../../inspect/import";
import type { Conversion } from "../terminal";
import { counted } from "../report";
import { Code, comment, construct, literal, moduleOf, uniqueNames } from "./code";

const NEXT = "Nothing was changed. Add the file to your program, and run `pulumi preview`.";

export interface RecordsModule {
  /** The lines of the comment at the top. */
  readonly head: readonly string[];
  readonly zone: ZoneSelector;
  readonly aws: AwsOptions;
  /** Gives all the records one `adopt`, for the reader to switch on. The text is its comment. */
  readonly adoptSwitch?: string;
  readonly records: readonly Imported[];
  readonly losses: readonly string[];
}

/** Those of a private zone differ from those of its public twin. */
function resourceName({ name, set }: Imported, zone: ZoneSelector): string {
  return [name, set.type, set.routing?.setIdentifier, zone.private && "private"].filter(Boolean).join("-");
}

export function describeSkipped({ name, set: { type, routing }, skipped }: Imported & { skipped: string }): string {
  return `Skipped ${name} ${type}${routing ? ` ${literal(routing.setIdentifier)}` : ""}: ${skipped}`;
}

export function recordsModule({ head, zone, aws, adoptSwitch, records, losses }: RecordsModule): Conversion {
  const unique = uniqueNames();
  const declared = records.flatMap((record) => {
    if (!("args" in record)) return [];
    const { name, type, values, alias, ttl, routing, shared } = record.args;
    const adopt = adoptSwitch ? new Code("adopt") : record.args.adopt;
    const args = { zone: new Code("zone"), name, type, values, alias, ttl, routing, shared, adopt };
    return [construct("DnsRecord", unique(resourceName(record, zone)), args)];
  });
  const skipped = records.flatMap((record) => ("skipped" in record ? comment(describeSkipped(record)) : []));
  const selector = { ...zone, private: zone.private || undefined, aws: Object.keys(aws).length > 0 ? aws : undefined };
  const constants = [
    `const zone = ${literal(selector)};`,
    ...(adoptSwitch ? [comment(adoptSwitch), "const adopt = false;"] : []),
  ];
  const top = [...head, ...losses.map((loss) => `Warning: ${loss}`)];
  return {
    output: moduleOf("DnsRecord", top, [constants.join("\n"), ...declared, skipped.join("\n")]),
    losses,
    summary: `Declared ${counted(declared.length, "record set")} and skipped ${skipped.length}; comments say why. ${NEXT}`,
  };
}
