// The DNSRecord of OpenShift's ingress operator.
import { at } from "../objects/manifest";
import { inSpec } from "./common";
import type { Host, Kind, Reading } from "./descriptor";
import { endpointSpec, recordHosts } from "./record-spec";

function dnsRecordHosts(reading: Reading): Host[] {
  const spec = at(reading.object.manifest, "spec");
  const unmanaged = at(spec, "dnsManagementPolicy") === "Unmanaged";
  return recordHosts(reading, endpointSpec(spec), unmanaged ? "deletion too" : undefined);
}

export const DNS_RECORD: Kind = {
  id: "DNSRecord",
  name: "DNSRecord",
  group: "ingress.operator.openshift.io",
  plural: "dnsrecords",
  isRecord: true,
  namingFields: inSpec("dnsName"),
  hosts: dnsRecordHosts,
};
