// The DNSRecord of OpenShift's ingress operator.
import { at } from "../manifest";
import type { Host, Reading } from "./descriptor";
import { endpointSpec, recordHosts } from "./record-spec";

export function dnsRecordHosts(reading: Reading): Host[] {
  const spec = at(reading.object.manifest, "spec");
  const unmanaged = at(spec, "dnsManagementPolicy") === "Unmanaged";
  return recordHosts(reading, endpointSpec(spec), unmanaged ? "deletion too" : undefined);
}
