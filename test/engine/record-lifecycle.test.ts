import { expect, test } from "vitest";
import { scenario } from "../support";

const LB = "edge-1.us-east-1.elb.amazonaws.com";
const WWW = `{ name: "www.example.com", targets: ["192.0.2.10"] }`;

test("a record outlives a rename, a move to another parent, a replacement and a new owner", () => {
  const flags = ["--replace"];
  return scenario({
    steps: [
      {
        program: `const record = new DnsRecord("web", ${WWW});
          Object.assign(exports, { fqdn: record.fqdn, zoneId: record.zoneId, status: record.status });
          exports.dynamic = record instanceof pulumi.dynamic.Resource;`,
        zone: ["www.example.com A 192.0.2.10"],
        markers: ["_pulumi-owner.www.example.com"],
        after: async ({ stack }) =>
          expect(await stack.outputs()).toEqual({
            fqdn: "www.example.com",
            zoneId: "ZTEST1",
            status: "published",
            dynamic: true,
          }),
      },
      { title: "rename", program: `new DnsRecord("frontend", ${WWW});`, output: [/1 created/, /1 deleted/] },
      {
        title: "move",
        program: `new DnsRecord("frontend", ${WWW}, { parent: new pulumi.ComponentResource("test:index:Site", "site") });`,
        after: async ({ stack }) => flags.push(await stack.urn("frontend")),
      },
      { title: "replace", flags, output: /1 replaced/ },
      {
        title: "rename while the address is pending",
        program: `new DnsRecord("again", { name: "www.example.com", targets: [undefined] });`,
        output: "www.example.com has no targets yet",
      },
      {
        program: `new DnsRecord("again", { name: "www.example.com", targets: ["192.0.2.11"], owner: "team" });`,
        zone: ["www.example.com A 192.0.2.11"],
        output: /1 updated/,
      },
    ],
  });
});

test("each change of shape is one batch, and names may swap", () => {
  const program = (targets, [first, second] = ["a", "b"]) => `
    new DnsRecord("app", { name: "app.example.com", targets: ${JSON.stringify(targets)} });
    new DnsRecord("first", { name: "${first}.example.com", targets: ["192.0.2.1"] });
    new DnsRecord("second", { name: "${second}.example.com", type: "CNAME", values: ["edge.example.net"] });`;
  const others = ["a.example.com A 192.0.2.1", "b.example.com CNAME edge.example.net"];
  const inOneBatch = {
    before: ({ emulator }) => emulator.clearRequests(),
    after: ({ emulator }) => expect(emulator.requests.filter(({ changes }) => changes)).toHaveLength(1),
  };
  return scenario({
    steps: [
      { program: program(["192.0.2.10"]), zone: [...others, "app.example.com A 192.0.2.10"] },
      {
        program: program(["edge.example.com"]),
        zone: [...others, "app.example.com CNAME edge.example.com"],
        ...inOneBatch,
      },
      {
        program: program([LB]),
        zone: [...others, `app.example.com A alias ${LB}`, `app.example.com AAAA alias ${LB}`],
        ...inOneBatch,
      },
      {
        program: program(["2001:DB8:0::10", "192.0.2.10"]),
        zone: [...others, "app.example.com A 192.0.2.10", "app.example.com AAAA 2001:db8::10"],
        ...inOneBatch,
      },
      {
        program: program(["192.0.2.10"], ["b", "a"]),
        zone: ["b.example.com A 192.0.2.1", "a.example.com CNAME edge.example.net", "app.example.com A 192.0.2.10"],
        output: /2 replaced/,
      },
    ],
  });
});

test("markers stay out of the way of the apex's TXT and of wildcards, and spelling is no change", () => {
  const common = `
    new DnsRecord("apex", { name: "example.com", targets: ["${LB}"] });
    new DnsRecord("dev", { name: "dev.example.com", targets: ["${LB}"] });
    new DnsRecord("apps", { name: "apps.example.com", targets: ["192.0.2.2"] });
    new DnsRecord("pointer", { name: "any.example.com", type: "A", alias: { dnsName: "*.APPS.example.com" } });`;
  const lasting = [
    'example.com TXT "google-site-verification=abc", "v=spf1 -all"',
    `example.com A alias ${LB}`,
    `example.com AAAA alias ${LB}`,
    "apps.example.com A 192.0.2.2",
    "*.apps.example.com A 192.0.2.1, 192.0.2.9",
    "any.example.com A alias *.apps.example.com",
  ];
  const markers = ["example.com", "any.example.com", "apps.example.com"].map((name) => `_pulumi-owner.${name}`);
  markers.push("_pulumi-owner-wildcard.apps.example.com");
  return scenario({
    zones: [{ name: "example.com", records: [lasting[0]] }, { name: "dev.example.com" }],
    steps: [
      {
        program: `${common}
          new DnsRecord("wild", { name: "*.Apps.Example.com.", targets: ["192.0.2.9", "192.0.2.1"] });
          new DnsRecord("word", { name: "wildcard.apps.example.com", targets: ["192.0.2.3"] });`,
        zone: {
          "example.com": [...lasting, "wildcard.apps.example.com A 192.0.2.3"],
          "dev.example.com": [`dev.example.com A alias ${LB}`, `dev.example.com AAAA alias ${LB}`],
        },
        markers: {
          "example.com": [...markers, "_pulumi-owner.wildcard.apps.example.com"],
          "dev.example.com": ["_pulumi-owner.dev.example.com"],
        },
      },
      {
        program: `${common}
          new DnsRecord("wild", { name: "\\\\052.apps.example.com", targets: ["192.0.2.1", "192.0.2.9", "192.0.2.1"], ttl: 300, shared: false });`,
        flags: ["--refresh"],
        output: /- 1 deleted\n\s+6 unchanged/,
        zone: lasting,
        markers,
      },
    ],
  });
});

test("drift warns in a preview, shows its values after a refresh, and `up` repairs it", () => {
  const declared = ["www.example.com A 192.0.2.10", "gone.example.com A 192.0.2.11", 'bare.example.com TXT "hello"'];
  const aaaa = "www.example.com AAAA 2001:db8::7";
  const drifted = ["www.example.com A 198.51.100.7 [ttl=60]", aaaa, declared[2]];
  return scenario({
    steps: [
      {
        program: `new DnsRecord("www", ${WWW});
          new DnsRecord("gone", { name: "gone.example.com", targets: ["192.0.2.11"] });
          new DnsRecord("bare", { name: "bare.example.com", type: "TXT", values: ["hello"] });`,
        zone: declared,
      },
      {
        edit: [drifted[0], aaaa, "delete gone.example.com A", "delete _pulumi-owner.bare.example.com TXT"],
        preview: ["www.example.com has drifted. www.example.com holds A 198.51.100.7 (TTL 60)", "pulumi up --refresh"],
        command: "refresh",
        output: "Drift: www.example.com holds A 198.51.100.7 (TTL 60)",
        zone: drifted,
      },
      {
        preview: [/"198.51.100.7" => "192.0.2.10"/, /ttl\s*: 60 => 300/, "3 to update"],
        zone: [...declared, aaaa],
        markers: ["bare", "gone", "www"].map((label) => `_pulumi-owner.${label}.example.com`),
      },
    ],
    afterDestroy: [aaaa],
  });
});
