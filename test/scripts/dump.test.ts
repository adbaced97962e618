import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { readDump } from "../../scripts/quickstart/dump";
import { scratchFolder } from "../support/cleanup";

const service = { apiVersion: "v1", kind: "Service", metadata: { name: "web", annotations: { team: "Zoë" } } };
const ingress = { apiVersion: "networking.k8s.io/v1", kind: "Ingress", spec: { rules: [{ host: "*.example.com" }] } };
const list = { apiVersion: "v1", items: [service, ingress], kind: "List" };
const yaml = stringify(list);
const json = (value: unknown, indent?: string) => `${JSON.stringify(value, null, indent)}\n`;
const utf16 = (text: string) => Buffer.from(text, "utf16le");

const file = join(scratchFolder(), "dump.yaml");

function read(content: string | Buffer) {
  writeFileSync(file, content);
  return readDump(file);
}

describe("a dump is read", () => {
  test.each([
    ["as a List", yaml],
    ["as documents", `${stringify(service)}---\n${stringify(ingress)}`],
    ["with empty documents", `---\n# Source: a.yaml\n---\n${stringify(service)}---\n---\n${stringify(ingress)}---\n`],
    ["as two Lists, one empty", `kind: List\nitems: null\n---\n${yaml}`],
    ["as a List in a List", stringify({ kind: "List", items: [list] })],
    ["as JSON", json(list, "    ")],
    ["as JSON with tabs", json(list, "\t")],
    ["as a JSON array", json(list.items)],
    ["as JSON values in a row", json(service, "  ") + json(ingress, "  ")],
    ["as JSON lines", json(service) + json(ingress)],
    ["with CRLF", yaml.replaceAll("\n", "\r\n")],
    ["with CR", yaml.replaceAll("\n", "\r")],
    ["with a BOM", `\uFEFF${yaml}`],
    ["with a BOM in each joined file", `\uFEFF${stringify(service)}\uFEFF---\n${stringify(ingress)}`],
    ["in UTF-16LE with CRLF", utf16(`\uFEFF${yaml.replaceAll("\n", "\r\n")}`)],
    ["in UTF-16BE", utf16(`\uFEFF${json(list)}`).swap16()],
  ])("%s", async (_, content) => {
    expect(await read(content)).toEqual([service, ingress]);
  });

  test("as a typed list, whose items leave out their kind", async () => {
    const serviceList = { apiVersion: "v1", kind: "ServiceList", items: [{ metadata: service.metadata }] };
    expect(await read(json(serviceList))).toEqual([service]);
  });

  test("with anchors and merge keys", async () => {
    const text = "- { kind: Service, metadata: &m { name: a } }\n- { kind: Ingress, metadata: { <<: *m } }\n";
    expect((await read(text)).map(({ metadata }) => metadata)).toEqual([{ name: "a" }, { name: "a" }]);
  });

  test("with thousands of aliases, to whole objects too", async () => {
    const text = `- &s { kind: Service, metadata: &m { name: a } }\n${"- *s\n- { kind: Service, metadata: *m }\n".repeat(1000)}`;
    expect(await read(text)).toEqual(Array(2001).fill({ kind: "Service", metadata: { name: "a" } }));
  });

  test("with another project's kind that differs from one of ours only in case", async () =>
    expect(await read("apiVersion: acme.example/v1\nkind: DnsRecord\n")).toHaveLength(1));
});

const BOMB = `kind: Service\na0: &a0 x\n${Array.from({ length: 40 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]\n`).join("")}`;

describe("a bad file gets its place", () => {
  test.each([
    ["an empty file", "", "1:1: it holds no Kubernetes objects"],
    ["an empty List", "kind: List\nitems: []\n", "1:1: it holds no Kubernetes objects"],
    ["another encoding", Buffer.from("kind: Service\nteam: Zoë", "latin1"), " line 2: It is not valid text"],
    ["kubectl's table", "NAME   TYPE\nweb    LoadBalancer\n", "1:1: this is not a Kubernetes object"],
    ["a tab", "kind: Service\r\nmetadata:\r\n\tname: web\r\n", "3:1: Tabs are not allowed"],
    ["a fault in a later document", utf16("\uFEFFkind: Service\n---\nkind: Ingress\nspec: a: b\n"), "4:7: Nested"],
    ["an item without a kind", "kind: List\nitems:\n  - kind: Service\n  - spec: {}\n", "4:5: this object has no kind"],
    ["a mistyped kind", "- kind: Service\n- kind: ingress\n", '2:3: "ingress" is not a kind'],
    [
      "a kind in capitals",
      "apiVersion: v1\nkind: SERVICE\n",
      '1:1: "SERVICE" is not a kind. Spell it as Kubernetes does, such as Service.',
    ],
    [
      "a kind in mixed case",
      "kind: HttpRoute\n",
      '1:1: "HttpRoute" is not a kind. Spell it as Kubernetes does, such as HTTPRoute.',
    ],
    ["aliases that multiply", BOMB, "20:18: its aliases stand for over 1000000 values"],
    ["an alias inside its own anchor", "kind: Service\nspec: &s { a: *s }\n", "2:15: *s reads as a YAML alias"],
    ["dumps joined without ---", "kind: Service\nkind: Ingress\n", "2:1: Map keys must be unique. Where two dumps"],
    ["JSON cut short", '{\n  "kind": "Service",\n  "spec": {', "3:12: "],
    ["a fault in a JSON line", '{"kind":"Service"}\n{"kind":"Service",,}\n', "2:19: "],
    ["an unquoted wildcard", "kind: Ingress\nhost: *.example.com\n", "2:7: *.example.com reads as a YAML alias"],
  ])("%s", async (_, content, message) => {
    await expect(read(content)).rejects.toThrow(`${file}:${message}`);
  });

  test("a missing file", async () => {
    await expect(readDump("no-such.yaml")).rejects.toThrow("no-such.yaml: cannot be read (ENOENT)");
  });
});
