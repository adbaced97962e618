// The recipe "Move from external-dns" of docs/migrating.md, and its way back, with the real external-dns.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { checkout, launch } from "../../scripts/toolchain";
import { diffOf, kubeRoute53 } from "../cli/command";
import { pointAt } from "../cli/zone";
import { ingress, lb, LB1, LB2, service } from "../kubernetes/manifests";
import { condaPrograms, emulate, markerNames, startApiServer, succeeded, zoneLines } from "../support";
import { bin, importedStack, lacksTools, recordsIn, runExternalDns, served, theirMarkersIn } from "./external-dns";

const awsBin = await condaPrograms("awscli", ["awscli"]);
const ZONE = "ZTEST1";
const DEPLOYMENT = readFileSync(join(checkout, "test/cli/samples/deployment.yaml"), "utf8");
/** What that Deployment runs. */
const ARGS = [
  ...["--source=service", "--source=ingress", "--provider=aws", "--domain-filter=example.com"],
  ...[
    "--aws-zone-type=public",
    "--annotation-filter=example.com/dns notin (off)",
    "--txt-owner-id=prod",
    "--txt-prefix=edns-",
  ],
];
const HAND_MADE = ["cdn.example.com CNAME edge.example.net", "example.com MX 10 mail.example.net"];

test.skipIf(lacksTools || !awsBin)("a cluster moves from external-dns and back, and no record changes", async () => {
  const [cluster, emulator] = await Promise.all([
    startApiServer(bin!),
    emulate({ zones: [{ name: "example.com", records: HAND_MADE }] }),
  ]);
  pointAt(emulator);
  const api = served(service("api", { hostname: "api.example.com", ttl: "60" }));
  const tls = { tls: [{ hosts: ["secure.example.com"] }] };
  await cluster.create(
    api,
    served(service("blue", { hostname: "db.example.com", "set-identifier": "blue", "aws-weight": "9" }, lb(LB2))),
    served(ingress("shop", ["shop.example.com", "*.shop.example.com", "cdn.example.com"], lb(LB1), {}, tls)),
    served(ingress("intranet", ["intranet.example.com"], lb("10.0.0.1"))),
    served(ingress("hidden", ["hidden.example.com"], lb(LB1), { "example.com/dns": "off" })),
  );
  await runExternalDns(cluster, emulator, ARGS);
  const [before, whole] = [recordsIn(emulator, ZONE), emulator.recordSets(ZONE)];
  const names = new Set(before.map(({ Name }) => Name.replace(/\.?example\.com\.$/, "")));
  expect([...names].sort()).toEqual(["", "\\052.shop", "api", "cdn", "db", "intranet", "secure", "shop"]);
  expect(zoneLines(emulator, ZONE)).toEqual(expect.arrayContaining(HAND_MADE));

  const { stack, program } = await importedStack(cluster, emulator, DEPLOYMENT);
  const aws = async (...args: string[]) =>
    succeeded(
      await launch(`${awsBin}/aws`, ["route53", ...args, "--hosted-zone-id", ZONE], {
        cwd: stack.folder,
        env: stack.env,
      }),
    );
  const query = /--query "(.*)"/.exec(readFileSync(join(checkout, "docs/migrating.md"), "utf8"))![1]!;
  const saved = await aws("list-resource-record-sets", "--output", "json", "--query", query);
  writeFileSync(join(stack.folder, "markers.json"), saved.stdout);

  const diff = await diffOf(stack, await stack.previewJson({ program }));
  expect(diff.stdout).toContain("No DNS changes.");
  expect(diff.stdout).toMatch(/cdn\.example\.com/);

  const afterEachCommit: unknown[] = [];
  const unsubscribe = emulator.onCommit(() => afterEachCommit.push(recordsIn(emulator, ZONE)));
  succeeded(await stack.up());
  expect(theirMarkersIn(emulator, ZONE)).toEqual([]);
  expect(markerNames(emulator, ZONE)).toHaveLength(6);

  await aws("change-resource-record-sets", "--change-batch", "file://markers.json");
  expect((await kubeRoute53(["release", "--zone", ZONE, "--owner", stack.owner, "--yes"])).code).toBe(0);
  succeeded(await stack.up({ program: "" }));
  await runExternalDns(cluster, emulator, ARGS);
  unsubscribe();
  expect(emulator.recordSets(ZONE)).toEqual(whole);
  expect(afterEachCommit.length).toBeGreaterThan(2);
  for (const records of afterEachCommit) expect(records).toEqual(before);

  // external-dns holds its records again.
  await cluster.setStatus(api, lb("192.0.2.99"));
  await runExternalDns(cluster, emulator, ARGS);
  expect(zoneLines(emulator, ZONE)).toContain("api.example.com A 192.0.2.99 [ttl=60]");
});
