import { expect, test } from "vitest";
import { scenario } from "../support";

const RECORD = `const record = (label, args) => new DnsRecord(label, { name: label + ".example.com", ...args });`;

test("a delegation goes to the parent zone, and a host below one is warned of", () => {
  const theirs = "team.example.com NS ns.example.org";
  const hidden = /No resolver will see app.team.example.com: this zone delegates team.example.com/;
  const ours = [
    "dev.example.com NS ns.example.net",
    "k8s.example.com NS ns.example.net",
    "app.team.example.com A 192.0.2.1",
    "web.team.example.com A 192.0.2.2",
  ];
  const zones = [{ name: "example.com", records: [theirs] }, { name: "dev.example.com" }, { name: "k8s.example.com" }];
  return scenario({
    zones,
    steps: [
      {
        program: `${RECORD}
          record("dev", { type: "NS", values: ["ns.example.net"] });
          record("app.team", { targets: ["192.0.2.1"] });
          const endpoints = [
            { dnsName: "k8s.example.com", recordType: "NS", targets: ["ns.example.net"] },
            { dnsName: "web.team.example.com", recordType: "A", targets: ["192.0.2.2"] },
          ];
          new KubernetesDns("edge", {
            zones: ["example.com", "k8s.example.com"],
            strict: true,
            objects: [{ apiVersion: "externaldns.k8s.io/v1alpha1", kind: "DNSEndpoint", metadata: { name: "e" }, spec: { endpoints } }],
          });`,
        preview: [hidden, "No resolver will see web.team.example.com"],
        output: [hidden, "No resolver will see web.team.example.com"],
        zone: [theirs, ...ours],
      },
      {
        edit: ["delete team.example.com NS"],
        flags: ["--refresh"],
        zone: ours,
        settles: false,
        after: ({ output }) => expect(output).not.toContain("No resolver"),
      },
    ],
    afterDestroy: [],
  });
});

test("text keeps its strings, a short name can be meant, and a CNAME becomes an alias with no gap", () => {
  const host = "shop.eu-west-1.elasticbeanstalk.com";
  const program = (text, preferCname) => `${RECORD}
    record("sd", { type: new Upstream("type", { value: "TXT" }).value, values: [${JSON.stringify(text)}] });
    record("key", { type: "TXT", values: ['v=DKIM1; p=MIIB""IjAN'] });
    record("mx", { type: "MX", values: ["10 mail."] });
    record("cdn", { type: "A", alias: { dnsName: "d1.cloudfront.net", evaluateTargetHealth: true } });
    record("shop", { targets: ["${host}"], preferCname: ${preferCname} });`;
  const same = [
    'key.example.com TXT "v=DKIM1; p=MIIBIjAN"',
    "mx.example.com MX 10 mail",
    "cdn.example.com A alias d1.cloudfront.net",
  ];
  return scenario({
    steps: [
      {
        program: program("a=1b=2", true),
        output: "cdn.example.com is published without `evaluateTargetHealth`",
        zone: [...same, 'sd.example.com TXT "a=1b=2"', `shop.example.com CNAME ${host}`],
        settles: false,
      },
      {
        program: program('"a=1" "b=2"', false),
        zone: [...same, 'sd.example.com TXT "a=1" "b=2"', `shop.example.com A alias ${host}`],
      },
      { program: program('"a=1" "b=2"', false).replace("10 mail.", "20 mail"), fails: '"mail" looks relative' },
    ],
  });
});
