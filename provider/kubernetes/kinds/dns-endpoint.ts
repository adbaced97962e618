// external-dns's DNSEndpoint.
import { UNKNOWN } from "../../dns/unknown";
import type { Annotation } from "../annotations/annotations";
import { at, listAt, writtenAt } from "../objects/manifest";
import { inSpec } from "./common";
import type { Host, Kind, Reading } from "./descriptor";
import { endpointSpec, recordHosts } from "./record-spec";

/** The property `aws/weight` means what the annotation `aws-weight` does. */
function providerField(property: unknown): Annotation {
  const name = writtenAt(property, "name") ?? "";
  if (name === UNKNOWN) return { name: "alias", key: "providerSpecific", value: UNKNOWN };
  return { name: name.replace(/^aws\//, "aws-"), key: `The property ${name}`, value: at(property, "value") ?? "" };
}

function dnsEndpointHosts(reading: Reading): Host[] {
  return listAt(reading.object.manifest, "spec", "endpoints").flatMap((endpoint) => {
    const spec = endpointSpec(endpoint);
    const fields = [
      ...spec.fields,
      { name: "set-identifier", key: "setIdentifier", value: at(endpoint, "setIdentifier") },
      ...listAt(endpoint, "providerSpecific").map(providerField),
    ];
    return recordHosts(reading, { ...spec, fields });
  });
}

export const DNS_ENDPOINT: Kind = {
  id: "DNSEndpoint",
  name: "DNSEndpoint",
  group: "externaldns.k8s.io",
  plural: "dnsendpoints",
  isRecord: true,
  namingFields: inSpec("endpoints"),
  hosts: dnsEndpointHosts,
};
