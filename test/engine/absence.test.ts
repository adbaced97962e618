// What is missing, or cannot be read, in a run in which nothing fails.
import { expect, test } from "vitest";
import { lb, service } from "../kubernetes/manifests";
import { scenario } from "../support";
import { code } from "./kubernetes-programs";

const SHOP = "shop.example.com A 192.0.2.1";

test("a malformed hostname keeps its source's record", () => {
  const program = (hostname: string) =>
    `new KubernetesDns("edge", { zones: ["example.com"], services: [${code(service("web", { hostname }, lb("192.0.2.1")))}] });`;
  return scenario({
    steps: [
      { program: program("shop.example.com"), zone: [SHOP], settles: false },
      { program: program("shop.example.com;www.example.com"), output: "shop.example.com;www.example.com" },
    ],
  });
});

test("a plain up restores an unmanaged record, and an alias does not wait for a target that nothing makes", () => {
  const shop = `new DnsRecord("shop", { name: "shop.example.com", targets: ["192.0.2.1"] });`;
  const alias = `new DnsRecord("www", { name: "www.example.com", type: "A", alias: { dnsName: "nowhere.example.com" } });`;
  return scenario({
    zones: [{ name: "example.com", records: [SHOP] }],
    steps: [
      { program: shop, output: "unmanaged", settles: false },
      { edit: ["delete shop.example.com A"], settles: false },
      {
        program: shop + alias,
        before: ({ emulator }) => emulator.clearRequests(),
        fails: "nowhere.example.com",
        after: ({ emulator }) => expect(emulator.requests.filter(({ changes }) => changes)).toHaveLength(1),
      },
    ],
    afterDestroy: [],
  });
});
