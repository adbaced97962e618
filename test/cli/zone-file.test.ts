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
  const warnings = [...stderr.matchAll(/^warning: (.*)/gm)].map(([, warning]) => warning);
  expect(code, stderr).toBe(warnings.length > 0 ? 1 : 0);
  expect([...stdout.matchAll(/^\/\/ Warning: (.*)/gm)].map(([, warning]) => warning)).toEqual(warnings);
  const records = Object.values(resourcesOf(stdout));
  return {
    records,
    lines: records.map(({ name, ttl, type, values }) => `${name} ${ttl} ${type} ${values?.join(" | ")}`),
    warnings,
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
    [
      /^line 7: Skipped example.com DNSKEY: The zone is signed/,
      /^line 11: Skipped office.example.com LOC: Route 53 has no LOC/,
    ],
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
  expect((await run(`${cut};; XFR size: 8 records`)).code).toBe(1);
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
  ["a plus in a name", "_sip+d2t._tcp 5 SRV 1 1 1 .", "_sip\\053d2t._tcp.example.com 5 SRV 1 1 1 ."],
  ["the age that Windows adds", "a [AGE:3636357] 5 A 192.0.2.1", "a.example.com 5 A 192.0.2.1"],
  ["a comment about AWS", "a 5 A 192.0.2.1 ; AWS account=1, weight=2kg", "a.example.com 5 A 192.0.2.1"],
  ["a delegation to Cloudflare", "b NS one.ns.cloudflare.com.\na 1 A 192.0.2.1", "a.example.com 1 A 192.0.2.1"],
  [
    "an old export of Cloudflare",
    ";;  -- update the SOA record with the correct authoritative name server\n$ORIGIN .\n" +
      "@ 3600 IN SOA example.com. root.example.com. ( 1 2 3 4 5 )\nexample.com. 1 IN NS YOUR&NAME$SERVER@HERE.\n" +
      "a.example.com. 1 IN A 192.0.2.1",
    "a.example.com 300 A 192.0.2.1",
  ],
  ["a target of one label", "@ 5 MX 10 mail.", "example.com 5 MX 10 mail."],
  ["no mail", "@ 5 MX 0 .", "example.com 5 MX 0 ."],
  ["a string of more than 255 bytes", `k 5 TXT "${"k".repeat(400)}"`, `k.example.com 5 TXT ${"k".repeat(400)}`],
  ["a text that looks like code", 't 5 TXT "\\"]}); throw 1; //\\010."', 't.example.com 5 TXT "]}); throw 1; //\n.'],
  ["a text that ends in a line end", 't 5 TXT "a\\010"', 't.example.com 5 TXT "a\\012"'],
])("%s", async (_, text, last) => {
  const { lines, warnings } = await imported(text);
  expect([lines.at(-1), ...warnings]).toEqual([last]);
});

test.each([
  ["a 60 A 192.0.2.1\na 30 A 192.0.2.2", "line 2: a.example.com A has the TTLs 60 and 30", "a.example.com 30 A"],
  ["a A 192.0.2.1\nb.example.net. A 192.0.2.2", "line 2: Skipped b.example.net A: It is outside", "a.example.com"],
  ["a A 192.0.2.1\nb CNAME b", "line 2: Skipped b.example.com CNAME: DnsRecord cannot express it", "a.example.com"],
  ["$ORIGIN example.com\na A 192.0.2.1", "line 1: The origin has no final dot", "a.example.com 300"],
  ["ok CNAME b\nok TXT c", "line 2: Skipped. Route 53 cannot hold this TXT of ok.example.com", "CNAME b"],
  ["ok TXT b\nok CNAME c", "beside the TXT in line 1", "TXT b"],
])("%j gets a warning", async (text, warning, line) => {
  expect(await imported(text)).toMatchObject({
    warnings: [expect.stringContaining(warning)],
    lines: [expect.stringContaining(line)],
  });
});

test.each([
  ["$INCLUDE other.zone", "$INCLUDE is not followed"],
  ["$GENERATE 1-9 h$ A 192.0.2.$", "$GENERATE is not read"],
  ["a 1h30 A 192.0.2.1", '"1h30" is not a TTL'],
  ["a 2147483648 A 192.0.2.1", "is not a TTL"],
  ["www.example.com A 192.0.2.1", "has no final dot, so it means www.example.com.example.com"],
  ["@ MX 1 mx.example.net", "has no final dot, so it means mx.example.net.example.com"],
  ["@ CNAME site.example.net.", "The apex of a zone cannot be a CNAME"],
  ...["CNAM", "AMTRELAY", "NSAP-PTR", "WALLET", "URL301", "TYPE999"].map((type) => [`a ${type} b`, `no ${type} rec`]),
  ["a CH TXT b", "no CH records"],
  ["a 60 AZURE ALIAS A /subscriptions/1", "no AZURE records"],
  [" a A 192.0.2.1", "is not a valid A value"],
  [" www A 192.0.2.1", "remove the indent"],
  ["IN A 192.0.2.1", "indent the line"],
  ["a 60 IN", "Write it as: NAME"],
  ["# a A 192.0.2.1", "A comment starts with a semicolon"],
  ["{{host}}.example.com. A 192.0.2.1", "has a placeholder"],
  ["a CNAME <host>.example.net.", "has a placeholder"],
  ["a A 192.0.2.256", "not an IPv4 address"],
  ["a A \\# 4 C0000201", "hexadecimal"],
  ["a MX mail", "is not a valid MX value"],
  ["a TXT", "The text is missing"],
  ["a TXT v=spf1 -all", "words outside quotes"],
  ["a TXT v=DMARC1; p=reject", "cuts the text short"],
  ["@ CAA 0 issue ca.example.net;account=1", "cuts the text short"],
  ["a TXT “word”", "plain double quotes"],
  ['a TXT "\\256"', "\\256 is not an escape"],
  ['a TXT "v=DKIM1\\073 k=rsa"', 'Was ";" meant'],
  ['a TXT "one', "A quote is not closed"],
  ['a TXT "one" )', "was not opened"],
  ["a TXT one\\", "ends in a backslash"],
  ["ok CNAME b\nok CNAME c", "A CNAME takes one value"],
  ["; Not a plain record: lb.example.com. A alias lb.example.net", "only a comment: lb.example.com. A alias"],
  ["a 600 AWS ALIAS Z35SXDOTRQ7X7K lb.example.net.", "Write an alias as"],
  ["a 600 AWS A 10 192.0.2.1 blue", "Write an alias as"],
  ["a 600 AWS ALIAS A www $self maybe", "Write an alias as"],
  ['a A 192.0.2.1 ; AWS routing="WEIGHTED" identifier="a"', "Its routing cannot be read"],
  ['a A 192.0.2.1 ; AWS routing="WEIGHTED" weight=0', "routing.setIdentifier"],
  ['a A 192.0.2.1 ; AWS routing="LATENCY" weight=0 identifier="a"', 'those of routing="WEIGHTED"'],
  ['a A 192.0.2.1 ; AWS routing="WEIGHTED" weight=0 identifier="a" new=1', '"new" is not one of'],
  ["a A 192.0.2.1 ; AWS routing=WEIGHTED weight=0 identifier=a", "Write it like this"],
  ["a A 192.0.2.1 ; AWS weight=0", "Its routing cannot be read"],
  ['a A 192.0.2.1 ; AWS healthCheckId="h-1"', "Its routing cannot be read"],
  ['a A 192.0.2.1 ; AWS routing="WEIGHTED" weight=0 weight=5 identifier="a"', '"weight" is given twice'],
  ["a AWS ALIAS A fine.example.com $self false", "has no final dot, so it means fine.example.com.example.com"],
  ["_pulumi-owner.a A 192.0.2.1", "DnsRecord cannot express it"],
  ['a A 192.0.2.1 ; old ; AWS routing="WEIGHTED" weight=0 identifier="a"', "Write it like this"],
  ['fine A 192.0.2.2 ; AWS routing="WEIGHTED" weight=0 identifier="a"', "beside the A in line 2"],
])("%j is named with its line, and the rest is declared", async (text, message) => {
  const { lines, warnings } = await imported(`; Fine so far.\nfine A 192.0.2.1\n${text}\nlast 5 A 192.0.2.3\n`);
  expect(lines).toEqual(["fine.example.com 300 A 192.0.2.1", "last.example.com 5 A 192.0.2.3"]);
  expect(warnings).toEqual([expect.stringMatching(/^line 3: /)]);
  expect(warnings[0]).toContain(message);
});

test.each(["b,c A 192.0.2.2", 'b TXT "c', " b A 192.0.2.2"])(
  "what follows %j is not given to another name",
  async (line) => {
    const { lines, warnings } = await imported(`a A 192.0.2.1\n${line}\n AAAA 2001:db8::1`);
    expect(lines).toEqual(["a.example.com 300 A 192.0.2.1"]);
    expect(warnings).toHaveLength(2);
  },
);

test.each([
  ["$TLL 5", '"$TLL" is not a directive'],
  ["$TTL", "$TTL takes one value"],
  ["$TTL 1y", '"1y" is not a TTL'],
  ["$ORIGIN eu.example.com", "has no final dot, so it means eu.example.com.example.com"],
  ["\\052.example.com. A 192.0.2.1", 'Was "*" meant'],
  ["a CNAME 0\\05725.example.net.", 'Was "/" meant'],
  ["; Transfer failed.", "This transfer did not finish"],
  ['a TXT ( "one"\nb A 192.0.2.1', "A bracket is not closed"],
  ["example.net. SOA a b 1 2 3 4 5", "This is the zone example.net, not example.com"],
])("%j puts the whole file in doubt", async (text, message) => {
  const { code, stdout, stderr } = await run(`; Fine so far.\nfine A 192.0.2.1\n${text}\n`);
  expect({ code, stdout }).toEqual({ code: 2, stdout: "" });
  expect(stderr).toMatch(/^error: Standard input: line 3: /);
  expect(stderr).toContain(message);
});

test("an export of cli53 keeps its aliases and routing", async () => {
  const { records, warnings } = await imported(sample("cli53"));
  const own = { dnsName: "www.example.com", evaluateTargetHealth: false };
  const balancer = { dnsName: "web-1.us-east-1.elb.amazonaws.com", hostedZoneId: "Z35SXDOTRQ7X7K" };
  expect(records.map(({ name, type, values, alias, routing }) => [name, type, values ?? alias, routing])).toEqual([
    ["www.example.com", "A", ["192.0.2.1"], undefined],
    ["app.example.com", "A", own, undefined],
    ["db.example.com", "A", ["192.0.2.10", "192.0.2.12"], { setIdentifier: "new", weight: 100 }],
    ["db.example.com", "A", ["192.0.2.11"], { setIdentifier: "old", weight: 0 }],
    ["ha.example.com", "A", ["192.0.2.2"], { setIdentifier: 'a "b"; c', failover: "PRIMARY", healthCheckId: "h-1" }],
    ["ha.example.com", "A", own, { setIdentifier: "spare", failover: "SECONDARY" }],
    [
      "near.example.com",
      "AAAA",
      { ...balancer, evaluateTargetHealth: true },
      { setIdentifier: "us", region: "us-east-1" },
    ],
    ["geo.example.com", "TXT", ["wa"], { setIdentifier: "wa", geolocation: { country: "US", subdivision: "WA" } }],
    ["geo.example.com", "TXT", ["eu"], { setIdentifier: "eu", geolocation: { continent: "EU" } }],
    ["any.example.com", "A", ["192.0.2.3"], { setIdentifier: "one", multivalue: true }],
  ]);
  expect(warnings).toEqual([]);
});

test("the sets past Route 53's limit for one name are named", async () => {
  const line = (id: number) => `a A 192.0.2.1 ; AWS routing="MULTIVALUE" identifier="${id}"\n`;
  const { records, warnings } = await imported(Array.from({ length: 101 }, (_, id) => line(id)).join(""));
  expect([records.length, warnings]).toEqual([100, [expect.stringMatching(/^line 101: .* holds 100 sets/)]]);
});

test("one set identifier has one routing, and a routed group one TTL", async () => {
  const line = (ttl: number, weight: number, id: string) =>
    `a ${ttl} A 192.0.2.${weight} ; AWS routing="WEIGHTED" weight=${weight} identifier="${id}"\n`;
  expect(await imported(line(60, 1, "a") + line(60, 0, "a") + line(30, 2, "b"))).toMatchObject({
    lines: ["a.example.com 30 A 192.0.2.1", "a.example.com 30 A 192.0.2.2"],
    warnings: [expect.stringMatching(/^line 2: Skipped/), expect.stringMatching(/^line 3: .* TTLs 60 and 30/)],
  });
});

test.each([
  ["a failed transfer", "; Transfer failed.\n", "example.com", "It has no record of the zone example.com"],
  ["an id for a file with no name", "a A 192.0.2.1", "Z0123", "Give the name in --zone"],
  ["many bad lines", "a A 1\n".repeat(10_001), "example.com", /line 20: .*\nThere are more\.\nOver 10,000 lines/],
  ["a long line", `a TXT ${"x".repeat(100_000)}`, "example.com", "line 1: It is over 100,000 characters"],
  ["a large file", ";".repeat(2 ** 24 + 1), "example.com", "over 16 MiB, the limit for a zone file"],
  ["many lines", "\r".repeat(250_001), "example.com", "over 250,000 lines, the limit for a zone file"],
  ["prose", "These are the records\nof our zone", "example.com", "It has no record of the zone"],
])("%s is refused", async (_, text, zone, message) => {
  expect(await run(text, zone)).toEqual({ code: 2, stdout: "", stderr: expect.stringMatching(message) });
});

test("export has our markers as comments, and both it and import name what the file cannot hold", async () => {
  const { deploy } = await zoneWith([
    "*.example.com MX 10 Mail.Example.net",
    "lb.example.com A alias web-1.us-east-1.elb.amazonaws.com [zone=Z35SXDOTRQ7X7K]",
    "api.example.com A 192.0.2.1 [id=blue weight=1]",
    "odd.example.com CNAME 192.0.2.1",
  ]);
  await deploy(BLUE, { name: "example.com", type: "TXT", values: ["é"] });
  await deploy(BLUE, { name: LONG_NAME, targets: ["192.0.2.1"] });
  const { code, stdout, stderr } = await kubeRoute53(["export", "--zone", "example.com"]);
  expect(code).toBe(1);
  expect(stderr).toMatch(/^warning: Skipped odd.example.com CNAME: .*\nExported 9 record sets\. Aliases, .* \(4\)/);
  expect(stdout).toContain('example.com.\t300\tIN\tTXT\t"\\195\\169"\n');
  expect(stdout.match(/^.*(?=_pulumi-owner)/gm)).toEqual(["; Route 53 only: ", "; Route 53 only: "]);
  expect(await imported(stdout)).toMatchObject({
    records: [
      { name: "example.com", values: ["é"] },
      { name: "*.example.com", values: ["10 mail.example.net"] },
      { name: "api.example.com", routing: { setIdentifier: "blue", weight: 1 } },
      { name: LONG_NAME },
      { name: "lb.example.com", alias: { dnsName: "web-1.us-east-1.elb.amazonaws.com" } },
    ],
    warnings: [expect.stringContaining("only a comment: odd.example.com. CNAME 192.0.2.1")],
  });
});

test("the export of a private zone is not imported into the public one", async () => {
  await zoneWith([], { zones: [{ name: "example.com", private: true, records: ["db.example.com A 10.0.0.1"] }] });
  const { code, stdout } = await kubeRoute53(["export", "--zone", "ZTEST1"]);
  expect(code).toBe(0);
  expect((await imported(stdout)).records[0].zone).toEqual({ name: "example.com", private: true });
});
