// The Pulumi programs that are measured. Each reads the address to publish from ADDRESS, so that an update is a new value.
import { ZONE } from "./measure";

const LIBRARY = 'const { DnsRecord, KubernetesDns } = require("pulumi-kube-route53");';

function each(count: number, statement: string): string {
  return `for (let i = 0; i < ${count}; i++) {
    const name = "h" + require("@pulumi/pulumi").getStack() + "-" + i + ".${ZONE.name}";
    ${statement}
  }`;
}

export function records(count: number, more = ""): string {
  return `${LIBRARY}\n${each(count, `new DnsRecord(name, { name, targets: [process.env.ADDRESS], ${more} });`)}`;
}

/** As many dynamic resources with a name, a target and a provider that does nothing: what the engine alone costs. */
export function floor(count: number): string {
  return `const { dynamic } = require("@pulumi/pulumi");
    const provider = { create: async (outs) => ({ id: outs.name, outs }) };
    class Nothing extends dynamic.Resource {}
    ${each(count, "new Nothing(provider, name, { name, targets: [process.env.ADDRESS] });")}`;
}

/** What it costs to listen for failures: other resources, with the package imported or not. */
export function bystanders(count: number, imports: boolean): string {
  return `${imports ? LIBRARY : ""}\n${floor(count)}`;
}

export function component(count: number, more = ""): string {
  return `${LIBRARY}
    const rules = [];
    ${each(count, "rules.push({ host: name });")}
    const status = { loadBalancer: { ingress: [{ ip: process.env.ADDRESS }] } };
    const ingress = { metadata: { name: "bench" }, spec: { rules }, status };
    new KubernetesDns("edge", { zones: ["${ZONE.name}"], ingresses: [ingress], ${more} });`;
}

/** Route 53 makes no health check of an address for documentation. The emulator probes nothing. */
export function checkedComponent(count: number): string {
  return `process.env.ADDRESS = process.env.ADDRESS.replace("192.0.2", "1.2.3");
    ${component(count, 'routing: { setIdentifier: "east", weight: 1 }, healthCheck: {}')}`;
}
