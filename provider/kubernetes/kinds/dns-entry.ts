// Gardener's DNSEntry.
import { asText } from "../annotations/syntax";
import { at, listAt, writtenAt, writtenIn } from "../objects/manifest";
import { inSpec } from "./common";
import type { Host, Kind, Reading } from "./descriptor";
import { recordHosts, type RecordSpec } from "./record-spec";

function dnsEntryHosts(reading: Reading): Host[] {
  const { object, annotations, warn } = reading;
  const spec = at(object.manifest, "spec");
  const text = writtenIn(listAt(spec, "text"));
  const targets = writtenIn(listAt(spec, "targets"));
  if (at(spec, "resolveTargetsToAddresses") === true) {
    warn({
      kind: "ignored",
      reason: "resolveTargetsToAddresses has no effect: addresses looked up at deploy time go stale. Remove it.",
    });
  }
  if (typeof at(spec, "reference") === "object") {
    annotations.faults.push({ reason: "`reference` is not supported. Give the entry targets or text of its own." });
  }
  const common: Pick<RecordSpec, "hostname" | "fields"> = {
    hostname: writtenAt(spec, "dnsName"),
    fields: [
      { name: "ttl", key: "ttl", value: at(spec, "ttl") },
      { name: "gardener/routing-policy", key: "routingPolicy", value: at(spec, "routingPolicy") },
      { name: "gardener/ip-stack", key: "ip-stack", value: annotations.option("gardener/ip-stack", asText) },
    ],
  };
  return [
    ...(text.length > 0 ? recordHosts(reading, { ...common, type: "TXT", targets: text }) : []),
    ...(text.length === 0 || targets.length > 0 ? recordHosts(reading, { ...common, type: undefined, targets }) : []),
  ];
}

export const DNS_ENTRY: Kind = {
  id: "DNSEntry",
  name: "DNSEntry",
  group: "dns.gardener.cloud",
  plural: "dnsentries",
  isRecord: true,
  namingFields: inSpec("dnsName", "routingPolicy"),
  hosts: dnsEntryHosts,
};
