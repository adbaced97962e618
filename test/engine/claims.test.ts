import { expect, test } from "vitest";
import { scenario } from "../support";
import { isMarker } from "../support/zones";

const LB = "hunter-1.us-east-1.elb.amazonaws.com";

test("no secret is readable in a marker", () =>
  scenario({
    steps: [
      {
        program: `
          const record = (label, args) => new DnsRecord(label, { name: label + ".example.com", type: "A", ...args });
          const values = ["192.0.2.1"];
          record("owner", { values, owner: pulumi.secret("hunter") });
          record("alias", { alias: { dnsName: pulumi.secret("${LB}") } });
          record("set", { values, routing: { setIdentifier: pulumi.secret("hunter"), weight: 1 } });
          record("plain", { values: pulumi.secret(values) });`,
        zone: [
          "owner.example.com A 192.0.2.1",
          `alias.example.com A alias ${LB}`,
          "set.example.com A 192.0.2.1 [id=hunter weight=1]",
          "plain.example.com A 192.0.2.1",
        ],
        after({ emulator }) {
          const markers = emulator.recordSets("ZTEST1").filter(isMarker);
          const answers = markers.map(({ Name, ResourceRecords: [{ Value }] }) => `${Name.split(".")[1]} ${Value}`);
          expect(answers.join()).not.toContain("hunter");
          expect(answers.map((answer) => answer.replace(/ .*?(\d).*/, " $1"))).toEqual([
            "alias 3",
            "owner 3",
            "plain 1",
            "set 3",
          ]);
        },
      },
    ],
  }));

test("a component adopts only the hosts that it names, and a host that IAM denies is blocked alone", () => {
  const theirs = (label) => `${label}.example.com A 198.51.100.7`;
  const ours = (label) => `${label}.example.com A 192.0.2.1`;
  const program = (labels, adopt) => `
    new KubernetesDns("edge", {
      zones: ["example.com"],
      adopt: ${JSON.stringify(adopt)},
      objects: ${JSON.stringify(labels)}.map((name) => ({
        apiVersion: "networking.k8s.io/v1",
        kind: "Ingress",
        metadata: { name, namespace: "default" },
        spec: { rules: [{ host: name + ".example.com" }] },
        status: { loadBalancer: { ingress: [{ ip: "192.0.2.1" }] } },
      })),
    });`;
  const deny =
    (name) =>
    ({ emulator }) =>
      emulator.addFault({ kind: "denied", action: "ChangeResourceRecordSets", name, times: Infinity });
  return scenario({
    zones: [{ name: "example.com", records: [theirs("shop"), theirs("mail")] }],
    steps: [
      {
        program: program(["shop", "mail", "old"], { from: "former" }),
        output: 'set `adopt: { hosts: ["shop.example.com"] }`',
        zone: [theirs("shop"), theirs("mail"), ours("old")],
        settles: false,
      },
      {
        before: deny("new.example.com"),
        program: program(["shop", "mail", "new"], { hosts: ["shop.example.com"] }),
        output: /new.example.com is blocked.*AccessDenied/,
        zone: [ours("shop"), theirs("mail")],
        settles: false,
      },
      { before: deny(undefined), fails: "AccessDenied", after: ({ emulator }) => emulator.clearFaults() },
    ],
    afterDestroy: [theirs("mail")],
  });
});
