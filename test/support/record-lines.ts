// A record set as one line, for tests to write and to compare:
//
//   www.example.com A 192.0.2.1, 192.0.2.2                          values are sorted
//   example.com TXT "v=spf1 -all" [ttl=60]                          a TTL of 300 is left out
//   *.apps.example.com A alias lb.example.net
//   api.example.com CNAME blue.example.net [id=blue weight=10]      so are final dots
//
// The options, in order: ttl id weight region failover multivalue geo proximity cidr check.
// An alias that a test writes may add `zone=ID` and `health=true`; lines that are read back show neither.
import type { RecordSet } from "../../provider/testing";

const DEFAULT_TTL = 300;

const OPTIONS = {
  ttl: "TTL",
  id: "SetIdentifier",
  weight: "Weight",
  region: "Region",
  failover: "Failover",
  multivalue: "MultiValueAnswer",
  geo: "GeoLocation",
  proximity: "GeoProximityLocation",
  cidr: "CidrRoutingConfig",
  check: "HealthCheckId",
} as const;

const LINE = /^(?<name>\S+) (?<type>[A-Z]+)(?: (?!\[)(?<data>.+?))?(?: \[(?<options>[^\]"]+)\])?$/;
const VALUE = /(?:"(?:\\.|[^"\\])*"|[^,]|,(?! ))+/g;

/** A name as people write it: `*` for `\052`, and no final dot. */
export const plainName = (name: string) => name.replace(/^\\052/, "*").replace(/\.$/, "");

const optionText = (value: unknown): string =>
  typeof value === "object" && value !== null ? Object.values(value).map(optionText).join("/") : String(value);

export function formatLine(set: RecordSet) {
  const values = (set.ResourceRecords ?? []).map(({ Value }) => Value.replace(/(?<=\w)\.$/, ""));
  const data = set.AliasTarget ? `alias ${plainName(set.AliasTarget.DNSName)}` : values.sort().join(", ");
  const options = Object.entries(OPTIONS)
    .filter(([, field]) => set[field] !== undefined && !(field === "TTL" && set.TTL === DEFAULT_TTL))
    .map(([option, field]) => `${option}=${optionText(set[field])}`);
  return `${plainName(set.Name)} ${set.Type} ${data}${options.length > 0 ? ` [${options.join(" ")}]` : ""}`;
}

/** The record set of a line. An alias without `zone=` points into `ownZoneId`. */
export function parseLine(line: string, ownZoneId: string): RecordSet {
  const { name, type, data = "", options: optionList } = LINE.exec(line)?.groups ?? {};
  if (name === undefined || type === undefined) throw new Error(`Not a record line: ${line}`);
  const pairs = optionList?.split(" ").map((option) => option.split("=")) ?? [];
  const { ttl, id, weight, region, failover, multivalue, check, zone, health, ...others } = Object.fromEntries(pairs);
  if (Object.keys(others).length > 0) throw new Error(`A line cannot set ${Object.keys(others)}; pass a RecordSet.`);

  const target = /^alias (\S+)$/.exec(data)?.[1];
  const values = data.match(VALUE) ?? [];
  return {
    Name: name,
    Type: type,
    ...(target === undefined
      ? { TTL: Number(ttl ?? DEFAULT_TTL), ResourceRecords: values.map((value) => ({ Value: value.trim() })) }
      : { AliasTarget: { DNSName: target, HostedZoneId: zone ?? ownZoneId, EvaluateTargetHealth: health === "true" } }),
    ...(id && { SetIdentifier: id }),
    ...(weight && { Weight: Number(weight) }),
    ...(region && { Region: region }),
    ...(failover && { Failover: failover }),
    ...(multivalue && { MultiValueAnswer: true }),
    ...(check && { HealthCheckId: check }),
  };
}
