// What BIND makes of the same files is tested in test/engine/zone-file.test.ts.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { kubeRoute53 } from "./command";
import { resourcesOf } from "./generated";
import { BLUE, LONG_NAME, zoneWith } from "./zone";

const sample = (name: string) => readFileSync(join(__dirname, `samples/${name}.zone`), "utf8");
const run = (text: string | Buffer, zone = "example.com", ...flags: string[]) =>
  kubeRoute53(["import", "--zone", zone, "--zone-file", "-", ...flags], text);

async function imported(text: string | Buffer, zone?: string, ...flags: string[]) {
  const { code, stdout, stderr } = await run(text, zone, ...flags);
  expect(code, stderr).toBe(0);
  const records = Object.values(resourcesOf(stdout));
  return {
    records,
    lines: records.map(({ name, ttl, type, values }) => `${name} ${ttl} ${type} ${values.join(" | ")}`),
    warnings: [...stderr.matchAll(/^warning: (.*)/gm)].map(([, warning]) => warning),
    skipped: [...stdout.matchAll(/^\/\/ Skipped (\S+ \w+)/gm)].map(([, set]) => set),
  };
}

test("a file as a person keeps it", async () => {
  const { lines, warnings, skipped, records } = await imported(sample("bind"));
  expect(lines).toEqual([
    "example.com 3600 MX 10 mail.example.com | 20 backup.example.net",
    "example.com 3600 TXT v=spf1 mx -all",
    'example.com 3600 CAA 0 issue "ca.example.net; account=1"',
    "ns1.example.com 3600 A 192.0.2.53",
    "mail.example.com 5400 A 192.0.2.25",
    "mail.example.com 86400 AAAA 2001:db8::25",
    "www.example.com 3600 CNAME example.com",
    "*.apps.example.com 60 A 192.0.2.1 | 192.0.2.2",
    'note.example.com 3600 TXT café "quoted" \\ ;',
    'printer._ipp._tcp.example.com 3600 TXT "txtvers=1" "rp=queue"',
    'web.example.com 3600 HTTPS 1 . alpn="h2,h3"',
    "_sip._udp.eu.example.com 3600 SRV 10 5 5060 sip.eu.example.com",
    "sip.eu.example.com 3600 A 192.0.2.60",
    'eu.example.com 3600 NAPTR 100 10 "S" "SIP+D2U" "" _sip._udp.eu.example.com',
    "voice.example.com 3600 CNAME sip.eu.example.com",
    "lab.example.com 3600 NS ns.example.net",
  ]);
  expect({ warnings, skipped }).toEqual({ warnings: [], skipped: ["example.com SOA", "example.com NS"] });
  expect(records[0]).toMatchObject({ zone: { name: "example.com" }, adopt: false });
});

test.each([
  [
    "cloudflare",
    ["api.example.com 300 A 192.0.2.1", "db.example.com 120 A 192.0.2.2", "example.com 300 TXT v=spf1 -all"],
    [/^line 12: Cloudflare proxies api.example.com A/, /^line 16: Skipped example.com CNAME: The apex/],
  ],
  [
    "godaddy",
    [
      "shop.example.com 600 A 192.0.2.1",
      "www.example.com 3600 CNAME example.com",
      "_sip._tls.example.com 3600 SRV 100 1 443 sip.example.net",
    ],
    [/^line 16: Skipped example.com A: It stands for a site at GoDaddy/],
  ],
  [
    "dig",
    [
      "lab.example.com 3600 NS ns.example.net",
      `lab.example.com 3600 DS 12345 13 2 ${"0123456789ABCDEF".repeat(4)}`,
      "www.example.com 300 CNAME web.example.net",
    ],
    [/^line 11: Skipped office.example.com LOC: Route 53 has no LOC/],
  ],
])("an export of %s", async (name, lines, warnings) => {
  const expected = { lines, warnings: warnings.map((pattern) => expect.stringMatching(pattern)) };
  expect(await imported(sample(name))).toMatchObject(expected);
  const byId = await imported(sample(name), "Z0123", "--profile", "dns");
  expect(byId).toMatchObject(expected);
  expect(byId.records[0].zone).toEqual({ id: "Z0123", aws: { profile: "dns" } });
});

test("a transfer that broke off is not taken for the zone", async () => {
  const cut = sample("dig").slice(0, sample("dig").indexOf("www."));
  const stderr = expect.stringContaining("line 2: This transfer did not finish");
  expect(await run(cut)).toEqual({ code: 2, stdout: "", stderr });
  // With `+onesoa`.
  expect((await run(`${cut};; XFR size: 8 records`)).code).toBe(0);
});

test("Gardener's markers are left behind", async () => {
  const text = 'comment-a TXT "owner=x"\n TXT "prefix=comment-"\na TXT "owner=me"';
  expect(await imported(text)).toMatchObject({
    lines: ["a.example.com 300 TXT owner=me"],
    skipped: ["comment-a.example.com TXT"],
  });
});

const utf16 = (text: string) => Buffer.from(text, "utf16le");

test.each([
  ["UTF-8", (text: string) => Buffer.from(text)],
  ["UTF-16LE", utf16],
  ["UTF-16BE", (text: string) => utf16(text).swap16()],
])("a file that Windows saved as %s", async (_, encode) => {
  expect(await run(encode(`\uFEFF${sample("bind").replaceAll("\n", "\r\n")}`))).toEqual(await run(sample("bind")));
});

test.each([
  ["Windows-1251", Buffer.from('a A 192.0.2.1\r\nb TXT "\xe4\xe0"', "latin1"), 2],
  ["UTF-16 with no byte order mark", utf16("a A 192.0.2.1"), 1],
  ["UTF-16 that is cut short", utf16("\uFEFFa A 192.0.2.1\nb A 192.0.2.12").subarray(0, -1), 2],
  ["UTF-32", Buffer.from([0xff, 0xfe, 0, 0, 0x61, 0, 0, 0]), 1],
  ["UTF-8 with UTF-16 added by `>>`", Buffer.concat([Buffer.from("a A 192.0.2.1\n"), utf16('b TXT "c"')]), 2],
])("%s is not misread", async (_, bytes, line) => {
  const stderr = `error: Standard input: line ${line}: It is not valid text. Save the file as UTF-8.\n`;
  expect(await run(bytes)).toEqual({ code: 2, stdout: "", stderr });
});

test.each([
  ["no TTL at all", "a A 192.0.2.1", "a.example.com 300 A 192.0.2.1"],
  ["the TTL of the line before", "a 7 A 192.0.2.1\nb A 192.0.2.1", "b.example.com 7 A 192.0.2.1"],
  ["the SOA's last field", "@ SOA a b 1 2 3 4 2m\na 7 A 192.0.2.1\nb A 192.0.2.1", "b.example.com 120 A 192.0.2.1"],
  ["a TTL of 1 that is not Cloudflare's", "a 1 A 192.0.2.1", "a.example.com 1 A 192.0.2.1"],
  ["the root as origin", "$ORIGIN .\nexample.com 5 MX 1 mx.example.net", "example.com 5 MX 1 mx.example.net"],
  [
    "names like a type, a class or a TTL",
    "mx 5 A 192.0.2.1\nin A 192.0.2.1\n9 A 192.0.2.1",
    "9.example.com 5 A 192.0.2.1",
  ],
  ["escapes in a name", "My\\032a\\.b 5 TXT x", "my\\040a\\056b.example.com 5 TXT x"],
  [
    "a name beyond ASCII",
    "bücher 5 CNAME bücher.example.net.",
    "xn--bcher-kva.example.com 5 CNAME xn--bcher-kva.example.net",
  ],
  ["a replacement character", 't 5 TXT "\uFFFD"', "t.example.com 5 TXT \uFFFD"],
  ["a comment with a tag", 't 5 TXT "v=DMARC1" ; by=ops', "t.example.com 5 TXT v=DMARC1"],
  ["no mail", "@ 5 MX 0 .", "example.com 5 MX 0 ."],
  ["a string of more than 255 bytes", `k 5 TXT "${"k".repeat(400)}"`, `k.example.com 5 TXT ${"k".repeat(400)}`],
  ["a text that looks like code", 't 5 TXT "\\"]}); throw 1; //\\010"', 't.example.com 5 TXT "]}); throw 1; //\n'],
])("%s", async (_, text, last) => {
  expect((await imported(text)).lines.at(-1)).toBe(last);
});

test.each([
  ["a 60 A 192.0.2.1\na 30 A 192.0.2.2", "line 2: a.example.com A has the TTLs 60 and 30", "a.example.com 30 A"],
  ["a A 192.0.2.1\nb.example.net. A 192.0.2.2", "line 2: Skipped b.example.net A: It is outside", "a.example.com"],
  ["a A 192.0.2.1\nb CNAME b", "line 2: Skipped b.example.com CNAME: DnsRecord cannot express it", "a.example.com"],
])("%j gets a warning", async (text, warning, line) => {
  expect(await imported(text)).toMatchObject({
    warnings: [expect.stringContaining(warning)],
    lines: [expect.stringContaining(line)],
  });
});

test.each([
  ["$INCLUDE other.zone", "$INCLUDE is refused"],
  ["$GENERATE 1-9 h$ A 192.0.2.$", "$GENERATE is not read"],
  ["$TLL 5", '"$TLL" is not a directive'],
  ["$TTL", "$TTL takes one value"],
  ["$TTL 1y", '"1y" is not a TTL'],
  ["a 1h30 A 192.0.2.1", '"1h30" is not a TTL'],
  ["a 2147483648 A 192.0.2.1", "is not a TTL"],
  ["$ORIGIN example.com", "has no final dot, so it means example.com.example.com"],
  ["www.example.com A 192.0.2.1", "has no final dot, so it means www.example.com.example.com"],
  ["@ MX 1 mx.example.net", "has no final dot, so it means mx.example.net.example.com"],
  ["a CNAM b", '"CNAM" is not a record type'],
  ["a CH TXT b", '"CH" is not a record type'],
  [" a A 192.0.2.1", "is not a valid A value"],
  [" www A 192.0.2.1", "remove the indent"],
  ["IN A 192.0.2.1", "indent the line"],
  ["a 60 IN", "It has no type"],
  ["# a A 192.0.2.1", "A comment starts with a semicolon"],
  ["a A 192.0.2.256", "not an IPv4 address"],
  ["a A \\# 4 C0000201", "hexadecimal"],
  ["a MX mail", "is not a valid MX value"],
  ["a TXT", "The text is missing"],
  ["a TXT v=spf1 -all", "words outside quotes"],
  ["a TXT v=DMARC1; p=reject", "cuts the text short"],
  ["@ CAA 0 issue ca.example.net;account=1", "cuts the text short"],
  ["; Transfer failed.", "This transfer did not finish"],
  ["a TXT “word”", "plain double quotes"],
  ['a TXT "\\256"', "\\256 is not an escape"],
  ['a TXT "one\ntwo"', "A quote is not closed"],
  ['a TXT ( "one"\nb A 192.0.2.1', "A bracket is not closed"],
  ['a TXT "one" )', "was not opened"],
  ["a TXT one\\", "ends in a backslash"],
  ["ok CNAME b\nok CNAME c", "has several CNAMEs"],
  ["ok TXT b\nok CNAME c", "has a CNAME, in line 4, beside its TXT"],
  ["example.net. SOA a b 1 2 3 4 5", "This is the zone example.net, not example.com"],
])("%j is an error with its line", async (text, message) => {
  const { code, stdout, stderr } = await run(`; Fine so far.\nfine A 192.0.2.1\n${text}\n`);
  expect({ code, stdout }).toEqual({ code: 2, stdout: "" });
  expect(stderr).toMatch(/^error: Standard input: line 3: /);
  expect(stderr).toContain(message);
});

test.each([
  ["a failed transfer", "; Transfer failed.\n", "example.com", "It has no record of the zone example.com"],
  ["an id for a file with no name", "a A 192.0.2.1", "Z0123", "Give the name in --zone"],
  ["many bad lines", "a A 1\n".repeat(50), "example.com", /line 1: [^]*line 20: .*\nThere are more\.\n$/],
  ["a long line", `a TXT ${"x".repeat(100_000)}`, "example.com", "line 1: It is over 100,000 characters"],
  ["a large file", ";\n".repeat(2 ** 23 + 1), "example.com", "over 16 MiB, the limit for a zone file"],
])("%s is refused", async (_, text, zone, message) => {
  expect(await run(text, zone)).toEqual({ code: 2, stdout: "", stderr: expect.stringMatching(message) });
});

test("export leaves out our markers, and import names what is only a comment", async () => {
  const { deploy } = await zoneWith([
    "*.example.com MX 10 Mail.Example.net",
    "lb.example.com A alias web-1.us-east-1.elb.amazonaws.com [zone=Z35SXDOTRQ7X7K]",
    "api.example.com A 192.0.2.1 [id=blue weight=1]",
    "odd.example.com CNAME 192.0.2.1",
  ]);
  await deploy(BLUE, { name: "example.com", type: "TXT", values: ["é"] });
  await deploy(BLUE, { name: LONG_NAME, targets: ["192.0.2.1"] });
  const { code, stdout, stderr } = await kubeRoute53(["export", "--zone", "example.com"]);
  expect(code).toBe(0);
  expect(stderr).toMatch(/^warning: The file has 3 record sets only in comments.*\nExported 5 record sets\.\n$/);
  expect(stdout).toContain('example.com.\t300\tIN\tTXT\t"\\195\\169"\n');
  expect(stdout).not.toContain("_pulumi-owner");
  expect(await imported(stdout)).toMatchObject({
    lines: ["example.com 300 TXT é", "*.example.com 300 MX 10 mail.example.net", `${LONG_NAME} 300 A 192.0.2.1`],
    warnings: [
      expect.stringContaining('not declared: api.example.com. A 192.0.2.1 (TTL 300, set "blue", weight 1)'),
      expect.stringContaining("not declared: lb.example.com. A alias web-1.us-east-1.elb.amazonaws.com"),
      expect.stringContaining("not declared: odd.example.com. CNAME 192.0.2.1"),
    ],
  });
});
