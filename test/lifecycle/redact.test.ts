// No message shows a secret, in any spelling, whichever resource it belongs to.
import { expect, test } from "vitest";
import { noteSecrets, redact } from "../../provider/lifecycle/redact";

const secretly = (args, ...secrets) => ({ ...args, __context: { urn: "urn", defaultOwner: "blue", secrets } });

test.each([
  [{ name: "Bücher.example.com." }, "xn--bcher-kva.example.com"],
  [{ name: "xn--bcher-kva.example.com" }, "bücher.example.com"],
  [{ name: "hush.example.com" }, "HUSH.Example.com"],
  [{ name: "0/25.hush.example.com" }, "0\\05725.hush.example.com"],
  [{ name: "0\\05725.hush.example.com" }, "0/25.hush.example.com"],
  [{ name: "*.hush.example.com" }, "hush.example.com"],
  [{ name: "hush😀!.example.com" }, '"hush😀!"'],
  [{ targets: ["2001:DB8:0:0::00A1"] }, "2001:db8::a1"],
  [{ alias: { dnsName: "Bücher.example.net." } }, "xn--bcher-kva.example.net"],
  [{ type: "MX", values: ["010  Bücher.example.net."] }, "10 xn--bcher-kva.example.net"],
  [{ type: "MX", values: ["10 hush.example.net"] }, "hush.example.net"],
  [{ type: "sshfp", values: ["4 2 09f6 a01d"] }, "4 2 09F6A01D"],
  [{ type: "TXT", values: ['say "ü"\n'] }, '"say \\"ü\\"\\n"'],
  [{ type: "TXT", values: ['say "ü"\n'] }, 'say \\"\\303\\274\\"\\012'],
  [{ type: "TXT", values: ['v=DKIM1; p=AB""CD'] }, "v=DKIM1; p=ABCD"],
  [{ routing: { setIdentifier: "x" } }, '"x"'],
])("the secret %j is not shown as %s", (args, spelling) => {
  const key = Object.keys(args).at(-1);
  expect(redact(`Found ${spelling} there.`, secretly(args, key))).toMatch(/^Found "?\[secret]"? there\.$/);
});

test("a secret number is hidden where it stands alone", () => {
  const record = secretly({ name: "n.example.com", ttl: 7777, routing: { weight: 2 } }, "ttl", "routing");
  expect(redact("A 192.0.2.2 (TTL 7777, weight 2) in Z2, not 27777 or us-east-2. Found 2.", record)).toBe(
    "A 192.0.2.2 (TTL [secret], weight [secret]) in Z2, not 27777 or us-east-2. Found [secret].",
  );
});

test("what is no secret stays", () => {
  const message = "plain.example.com TXT holds a value";
  expect(redact(message, secretly({ name: "plain.example.com", type: "TXT", values: ["a"] }, "values"))).toBe(message);
});

test("a message about a name shows no secret of another resource there", () => {
  noteSecrets(secretly({ name: "Clash.example.com.", type: "TXT", values: ["hush"] }, "values"));
  const message = 'TXT already exists with "hush"';
  expect(redact(message, { name: "clash.example.com" })).toBe("TXT already exists with [secret]");
  expect(redact(message, { name: "other.example.com" })).toBe(message);
});
