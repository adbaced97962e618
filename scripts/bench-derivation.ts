// Times the derivation of records from Kubernetes objects, with no engine and no network:
//
//   npx tsx scripts/bench-derivation.ts
import { derive } from "../provider/kubernetes/derive";
import { messagesOf } from "../provider/kubernetes/warning";

type Sample = readonly [string, object];

const SIZES = [1000, 10_000];
const RUNS = 5;
const ZONES = [{ id: "ZBENCH", name: "example.com", private: false }];

/** In turn a Service, an Ingress, a Gateway, a route of that Gateway and a DNSEndpoint: four hosts in five objects. */
function sample(index: number, host: string): Sample {
  const metadata = { name: `object-${index}`, annotations: { "external-dns.kubernetes.io/ttl": "1m" } };
  const ip = `192.0.2.${index % 250}`;
  const status = { loadBalancer: { ingress: [{ hostname: `lb-${index}.us-east-1.elb.amazonaws.com` }] } };
  const parentRef = { name: `object-${index - 1}` };
  const accepted = { parents: [{ parentRef, conditions: [{ type: "Accepted", status: "True" }] }] };
  const annotations = { "external-dns.kubernetes.io/hostname": host };
  switch (index % 5) {
    case 0:
      return ["Service", { metadata: { ...metadata, annotations }, spec: { type: "LoadBalancer" }, status }];
    case 1:
      return ["Ingress", { metadata, spec: { rules: [{ host }] }, status }];
    case 2:
      return [
        "Gateway",
        { metadata, spec: { listeners: [{ protocol: "HTTPS" }] }, status: { addresses: [{ value: ip }] } },
      ];
    case 3:
      return ["HTTPRoute", { metadata, spec: { hostnames: [host], parentRefs: [parentRef] }, status: accepted }];
    default:
      return [
        "DNSEndpoint",
        { metadata: { name: metadata.name }, spec: { endpoints: [{ dnsName: host, recordType: "A", targets: [ip] }] } },
      ];
  }
}

function run(samples: readonly Sample[]): { records: number; warnings: number } {
  const { records, warnings } = derive(
    samples.map(([kind, manifest]) => ({ kind, ...manifest })),
    { zones: ZONES },
  );
  return { records: records.length, warnings: messagesOf(warnings).length };
}

function measure(hosts: string, objects: number, hostOf: (index: number) => string): object {
  const samples = Array.from({ length: objects }, (_, index) => sample(index, hostOf(index)));
  const result = run(samples);
  const times = Array.from({ length: RUNS }, () => {
    // CPU time, so that other work on the machine does not count.
    const start = process.cpuUsage();
    run(samples);
    const { user, system } = process.cpuUsage(start);
    return Math.round((user + system) / 1000);
  });
  return { hosts, objects, ...result, "median CPU ms": times.sort((a, b) => a - b)[Math.floor(RUNS / 2)] };
}

console.table([
  ...SIZES.map((size) => measure("distinct", size, (index) => `h${index}.example.com`)),
  ...SIZES.map((size) => measure("all the same", size, () => "www.example.com")),
]);
