// The generated module. Text from the zone enters it only through `literal` and `comment`.
import { printable } from "../../base/errors";
import { defined } from "../../dns/schema";
import { describeZone, type AwsOptions, type Zone } from "../../dns/zone";
import type { Imported } from "../../reconcile/import";

/** `printable` writes escapes as JavaScript does, so the string keeps its value and hides nothing from a reader. */
function literal(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(literal).join(", ")}]`;
  if (typeof value !== "object" || value === null) return printable(JSON.stringify(value));
  return `{ ${Object.entries(value)
    .map(([key, field]) => `${key}: ${literal(field)}`)
    .join(", ")} }`;
}

const comment = (text: string): string => `// ${printable(text)}`;

/** Names that are unique, and safe in a URN. Those of a private zone differ from those of its public twin. */
function resourceNamer(zone: Zone): (record: Imported) => string {
  const taken = new Set<string>();
  return ({ name, set }) => {
    const parts = [name, set.type, set.routing?.setIdentifier, zone.private && "private"];
    const base = parts
      .filter(Boolean)
      .join("-")
      .replace(/[^\w.*-]/g, "_");
    let unique = base;
    for (let count = 2; taken.has(unique); count++) unique = `${base}-${count}`;
    taken.add(unique);
    return unique;
  };
}

export function moduleText(zone: Zone, aws: AwsOptions, records: readonly Imported[], warning?: string): string {
  const resourceName = resourceNamer(zone);
  const declared = records.flatMap((record) => {
    if (!("args" in record)) return [];
    const { name, type, values, alias, ttl, routing, shared, adopt } = record.args;
    const fields = Object.entries(defined({ name, type, values, alias, ttl, routing, shared, adopt }));
    const lines = fields.map(([key, value]) => `  ${key}: ${literal(value)},\n`).join("");
    return [`new DnsRecord(${literal(resourceName(record))}, {\n  zone,\n${lines}});`];
  });
  const skipped = records.flatMap((record) => {
    const { type, routing } = record.set;
    const identifier = routing ? ` ${literal(routing.setIdentifier)}` : "";
    return "skipped" in record ? [comment(`Skipped ${record.name} ${type}${identifier}: ${record.skipped}`)] : [];
  });
  const { id, name } = zone;
  const selector = defined({
    id,
    name,
    private: zone.private || undefined,
    aws: Object.keys(aws).length > 0 ? aws : undefined,
  });
  const head = [
    comment(`The records of ${describeZone(zone)}, from \`kube-route53 import\`.`),
    comment("The first `pulumi up` marks them and changes none. From then on, removing one here deletes it."),
    ...(warning ? [comment(`Warning: ${warning}`)] : []),
    'import { DnsRecord } from "pulumi-kube-route53";',
  ];
  const blocks = [head.join("\n"), `const zone = ${literal(selector)};`, ...declared, skipped.join("\n")];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}
