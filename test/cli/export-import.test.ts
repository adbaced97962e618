import fc from "fast-check";
import { expect, test } from "vitest";
import { declaredSets } from "../../provider/dns/declared-sets";
import { parseDeclaration } from "../../provider/dns/parse-declaration";
import { POLICIES, policyOf } from "../../provider/dns/routing";
import { routingSchema } from "../../provider/dns/routing-schema";
import { defined } from "../../provider/base/defined";
import { writeZoneFile } from "../../provider/dns/zone-file/write";
import { recordSets, ZONE } from "../dns/zone-file-sets";
import { kubeRoute53 } from "./command";
import { resourcesOf } from "./generated";

const of = fc.constantFrom;
const region = of("us-east-1", "eu-west-2");
const degrees = (limit: number) => fc.integer({ min: -limit * 100, max: limit * 100 }).map((part) => part / 100);
const bias = fc.integer({ min: -99, max: 99 });
const coordinates = fc.record({ latitude: degrees(90), longitude: degrees(180) });
const policy = fc.oneof(
  fc.record({ weight: fc.nat(255) }),
  fc.record({ region }),
  fc.record({ failover: of("PRIMARY", "SECONDARY"), healthCheckId: fc.uuid() }),
  fc.record({ geolocation: of({ continent: "EU" }, { country: "*" }, { country: "US", subdivision: "WA" }) }),
  fc.record({
    geoproximity: fc.oneof(
      fc.record({ region, bias }),
      fc.record({ localZoneGroup: of("us-west-2-den-1"), bias }),
      fc.record({ coordinates, bias }),
    ),
  }),
  fc.record({ multivalue: of(true) }),
  fc.record({ azAffinity: of({ availabilityZone: "use1-az1" }, { region: "us-east-1" }, { global: true }) }),
  fc.record({ cidr: fc.record({ collectionId: fc.uuid(), locationName: of("*", "office") }) }),
);
const setIdentifier = fc.string({
  unit: of(...'"\\;()= a052é\u2028\u202e😀', " weight=1"),
  minLength: 1,
  maxLength: 9,
});
const routing = fc
  .tuple(policy, setIdentifier, fc.option(fc.uuid(), { nil: undefined }))
  .map(([chosen, id, healthCheckId]) => routingSchema.parse({ healthCheckId, ...chosen, setIdentifier: id }));
const alias = fc
  .tuple(
    of(
      { dnsName: "web-1.us-east-1.elb.amazonaws.com", hostedZoneId: "Z35SXDOTRQ7X7K" },
      { dnsName: "unknown.example.net", hostedZoneId: "ZOTHER" },
      ...["example.com", "*.example.com", "a\\053b.example.com"].map((dnsName) => ({ dnsName, hostedZoneId: ZONE.id })),
    ),
    fc.boolean(),
  )
  .map(([target, evaluateTargetHealth]) => ({ ...target, evaluateTargetHealth }));
const extra = fc.record({ routing, alias }, { requiredKeys: [] });

/** Plain sets of every type, of which some become aliases or routed where Route 53 allows it. */
const zones = fc.tuple(recordSets, fc.array(extra, { minLength: 8, maxLength: 8 })).map(([sets, extras]) =>
  sets.map(({ name, set }, index) => {
    const { routing, alias } = extras[index]!;
    const isAllowed = !["NS", "DS"].includes(set.type) && !(routing?.multivalue && (alias || set.type === "CNAME"));
    return { name, set: isAllowed ? defined({ ...(alias ? { type: set.type, alias } : set), routing }) : set };
  }),
);

test("importing an export gives the same records, with every alias and routing policy", async () => {
  const seen = new Set();
  // An alias within the zone must follow it to another hosted zone.
  const moved = { ...ZONE, id: "ZMOVED" };
  const property = fc.asyncProperty(zones, async (sets) => {
    const { text } = writeZoneFile(ZONE, sets);
    const { code, stdout, stderr } = await kubeRoute53(["import", "--zone", ZONE.name, "--zone-file", "-"], text);
    expect(code, stderr).toBe(0);
    const published = Object.values(resourcesOf(stdout)).flatMap((args) =>
      declaredSets(parseDeclaration(args).declaration!, moved).map((set) => ({ name: args.name, set })),
    );
    expect(published).toEqual(JSON.parse(JSON.stringify(sets).replaceAll(`"${ZONE.id}"`, `"${moved.id}"`)));
    for (const { set } of published) seen.add(`${set.routing && policyOf(set.routing)} ${"alias" in set}`);
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
  // Each policy or none, as an alias and not, less the multivalue alias that Route 53 lacks.
  expect(seen.size).toBe((POLICIES.length + 1) * 2 - 1);
});
