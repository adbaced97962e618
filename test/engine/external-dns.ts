// The real external-dns, and the program that `import` makes of its settings, on a cluster and an emulator.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import type { Route53Emulator } from "../../provider/testing";
import { checkCodeBlocks } from "../../scripts/checks/code-blocks";
import { launch, sealedEnvironment } from "../../scripts/toolchain";
import { kubeRoute53 } from "../cli/command";
import { apiServerPrograms, cleanUpLater, createStack, externalDnsProgram, scratchFolder, succeeded } from "../support";
import type { ApiServer } from "../support";
import { isMarker } from "../support/zones";

export const bin = await apiServerPrograms();
const program = await externalDnsProgram();
export const lacksTools = bin === undefined || program === undefined;

/** A tiny Service or Ingress, with the fields that an API server insists on. */
export function served(manifest) {
  const ports = [{ port: 80 }];
  const defaultBackend = { service: { name: "web", port: { number: 80 } } };
  const needed = { Service: { ports }, Ingress: { defaultBackend } }[manifest.kind];
  return needed ? { ...manifest, spec: { ...needed, ...manifest.spec } } : manifest;
}

/** One round of external-dns. */
export async function runExternalDns(cluster: ApiServer, { endpoint }: Route53Emulator, args: string[]) {
  const folder = scratchFolder();
  // Its source for Skipper trusts the system's certificates, and not the kubeconfig's.
  const env = {
    ...sealedEnvironment({ folder, endpoint }),
    SSL_CERT_FILE: cluster.kubeconfig().clusters[0].cluster["certificate-authority"],
  };
  const own = ["--once", "--metrics-address=127.0.0.1:0", `--kubeconfig=${cluster.kubeconfigFile()}`];
  const run = launch(program!, [...args, ...own, "--kube-api-qps=100"], { cwd: folder, env });
  cleanUpLater(run.kill);
  expect(succeeded(await run).output).not.toContain("level=error");
}

/** A stack whose program is what `import --external-dns` prints, which must compile. */
export async function importedStack(cluster: ApiServer, emulator: Route53Emulator, settings: string | object) {
  const { stdout: code, stderr } = await kubeRoute53(["import", "--external-dns", "-"], settings);
  expect(code, stderr).not.toBe("");
  expect(checkCodeBlocks(new Map([["dns.md", `\`\`\`ts\n${code}\`\`\`\n`]]))).toEqual([]);
  const stack = createStack(emulator, { env: { KUBECONFIG: cluster.kubeconfigFile() } });
  writeFileSync(join(stack.folder, "dns.mjs"), code);
  return { stack, program: `await import("./dns.mjs");` };
}

const isTheirMarker = (set) => set.ResourceRecords?.[0].Value.includes("heritage=external-dns");

/** A zone's record sets as Route 53 lists them, less the markers of both tools. */
export const recordsIn = (emulator: Route53Emulator, zone: string) =>
  emulator.recordSets(zone).filter((set) => !isMarker(set) && !isTheirMarker(set));

export const theirMarkersIn = (emulator: Route53Emulator, zone: string) =>
  emulator.recordSets(zone).filter(isTheirMarker);
