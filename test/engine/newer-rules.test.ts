import { expect, test } from "vitest";
import { hashedMarkerName } from "../../provider/ownership/marker";
import { scenario } from "../support";

const DELEGATION = "sub.example.com NS ns.example.net";
const ZONAL = "api.example.com A 192.0.2.3 [id=one]";

const program = (address) => `
  const record = (label, args) => new DnsRecord(label, { name: label + ".example.com", targets: ["${address}"], onConflict: "warn", ...args });
  for (const label of ["free", "kept", "newer"]) record(label);
  record("own", { targets: ["192.0.2.9"], owner: pulumi.secret("hidden-owner") });
  record("api", { targets: ["192.0.2.3"], routing: { setIdentifier: "one", azAffinity: { availabilityZone: "USE1-AZ1" } } });
  new DnsRecord("sub", { name: "sub.example.com", type: "NS", values: ["ns.example.net"] });`;

const zone = (address) => [
  ...[DELEGATION, ZONAL, `free.example.com A ${address}`, "own.example.com A 192.0.2.9"],
  ...["kept.example.com A 192.0.2.1", "newer.example.com A 192.0.2.1"],
];

test("guardrails, protections, AZ affinity, unknown fields and comments", () =>
  scenario({
    occlusionCheck: true,
    steps: [
      {
        program: program("192.0.2.1"),
        zone: zone("192.0.2.1"),
        after({ emulator, stack }) {
          const sets = emulator.recordSets("ZTEST1");
          expect(sets.map(({ Name }) => Name)).toContain(`${hashedMarkerName("sub.example.com", "example.com")}.`);
          expect(sets.flatMap(({ AZAffinity }) => AZAffinity ?? [])).toEqual([
            { LocationType: "AvailabilityZone", LocationId: "use1-az1" },
          ]);
          const comments = emulator.requests.filter(({ changes }) => changes).map(({ comment }) => comment);
          expect(new Set(comments)).toEqual(new Set([`pulumi-kube-route53, stack ${stack.owner}`]));
        },
      },
      {
        before({ emulator }) {
          const set = emulator.recordSets("ZTEST1").find(({ Name }) => Name === "newer.example.com.");
          emulator.change("ZTEST1", [{ Action: "DELETE", ResourceRecordSet: set }]);
          emulator.change("ZTEST1", [{ Action: "CREATE", ResourceRecordSet: { ...set, Tomorrow: { Mode: "on" } } }]);
          emulator.configure({
            protections: [{ name: "kept.example.com", type: "A", comment: "frozen for the sale" }],
          });
        },
        program: program("192.0.2.2"),
        flags: ["--refresh"],
        output: [
          /kept.example.com is blocked.*frozen for the sale/,
          "have the protection deleted",
          "rewriting it: Tomorrow, Mode",
        ],
        zone: zone("192.0.2.2"),
        settles: false,
        after: ({ emulator }) => emulator.configure({ protections: [] }),
      },
    ],
  }));
