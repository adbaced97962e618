// `{ source, hostnames }`: the records exist at once, and the source decides later what they publish.
import { expect, test } from "vitest";
import { describeSets } from "../../provider/dns/record-set";
import { UNKNOWN } from "../../provider/dns/unknown";
import { derive } from "../../provider/kubernetes/derive";
import { messagesOf } from "../../provider/kubernetes/warning";
import { PUBLIC, withSecrets } from "./derive";
import { endpoints, gateway, ingress, lb, route, service } from "./manifests";

const HOST = "www.example.com";
const EAST = { routing: { setIdentifier: "east", weight: 1 } };
const web = (annotations = {}, status?) => service("web", annotations, status);

function stating(manifest, { objects = [], secretNames = false, ...options } = {}) {
  const object = Promise.resolve(manifest && withSecrets(manifest));
  const statements = [{ label: "sources[0]", secretNames, secretValues: secretNames, hostnames: [HOST], object }];
  return derive(objects, { zones: [PUBLIC], statements, ...options });
}

// prettier-ignore
test.each([
  ["its address and TTL", web({ ttl: "60" }), {}, "A 192.0.2.10 (TTL 60)", []],
  ["a private address, since the name is stated", ingress("i", [], lb("10.0.0.1")), { allowPrivateTargets: false }, "A 10.0.0.1 (TTL 300)", [["internal", true]]],
  ["a Gateway's address", gateway(), {}, "A 192.0.2.30 (TTL 300)", []],
  ["nothing, if its kind has no address", route([HOST]), {}, "nothing", [["pending", false]]],
  ["its weight, under the component's identifier", web({ "aws-weight": "5" }), EAST, 'A 192.0.2.10 (TTL 300, set "east", weight 5)', []],
  ["no identifier of its own", web({ "set-identifier": "west", "aws-weight": "5" }), EAST, 'A 192.0.2.10 (TTL 300, set "east", weight 5)', [["ignored", false]]],
  ["no routing, where the component has none", web({ "set-identifier": "west", "aws-weight": "5" }), {}, "A 192.0.2.10 (TTL 300)", [["ignored", false]]],
  ["no weight without an identifier", web({ "aws-weight": "5" }), {}, "A 192.0.2.10 (TTL 300)", [["ignored", true]]],
  ["no warning about an identifier that is unknown", web({ "set-identifier": UNKNOWN }), {}, "A 192.0.2.10 (TTL 300)", []],
  ["its address, against a rule", web(), { objects: [ingress("i", [HOST])] }, "A 192.0.2.10 (TTL 300)", [["rival", false]]],
])("a source gives a stated name %s", async (_, manifest, options, sets, warnings) => {
  const { records } = stating(manifest, options);
  expect(records).toMatchObject([{ hostname: HOST, setIdentifier: options.routing?.setIdentifier }]);
  const outcome = await records[0].outcome;
  expect(describeSets(outcome.draft.sets)).toBe(sets);
  expect(outcome.warnings.map(({ kind, note = false }) => [kind, note])).toEqual(warnings);
});

test.each([
  [{ "set-identifier": "west" }, /comes only from `routing`/],
  [{ "aws-weight": "5" }, /no effect without a set identifier/],
])("the warning about %j names the fix", async (annotations, message) => {
  const { warnings } = await stating(web(annotations)).records[0].outcome;
  expect(messagesOf(warnings)).toEqual([expect.stringMatching(message)]);
});

test("while the source is unknown, the record has the component's options and unknown targets", async () => {
  const { records, warnings } = stating(undefined, { ...EAST, ttl: 60, objects: [ingress("i", [HOST])] });
  const outcome = await records[0].outcome;
  expect(outcome.draft.args).toMatchObject({ targets: UNKNOWN, ttl: 60, ...EAST });
  expect([warnings, outcome.warnings]).toEqual([[], []]);
});

test("a secret stated name stays out of its source's warnings", async () => {
  const [record] = stating(web({ ttl: "hunter2" }), { secretNames: true }).records;
  const { warnings, secret } = await record.outcome;
  expect([record.secretName, secret]).toEqual([true, true]);
  expect(messagesOf(warnings)).toEqual([expect.stringMatching(/^\[secret\] of Service default\/web: .*"1m30s"\.$/)]);
});

test("a stated alias is made after its target, and the name's other records wait for the source too", async () => {
  const text = endpoints("e", { dnsName: HOST, recordType: "TXT", targets: ["x"] });
  const objects = [service("lb", { hostname: "lb.example.com" }), text];
  const { records } = stating(web({ target: "lb.example.com", alias: "true" }), { objects });
  const [target, txt, stated] = records;
  expect(await stated.after).toEqual([target]);
  expect(describeSets((await txt.outcome).draft.sets)).toBe('TXT "x" (TTL 300)');
});
