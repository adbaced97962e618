import { runInNewContext } from "node:vm";

/** The arguments that a generated module passes to its resources, by resource name. */
export function resourcesOf(code: string) {
  // eslint-disable-next-line @typescript-eslint/no-explicit-any
  const resources: Record<string, any> = {};
  function Resource(name: string, args: object) {
    if (name in resources) throw new Error(`Two resources are named ${name}.`);
    resources[name] = args;
  }
  runInNewContext(code.replace(/^import .*/m, ""), { DnsRecord: Resource, KubernetesDns: Resource });
  return resources;
}
