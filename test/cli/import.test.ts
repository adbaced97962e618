// That the first `up` changes no record is tested in test/engine/cli-import.test.ts.
import { expect, test } from "vitest";
import { wireTxt } from "../../provider/dns/txt";
import { kubeRoute53 } from "./command";
import { resourcesOf } from "./generated";
import { BLUE, GREEN, zoneWith } from "./zone";

/** The arguments that the generated code passes, by resource name, and its comments on what it skipped. */
async function imported(...flags: string[]) {
  const { code, stdout, stderr } = await kubeRoute53(["import", "--zone", "ZTEST1", ...flags]);
  expect(code, stderr).toBe(stderr.includes("warning: ") ? 1 : 0);
  const records = resourcesOf(stdout);
  return {
    code,
    stderr,
    records,
    stdout,
    skipped: [...stdout.matchAll(/^\/\/ Skipped (.*)/gm)].map(([, text]) => text).slice(2),
  };
}

test("record text stays text", async () => {
  const text = '"]}); throw 1; // \\ ${x} `\n\u2028\u202e*/\x1b';
  const set = (SetIdentifier: string, Value: string) => ({
    Name: "t.example.com",
    Type: "TXT",
    TTL: 5,
    SetIdentifier,
    Weight: 1,
    ResourceRecords: [{ Value }],
  });
  await zoneWith([set('a::"b', wireTxt(text)), set("a___b", '"x"')]);
  const { records, stdout } = await imported();
  expect(Object.keys(records)).toEqual(["t.example.com-TXT-a___b", "t.example.com-TXT-a___b-2"]);
  expect(records["t.example.com-TXT-a___b"]).toMatchObject({ values: [text], routing: { setIdentifier: 'a::"b' } });
  expect(stdout).toMatch(/^[ -~\n]*$/);
});

test("takes only what nobody holds, or --from names", async () => {
  const { deploy } = await zoneWith([
    "shop.example.com A 192.0.2.2",
    'shop.example.com TXT "heritage=external-dns,external-dns/owner=prod", "mine"',
    "api.example.com A 192.0.2.3",
    'comment-api.example.com TXT "owner=garden", "prefix=comment-"',
    'comment-lone.example.com TXT "owner=garden", "prefix=comment-"',
    'note.example.com TXT "owner=me"',
  ]);
  await deploy(BLUE, { name: "both.example.com", targets: ["192.0.2.1"], shared: true });
  await deploy(GREEN, { name: "both.example.com", targets: ["192.0.2.2"], shared: true });

  const plain = await imported();
  expect(plain.code).toBe(0);
  expect(Object.keys(plain.records)).toEqual(["note.example.com-TXT", "shop.example.com-TXT"]);
  expect(plain.records["shop.example.com-TXT"]).toMatchObject({ values: ["mine"], shared: true, adopt: true });
  expect(plain.skipped).toEqual([
    expect.stringContaining('api.example.com A: Its owner is "garden" (Gardener)'),
    expect.stringContaining(`both.example.com A: Its owner is "${BLUE}"`),
    "comment-api.example.com TXT: It is a marker of Gardener.",
    "comment-lone.example.com TXT: It is a marker of Gardener.",
    expect.stringContaining('shop.example.com A: Its owner is "prod" (external-dns)'),
  ]);
  expect((await imported("--from", "garden")).records["api.example.com-A"]).toMatchObject({
    adopt: { from: "garden" },
  });
  expect((await imported("--from", GREEN)).records["both.example.com-A"]).toMatchObject({
    values: ["192.0.2.2"],
    shared: true,
    adopt: { from: GREEN },
  });
});

test("each record says whose it adopts, beside an owner's and where its value looks mistaken", async () => {
  await zoneWith([
    "shop.example.com A 192.0.2.2",
    "shop.example.com AAAA 2001:db8::2",
    "shop.example.com MX 10 mail.",
    'e-a-shop.example.com TXT "heritage=external-dns,external-dns/owner=prod"',
    "old.example.com A 192.0.2.3",
    'e-old.example.com TXT "heritage=external-dns,external-dns/owner=prod", "mine"',
  ]);
  const { code, records } = await imported("--from", "prod", "--txt-prefix", "e-");
  const externalDns = { txtPrefix: "e-" };
  expect(code).toBe(0);
  expect(records).toMatchObject({
    "shop.example.com-A": { adopt: { from: "prod", externalDns } },
    "shop.example.com-AAAA": { values: ["2001:db8::2"] },
    "shop.example.com-MX": { values: ["10 mail."], adopt: { unmarked: true, externalDns } },
    "old.example.com-A": { adopt: { from: "prod", unmarked: true, externalDns } },
    "e-old.example.com-TXT": { values: ["mine"] },
  });
});

test("skips what it could not keep as it is", async () => {
  const long = ["a", "b", "c"].map((letter) => ({ Value: wireTxt(letter.repeat(3000)) }));
  await zoneWith([
    { Name: "big.example.com", Type: "TXT", TTL: 5, ResourceRecords: long },
    "near.example.com A 192.0.2.1 [ttl=60 id=a region=us-east-1]",
    "near.example.com A 192.0.2.2 [ttl=90 id=b region=eu-west-1]",
    "odd.example.com CNAME 192.0.2.1",
  ]);
  const { code, stderr, records, skipped } = await imported();
  expect(code).toBe(1);
  for (const set of skipped) expect(stderr).toContain(`warning: Skipped ${set}`);
  expect(Object.keys(records)).toEqual(["near.example.com-A-a"]);
  expect(skipped).toEqual([
    expect.stringMatching(/^big.example.com TXT: .*7,000 characters/),
    expect.stringMatching(/^near.example.com A "b": Adopting it would change a record/),
    expect.stringMatching(/^odd.example.com CNAME: DnsRecord cannot express it/),
  ]);
});

test("the code names a private zone, and the account that the flags chose", async () => {
  await zoneWith([], { zones: [{ name: "example.com", private: true, records: ["example.com A 192.0.2.1"] }] });
  const roleArn = "arn:aws:iam::123456789012:role/dns";
  const { records } = await imported("--role-arn", roleArn);
  expect(records["example.com-A-private"]!.zone).toEqual({
    id: "ZTEST1",
    name: "example.com",
    private: true,
    aws: { assumeRole: { roleArn } },
  });
});
