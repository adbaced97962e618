import { expect, test } from "vitest";
import { createStack, editZone, emulate, failed, scenario, succeeded, zoneLines } from "../support";

const LB = "edge-1.us-east-1.elb.amazonaws.com";

/** A resource whose outputs are unknown in a preview whenever its inputs change. */
const SOURCE = `class Source extends pulumi.dynamic.Resource {
  constructor(given) {
    const provider = {
      diff: async (_, olds, news) => ({ changes: olds.given !== news.given, replaces: olds.given !== news.given ? ["given"] : [], deleteBeforeReplace: true }),
      create: async ({ given }) => ({ id: "source", outs: { given, value: JSON.parse(given) } }),
    };
    super(provider, "source", { given: JSON.stringify(given), value: undefined });
  }
}`;

test("every type and every routing policy round-trips, and a refresh finds nothing", () => {
  const dkim = `v=DKIM1; p=${'é"\\'.repeat(100)}`;
  const types = {
    A: ["192.0.2.1"],
    AAAA: ["2001:DB8:0::1"],
    CAA: ["0 issue amazon.com"],
    CNAME: ["Edge.example.net."],
    DS: ["12345 13 2 " + "ab".repeat(32)],
    HTTPS: ["1 . port=443 alpn=h2"],
    MX: ["20 B.example.net.", "10 a.example.net"],
    NAPTR: ['100 10 "s" "SIP+D2U" "" _sip._udp.example.com.'],
    NS: ["ns1.example.net"],
    PTR: ["host.example.net"],
    SPF: ["v=spf1 -all"],
    SRV: ["0 5 443 host.example.net"],
    SSHFP: ["4 2 " + "cd".repeat(32)],
    SVCB: ["0 svc.example.net"],
    TLSA: ["3 1 1 " + "ef".repeat(32)],
    TXT: [dkim, '"already" "quoted"'],
  };
  const policies = {
    weight: 0,
    region: "eu-west-1",
    failover: "PRIMARY",
    geolocation: { country: "us", subdivision: "wa" },
    geoproximity: { coordinates: { latitude: 49.2249, longitude: -74 }, bias: -5 },
    multivalue: true,
    cidr: { collectionId: "c8c02a84-aaaa-bbbb-e0d2-d833a2f80106", locationName: "*" },
  };
  const check = "abcdef11-2222-3333-4444-555555fedcba";
  const routed = (policy, options) => `${policy}.example.com A 192.0.2.1 [ttl=0 id=one ${options} check=${check}]`;
  const escaped = '\\303\\251\\"\\\\';
  return scenario({
    steps: [
      {
        program: `
          for (const [type, values] of Object.entries(${JSON.stringify(types)})) new DnsRecord(type, { name: type + ".example.com", type, values });
          for (const [policy, setting] of Object.entries(${JSON.stringify(policies)})) {
            const routing = { setIdentifier: "one", healthCheckId: "${check}", [policy]: setting };
            new DnsRecord(policy, { name: policy + ".example.com", targets: ["192.0.2.1"], ttl: 0, routing });
          }
          new DnsRecord("unicode", { name: "Bücher.example.com", targets: ["lb.xx-moon-1.elb.amazonaws.com"] });`,
        output: "xn--bcher-kva.example.com is a CNAME, not an alias",
        settles: false,
        zone: [
          "a.example.com A 192.0.2.1",
          "aaaa.example.com AAAA 2001:db8::1",
          'caa.example.com CAA 0 issue "amazon.com"',
          "cname.example.com CNAME edge.example.net",
          `ds.example.com DS 12345 13 2 ${"AB".repeat(32)}`,
          'https.example.com HTTPS 1 . alpn="h2" port="443"',
          "mx.example.com MX 10 a.example.net, 20 b.example.net",
          'naptr.example.com NAPTR 100 10 "S" "SIP+D2U" "" _sip._udp.example.com',
          "ns.example.com NS ns1.example.net",
          "ptr.example.com PTR host.example.net",
          'spf.example.com SPF "v=spf1 -all"',
          "srv.example.com SRV 0 5 443 host.example.net",
          `sshfp.example.com SSHFP 4 2 ${"CD".repeat(32)}`,
          "svcb.example.com SVCB 0 svc.example.net",
          `tlsa.example.com TLSA 3 1 1 ${"EF".repeat(32)}`,
          `txt.example.com TXT "already" "quoted", "v=DKIM1; p=${escaped.repeat(61)}" "${escaped.repeat(39)}"`,
          routed("weight", "weight=0"),
          routed("region", "region=eu-west-1"),
          routed("failover", "failover=PRIMARY"),
          routed("geolocation", "geo=US/WA"),
          routed("geoproximity", "proximity=-5/49.22/-74.00"),
          routed("multivalue", "multivalue=true"),
          routed("cidr", `cidr=${policies.cidr.collectionId}/*`),
          "xn--bcher-kva.example.com CNAME lb.xx-moon-1.elb.amazonaws.com",
        ],
        after: async ({ stack }) => {
          const { output } = succeeded(await stack.preview({ flags: ["--refresh", "--expect-no-changes"] }));
          expect(output).not.toMatch(/drift/i);
        },
      },
    ],
  });
});

test("bad input fails the preview, with all of a resource's faults together", async () => {
  const emulator = await emulate({
    zones: [{ name: "example.com" }, { name: "split.example.com" }, { name: "split.example.com", private: true }],
  });
  const stack = createStack(emulator);
  const preview = async (program) => failed(await stack.preview({ program })).output;

  const faults = await preview(
    `new DnsRecord("bad", { name: "a..example.com", targets: ["192.0.2.300"], ttl: -1, zoneId: "Z1" });`,
  );
  for (const text of ["empty label", "neither an IP address", "whole number", "Use `zone`"])
    expect(faults).toContain(text);
  expect(await preview(`new DnsRecord("tie", { name: "a.split.example.com", targets: [] });`)).toMatch(
    /\(ZTEST2\), private zone .*\(ZTEST3\)/,
  );
  expect(
    await preview(`new DnsRecord("apex", { name: "example.com", targets: ["lb.xx-moon-1.elb.amazonaws.com"] });`),
  ).toContain("alias.hostedZoneId");
  const rivals = await preview(`
    new DnsRecord("one", { name: "www.example.com", targets: ["192.0.2.1"] });
    new DnsRecord("two", { name: "WWW.example.com", zone: "ZTEST1", type: "A", values: ["192.0.2.2"] });`);
  expect(rivals).toMatch(/The resources "(one" and "two|two" and "one)" want records at www.example.com/);
  expect(emulator.requests.filter(({ changes }) => changes)).toEqual([]);
});

test("zones are found by id, name, privacy, tags, suffix and shape; another spelling is an update", () => {
  const program = (spelled, moved) => `
    const record = (label, zone, name = "example.com") => new DnsRecord(label, { name: label + "." + name, zone, targets: ["192.0.2.1"] });
    record("spelled", ${spelled});
    record("moved", ${moved});
    record("tagged", { tags: { cluster: "owned" } });
    record("suffix", undefined, "dev.example.com");
    record("shape", { zoneId: pulumi.output("ZTEST2"), name: pulumi.output("example.com"), vpcs: pulumi.output([{ vpcId: "vpc-1" }]) });
    for (const id of ["twin-1", "twin-2"]) new DnsRecord(id, { name: "_acm.dev.example.com", type: "CNAME", values: ["_x.acm-validations.aws."] });`;
  const lines = (...labels) => labels.map((label) => `${label}.example.com A 192.0.2.1`);
  const others = Array.from({ length: 12 }, (_, index) => ({
    name: "example.com",
    private: true,
    tags: { cluster: `other-${index}` },
  }));
  return scenario({
    zonePageSize: 4,
    zones: [
      { name: "example.com" },
      { name: "example.com", private: true },
      ...others,
      { name: "example.com", id: "ZTAGGED", private: true, tags: { cluster: "owned" } },
      { name: "dev.example.com" },
      { name: "v.example.com" },
    ],
    steps: [
      {
        program: program('"/hostedzone/ZTEST1"', '"ZTEST1"'),
        zone: {
          ZTEST1: lines("spelled", "moved"),
          ZTEST2: lines("shape"),
          ZTAGGED: lines("tagged"),
          "dev.example.com": [...lines("suffix.dev"), "_acm.dev.example.com CNAME _x.acm-validations.aws"],
        },
      },
      {
        program: program('{ name: "Example.com.", private: false }', '{ private: true, tags: { cluster: "owned" } }'),
        output: [/1 updated/, /1 replaced/],
        zone: { ZTEST1: lines("spelled"), ZTAGGED: lines("tagged", "moved") },
      },
    ],
  });
});

test("an unknown name, zone or target never deletes the record first", () => {
  const program = (target) => `${SOURCE}
    const { value } = new Source({ name: "www.example.com", zone: "ZTEST1", target: "${target}" });
    new DnsRecord("all", { name: value.name, zone: value.zone, targets: value.apply(({ target }) => [target]) });
    new DnsRecord("target", { name: "api.example.com", targets: [value.target], ipv6: false });
    new DnsRecord("none", { name: "none.example.com", targets: value.missing });`;
  return scenario({
    steps: [
      {
        program: program("192.0.2.1"),
        preview: /name\s*: "api.example.com"/,
        zone: ["www.example.com A 192.0.2.1", "api.example.com A 192.0.2.1"],
        settles: false,
      },
      {
        program: program(LB),
        preview: [/3 to update/, /1 to replace/],
        zone: [`www.example.com A alias ${LB}`, `www.example.com AAAA alias ${LB}`, `api.example.com A alias ${LB}`],
      },
    ],
  });
});

test("secrets stay out of state and messages, through conflicts, drift and refresh", async () => {
  const emulator = await emulate({
    zones: [{ name: "example.com", id: "ZHIDDEN", records: ['hush-taken.example.com TXT "theirs"'] }],
  });
  const stack = createStack(emulator);
  const program = `const { secret } = pulumi;
    new DnsRecord("value", { name: "a.example.com", zone: secret("ZHIDDEN"), type: "TXT", values: ["plain", secret("hush-value")] });
    new DnsRecord("name", { name: secret("HUSH-name.example.com"), zone: { id: secret("ZHIDDEN"), name: "example.com" }, targets: [secret("hush-lb.example.net")] });
    const transformations = [({ props, opts }) => ({ props, opts: pulumi.mergeOptions(opts, { additionalSecretOutputs: ["ttl"] }) })];
    const apex = { name: "example.com", zone: secret("ZHIDDEN"), type: "TXT", shared: true };
    new DnsRecord("neighbour", { ...apex, name: secret("hush-host.example.com"), values: ["x"] }, { transformations });
    new DnsRecord("token", { ...apex, values: [secret("hush-token")] });
    new DnsRecord("plain", { ...apex, values: ["plain"] });
    new DnsRecord("taken", { name: secret("hush-taken.example.com"), zone: secret("ZHIDDEN"), type: "TXT", values: [secret("hush-2")], onConflict: "warn" });`;
  const seen = [succeeded(await stack.up({ program })).output, await stack.state()];
  expect(seen[0]).toContain("[secret] is blocked");
  editZone(emulator, "ZHIDDEN", [
    'example.com TXT "hush-token"',
    'a.example.com TXT "hush-value", "hush-more"',
    "hush-name.example.com CNAME hush-lb.example.net [ttl=5]",
  ]);
  seen.push(succeeded(await stack.preview()).output, succeeded(await stack.refresh()).output, await stack.state());
  seen.push(succeeded(await stack.up()).output, await stack.state());
  expect(zoneLines(emulator, "ZHIDDEN")).toContain('a.example.com TXT "hush-value", "plain"');
  const bad = `new DnsRecord("bad", { name: pulumi.secret("hush..example.com"), targets: [pulumi.secret("hush")], aws: { secretKey: pulumi.secret("hush-key") } });`;
  seen.push(failed(await stack.preview({ program: bad })).output);
  // Ciphertext is random, and may spell anything.
  const readable = (key, value) => (key === "ciphertext" ? undefined : value);
  for (const text of seen) expect(JSON.stringify(text, readable)).not.toMatch(/.{0,80}(hush|ZHIDDEN).{0,40}/i);
});

test("warnings follow what the engine uses: transformations, ignoreChanges and unknown targets", async () => {
  const foreign = ["adopted", "refused", "replaced", "joined"].map((label) => `${label}.example.com A 198.51.100.7`);
  const emulator = await emulate({ zones: [{ name: "example.com", records: foreign }] });
  const stack = createStack(emulator);
  const program = (value) => `
    const transformations = [({ props, opts }) => ({ props: { ...props, owner: "team", ttl: 60, adopt: true }, opts })];
    new DnsRecord("adopted", { name: "adopted.example.com", targets: ["192.0.2.1"] }, { transformations });
    new DnsRecord("ignored", { name: "ignored.example.com", type: "TXT", values: ["${value}"] }, { ignoreChanges: ["values"] });`;
  const unknowns = `${SOURCE}
    const targets = [new Source("192.0.2.1").value];
    new DnsRecord("refused", { name: "refused.example.com", targets });
    new DnsRecord("replaced", { name: "replaced.example.com", targets, adopt: true });
    new DnsRecord("joined", { name: "joined.example.com", targets: ["192.0.2.1"], shared: true, adopt: true });`;

  const { output } = succeeded(await stack.preview({ program: program("first") + unknowns }));
  expect(output).toMatch(/likely to refuse .* refused.example.com are not known yet. .*198.51.100.7/);
  expect(output).toContain("values to joined.example.com. What is there stays.");
  for (const label of ["adopted", "replaced"])
    expect(output).toContain(
      `will adopt ${label}.example.com, which holds A 198.51.100.7 (TTL 300). It is overwritten`,
    );
  succeeded(await stack.up({ program: program("first") }));
  expect(
    succeeded(await stack.preview({ program: program("second"), flags: ["--expect-no-changes"] })).output,
  ).not.toContain("warning");
  editZone(emulator, "ZTEST1", ["delete ignored.example.com TXT"]);
  succeeded(await stack.up({ flags: ["--refresh"] }));
  expect(zoneLines(emulator, "ZTEST1")).toContain('ignored.example.com TXT "first"');
});
