// A secret is never readable in state or in a message.
import { expect, test } from "vitest";
import { createStack, editZone, emulate, failed, succeeded } from "../support";

test("a clash shows no spelling of a secret name, and a refusal not the secret that is being replaced", async () => {
  const emulator = await emulate();
  const stack = createStack(emulator);
  const clash = `for (const host of [1, 2]) new DnsRecord("r" + host, { name: pulumi.secret("Bücher.example.com"), targets: ["192.0.2." + host] });`;
  const clashed = failed(await stack.preview({ program: clash })).output;
  expect(clashed).toContain("cannot both exist");
  expect(clashed).not.toMatch(/cher/i);

  const text = (value) =>
    `new DnsRecord("text", { name: "www.example.com", type: "TXT", values: [pulumi.secret("${value}")] });`;
  succeeded(await stack.up({ program: text("hush-old") }));
  editZone(emulator, "example.com", [
    "delete _pulumi-owner.www.example.com TXT",
    'www.example.com TXT "hush-old", "theirs"',
  ]);
  const refused = failed(await stack.up({ program: text("hush-new") })).output;
  expect(refused).toContain("nobody has marked it");
  expect(refused).not.toContain("hush");
});

test("a secret address stays secret while its record is held", async () => {
  const stack = createStack(await emulate());
  const program = (ttl) => `
    const annotations = { "external-dns.kubernetes.io/hostname": "www.example.com", "external-dns.kubernetes.io/ttl": "${ttl}" };
    const status = { loadBalancer: { ingress: [{ hostname: pulumi.secret("hush.example.net") }] } };
    const objects = [{ kind: "Service", metadata: { name: "web", annotations }, spec: { type: "LoadBalancer" }, status }];
    new KubernetesDns("edge", { zones: ["example.com"], objects });`;
  succeeded(await stack.up({ program: program("60") }));
  const { output } = succeeded(await stack.up({ program: program("soon"), flags: ["--diff"] }));
  expect(output).toContain("is malformed");
  expect(output + JSON.stringify(await stack.state())).not.toContain("hush");
});
