import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { diffOf } from "../cli/command";
import { createStack, editZone, emulate, failed, markerNames, scenario, succeeded, zoneLines } from "../support";
import { changedRecords, dnsDiff, move, moved, withAws } from "./aws-programs";

const CLOUDFRONT = "Z2FDTNDATAQYW2";

test("a static site on CloudFront, with a certificate, moves in one deployment", () => {
  const program = withAws(`
    const made = (outputs) => ({ "stand-in/outputs": JSON.stringify(outputs) });
    const option = { resourceRecordName: "_3f1.example.com.", resourceRecordType: "CNAME", resourceRecordValue: "_9c2.acm-validations.aws." };
    const certificate = new aws.acm.Certificate("site", {
      domainName: "example.com",
      tags: made({ arn: "arn:certificate", domainValidationOptions: [option] }),
    });
    const [proof] = [certificate.domainValidationOptions[0]];
    const validation = new aws.route53.Record("validation", {
      zoneId: "ZTEST1", name: proof.resourceRecordName, type: proof.resourceRecordType, records: [proof.resourceRecordValue],
      ttl: 60, allowOverwrite: true,
    });
    new aws.acm.CertificateValidation("site", { certificateArn: certificate.arn, validationRecordFqdns: [validation.fqdn] });
    const cdn = new aws.cloudfront.Distribution("site", {
      enabled: true, origins: [], defaultCacheBehavior: {}, restrictions: {}, viewerCertificate: {},
      tags: made({ domainName: "d111.cloudfront.net", hostedZoneId: "${CLOUDFRONT}" }),
    });
    const aliases = [{ name: cdn.domainName, zoneId: cdn.hostedZoneId, evaluateTargetHealth: false }];
    const [apex] = ["A", "AAAA"].map((type) => new aws.route53.Record("apex-" + type, { zoneId: "ZTEST1", name: "", type, aliases }));
    const www = new aws.route53.Record("www", { zoneId: "ZTEST1", name: "WWW", type: "CNAME", ttl: 300, records: [apex.fqdn] });
    new aws.route53.Record("previews", { zoneId: "ZTEST1", name: "*.preview", type: "A", aliases });
    Object.assign(exports, { fqdn: www.fqdn, name: www.name, records: www.records, ttl: www.ttl, zoneId: www.zoneId, aliases: apex.aliases });`);
  let outputs: unknown;
  return scenario({
    steps: [
      {
        program,
        zone: [
          "*.preview.example.com A alias d111.cloudfront.net",
          "_3f1.example.com CNAME _9c2.acm-validations.aws [ttl=60]",
          "example.com A alias d111.cloudfront.net",
          "example.com AAAA alias d111.cloudfront.net",
          "www.example.com CNAME example.com",
        ],
        settles: false,
        after: async ({ stack }) => (outputs = await stack.outputs()),
      },
      move(program, {
        markers: ["_pulumi-owner-wildcard.preview", "_pulumi-owner._3f1", "_pulumi-owner", "_pulumi-owner.www"].map(
          (name) => `${name}.example.com`,
        ),
        before: async ({ stack }) => expect(await dnsDiff(stack, moved(program))).toMatch(/^No DNS changes\.?\s*$/),
        after: async ({ stack }) => expect(await stack.outputs()).toEqual(outputs),
      }),
    ],
  });
});

test("a mail set-up moves in one deployment, with a refresh", () => {
  const [first, second] = [`v=DKIM1; k=rsa; p=${"A".repeat(200)}`, "B".repeat(150)];
  const program = withAws(`
    const mail = new pulumi.ComponentResource("my:index:Mail", "mail");
    const record = (id, name, type, records) =>
      new aws.route53.Record(id, { zoneId: "ZTEST1", name, type, ttl: 300, records }, { parent: mail });
    record("mx", "example.com.", "MX", ["20 b.mail.example.net.", "10 a.mail.example.net"]);
    record("spf", "", "TXT", ["v=spf1 include:amazonses.com -all", 'say \\\\"hi\\\\"']);
    record("dkim", "s1._domainkey", "TXT", ['${first}""${second}']);
    record("dmarc", "_dmarc", "TXT", [pulumi.secret("v=DMARC1; p=reject")]);
    record("submission", "_submission._tcp", "SRV", ["0 1 587 smtp.example.net"]);
    record("caa", "", "CAA", ['0 issue "amazon.com"']);`);
  return scenario({
    steps: [
      {
        program,
        zone: [
          '_dmarc.example.com TXT "v=DMARC1; p=reject"',
          "_submission._tcp.example.com SRV 0 1 587 smtp.example.net",
          'example.com CAA 0 issue "amazon.com"',
          "example.com MX 10 a.mail.example.net, 20 b.mail.example.net",
          'example.com TXT "say \\"hi\\"", "v=spf1 include:amazonses.com -all"',
          `s1._domainkey.example.com TXT "${first}""${second}"`,
        ],
        settles: false,
      },
      move(program, {
        flags: ["--refresh"],
        after: async ({ stack }) => expect(JSON.stringify(await stack.state())).not.toContain("p=reject"),
      }),
    ],
  });
});

test("a load balancer's records in another account move in one deployment", () => {
  const role = "arn:aws:iam::222222222222:role/dns";
  const program = withAws(`
    const provider = new aws.Provider("dns", { region: "eu-west-1", assumeRoles: [{ roleArn: "${role}" }] });
    const outputs = { dnsName: "web-1.eu-west-1.elb.amazonaws.com", zoneId: "Z32O12XQLNTSW2" };
    const lb = new aws.lb.LoadBalancer("web", { tags: { "stand-in/outputs": JSON.stringify(outputs) } });
    const aliases = [{ name: lb.dnsName, zoneId: lb.zoneId, evaluateTargetHealth: true }];
    const record = (id, args, opts) => new aws.route53.Record(id, { zoneId: "ZOTHER", type: "A", ...args }, opts);
    record("app", { name: "app", aliases }, { provider });
    const parent = new pulumi.ComponentResource("my:index:Api", "api", {}, { providers: [provider] });
    const role = (type) => ({ name: "api", setIdentifier: type, failoverRoutingPolicies: [{ type }] });
    record("primary", { ...role("PRIMARY"), aliases }, { parent });
    record("secondary", { ...role("SECONDARY"), ttl: 60, records: ["192.0.2.1"] }, { parent });`);
  return scenario({
    zones: [
      { name: "example.com", id: "ZOWN" },
      { name: "example.com", id: "ZOTHER", account: "222222222222" },
    ],
    roles: [{ roleArn: role }],
    steps: [
      {
        program,
        zone: {
          ZOTHER: [
            "api.example.com A 192.0.2.1 [ttl=60 id=SECONDARY failover=SECONDARY]",
            "api.example.com A alias web-1.eu-west-1.elb.amazonaws.com [id=PRIMARY failover=PRIMARY]",
            "app.example.com A alias web-1.eu-west-1.elb.amazonaws.com",
          ],
        },
        settles: false,
      },
      move(program, { markers: { ZOTHER: ["_pulumi-owner.api.example.com", "_pulumi-owner.app.example.com"] } }),
    ],
  });
});

const address = (name: string, ip: string, more = "", opts = "") =>
  `new aws.route53.Record("${name}", { zoneId: "ZTEST1", name: "${name}", type: "A", ttl: 300, records: ["${ip}"], ${more} }, { ${opts} });`;
const weighted = (name: string, weight: number, opts = "") =>
  address(name, "192.0.2.1", `setIdentifier: "blue", weightedRoutingPolicies: [{ weight: ${weight} }]`, opts);

test("a move takes only what the old state or the program accounts for", async () => {
  const emulator = await emulate();
  const [stack, other] = [createStack(emulator), createStack(emulator, { name: "other" })];
  const names = ["edited", "agreed", "changed", "taken", "ignored", "adopted", "overwritten", "renamed", "namesake"];
  const before = [...names.map((name) => address(name, "192.0.2.1")), weighted("drained", 5), weighted("weighted", 5)];
  succeeded(await stack.up({ program: withAws(before.join("\n")) }));
  succeeded(
    await other.up({
      program: `new DnsRecord("taken", { name: "taken.example.com", targets: ["192.0.2.1"], adopt: true });`,
    }),
  );
  editZone(emulator, "ZTEST1", [
    ...["edited", "agreed", "overwritten"].map((name) => `${name}.example.com A 192.0.2.9`),
    "drained.example.com A 192.0.2.1 [id=blue weight=0]",
  ]);

  const ours = [
    address("edited", "192.0.2.1"),
    address("agreed", "192.0.2.9"),
    address("changed", "192.0.2.2"),
    address("taken", "192.0.2.1"),
    address("ignored", "192.0.2.2", "", `ignoreChanges: ["records", "name"]`).replace(`name: "ignored"`, `name: "x"`),
    address("overwritten", "192.0.2.1", "allowOverwrite: true"),
    address("renamed", "192.0.2.1").replace(`name: "renamed"`, `name: "elsewhere"`),
    weighted("drained", 5),
    weighted("weighted", 9, `ignoreChanges: ["weightedRoutingPolicies[0].weight"]`),
    `new DnsRecord("adopted", { name: "adopted.example.com", targets: ["192.0.2.1"], adopt: true });`,
    `new DnsRecord("namesake", { name: "namesake.example.com", type: "TXT", values: ["ours"], adopt: true });`,
  ];
  const program = withAws(moved(ours.join("\n")) + address("namesake", "192.0.2.1"));
  const blockedIn = ({ output }: { output: string }) =>
    [...new Set([...output.matchAll(/(\w+)\.example\.com is blocked/g)].map(([, name]) => name))].sort();
  const left = [
    "drained.example.com A 192.0.2.1 [id=blue weight=0]",
    "edited.example.com A 192.0.2.9",
    "taken.example.com A 192.0.2.1",
  ];
  const expected = [
    ...left,
    ...["adopted", "elsewhere", "ignored", "namesake", "overwritten"].map((name) => `${name}.example.com A 192.0.2.1`),
    "agreed.example.com A 192.0.2.9",
    "changed.example.com A 192.0.2.2",
    'namesake.example.com TXT "ours"',
    "weighted.example.com A 192.0.2.1 [id=blue weight=5]",
  ].sort();

  expect(blockedIn(succeeded(await stack.preview({ program })))).toEqual(["drained", "edited", "taken"]);
  for (const run of ["the move", "the next run"]) {
    expect(blockedIn(succeeded(await stack.up())), run).toEqual(["drained", "edited", "taken"]);
    expect(zoneLines(emulator, "ZTEST1"), run).toEqual(expected);
  }

  // Once the record is as the old state has it, the move ends.
  editZone(emulator, "ZTEST1", ["edited.example.com A 192.0.2.1"]);
  expect(blockedIn(succeeded(await stack.up()))).toEqual(["drained", "taken"]);
  succeeded(await stack.destroy());
  expect(zoneLines(emulator, "ZTEST1")).toEqual([left[0], left[2]]);
});

test("two stacks that overwrite one record with the same values share it until the last goes", async () => {
  const emulator = await emulate();
  const stacks = [createStack(emulator), createStack(emulator, { name: "other" })] as const;
  const program = withAws(`${address("www", "192.0.2.1", "allowOverwrite: true")}
    new aws.route53.Record("proof", { zoneId: "ZTEST1", name: "_a", type: "CNAME", ttl: 300, records: ["b.example.net"], allowOverwrite: true });`);
  const zone = ["_a.example.com CNAME b.example.net", "www.example.com A 192.0.2.1"];
  succeeded(await stacks[0].up({ program }));
  const changed = changedRecords(emulator);

  succeeded(await stacks[1].up({ program: moved(program) }));
  expect(succeeded(await stacks[0].up({ program: moved(program) })).output).not.toContain("blocked");
  succeeded(await stacks[1].preview({ flags: ["--refresh", "--expect-no-changes"] }));
  failed(await stacks[1].up({ program: moved(program).replace("192.0.2.1", "192.0.2.2") }));
  succeeded(await stacks[0].destroy());
  expect([changed, zoneLines(emulator, "ZTEST1")]).toEqual([[], zone]);

  succeeded(await stacks[1].destroy());
  expect([...zoneLines(emulator, "ZTEST1"), ...markerNames(emulator, "ZTEST1")]).toEqual([]);
});

test("the way back is one deployment, and a plain revert loses nothing", () => {
  const program = (more = "") =>
    withAws(address("www", "192.0.2.1", more) + weighted("api", 5).replace("ttl:", `${more} ttl:`));
  const markers = ["_pulumi-owner.api.example.com", "_pulumi-owner.www.example.com"];
  return scenario({
    steps: [
      {
        program: moved(program()),
        zone: ["api.example.com A 192.0.2.1 [id=blue weight=5]", "www.example.com A 192.0.2.1"],
        settles: false,
      },
      {
        program: program(),
        before: async ({ stack }) => {
          const { code, stdout } = await diffOf(stack, await stack.previewJson({ program: program() }));
          expect([code, stdout]).toEqual([
            1,
            expect.stringMatching(/`allowOverwrite: true`[^]*0 to delete, 2 refused/),
          ]);
        },
        fails: "already exists",
        markers,
      },
      { flags: ["--continue-on-error"], fails: "already exists", markers },
      {
        program: program("allowOverwrite: true,"),
        before: async ({ stack }) =>
          expect(await dnsDiff(stack, program("allowOverwrite: true,"))).toMatch(/^No DNS changes\.?\s*$/),
        markers: [],
      },
    ],
  });
});

test("a revert that drops the import keeps what the AWS resource holds, and deletes the rest", async () => {
  const emulator = await emulate();
  const stack = createStack(emulator);
  const record = `${address("www", "192.0.2.1", "allowOverwrite: true")}
    const records = require("@pulumi/pulumi").secret(["token"]);
    new aws.route53.Record("proof", { zoneId: "ZTEST1", name: "_a", type: "TXT", ttl: 300, records, allowOverwrite: true });`;
  succeeded(await stack.up({ program: moved(withAws(record + address("old", "192.0.2.2"))) }));

  writeFileSync(join(stack.folder, "index.js"), `const aws = require("@pulumi/aws");\n${record}`);
  succeeded(await stack.up());
  expect(zoneLines(emulator, "ZTEST1")).toEqual(['_a.example.com TXT "token"', "www.example.com A 192.0.2.1"]);
  expect(markerNames(emulator, "ZTEST1")).toEqual([]);

  succeeded(await stack.destroy());
  expect(zoneLines(emulator, "ZTEST1")).toEqual([]);
});
