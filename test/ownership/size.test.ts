import { createHash } from "node:crypto";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseDeclaration } from "../../provider/dns/parse-declaration";
import { fitsOneBatch, sizeOf } from "../../provider/dns/record-set";
import { resourceHash } from "../../provider/lifecycle/inputs";
import { inStack, wantOf } from "../../provider/ownership/claim";
import { compressMarker, encodeMarker, markerName, sealMarker } from "../../provider/ownership/marker";
import { planPut } from "../../provider/ownership/plan-put";
import { planRelease } from "../../provider/ownership/plan-release";
import { publishedBy } from "../../provider/ownership/published";
import { toWire } from "../../provider/route53/wire";
import { harness } from "../lifecycle/harness";

const zone = { id: "Z1", name: "example.com", private: false };
const name = "www.example.com";
const REGIONS = ["us-east-1", "eu-west-1", "ap-southeast-2", "us-west-2", "eu-central-1"];

const noise = (seed, length, encoding = "hex") =>
  createHash("shake256", { outputLength: length }).update(String(seed)).digest(encoding).slice(0, length);

/** A cluster's record, with as long an owner and as random a load balancer as real ones have. */
function cluster(index, { weight = index, ...more } = {}) {
  const region = REGIONS[index % REGIONS.length];
  const setIdentifier = `prod-${region}-${noise(`id ${index}`, 6)}`;
  return {
    owner: `acme-corporation/platform-ingress/${setIdentifier}`,
    targets: [`${noise(`lb ${index}`, 32)}-${noise(`arn ${index}`, 16)}.elb.${region}.amazonaws.com`],
    routing: { setIdentifier, weight },
    ...more,
  };
}

function claimOf({ owner, ...args }, id) {
  const want = wantOf(parseDeclaration({ name, ...args }).declaration, zone);
  return {
    owner,
    resource: inStack(resourceHash(`urn ${id}`), noise(owner, 8)),
    token: noise(`token ${id}`, 16),
    ...want,
  };
}

/** A zone in which these records stand, with the outputs that it takes to delete each. */
function filledWith(records, encode) {
  const filled = harness();
  const claims = records.map(claimOf);
  filled.zone.apply(
    [
      ...[...publishedBy(claims).values()].map(({ set }) => ({ name, set })),
      { name: markerName(name, zone.name), set: encode({ revision: "r", claims }) },
    ].map((change) => toWire({ action: "CREATE", ...change })),
  );
  const state = (token) => ({ version: 1, token, zone, connection: {}, written: [] });
  const outputs = claims.map(({ token }, id) => ({
    id: token,
    name,
    ...records[id],
    __context: { urn: `urn ${id}` },
    __state: state(token),
  }));
  const format = () =>
    filled.zone.recordSets().find(({ Name }) => Name.startsWith("_pulumi-owner")).ResourceRecords[0].Value[14];
  return { ...filled, outputs, format };
}

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

describe.each([
  ["aliases", {}, 2, compressMarker],
  ["aliases in a sealed marker", {}, 2, sealMarker],
  ["CNAMEs", { preferCname: true }, 1, compressMarker],
])("one weighted name with 100 %s", (_, kind, setsEach, encode) => {
  test("lets a cluster join, be renamed, change its weight and leave", async () => {
    const full = filledWith(
      times(99, (index) => cluster(index, kind)),
      encode,
    );
    const old = await full.create("old", cluster(99, kind));
    const renamed = await full.create("new", cluster(99, kind));
    await full.delete(old);
    expect(full.lines()).toHaveLength(100 * setsEach);
    const drained = await full.update(renamed, cluster(99, { ...kind, weight: 255 }));
    expect(full.lines().filter((line) => line.includes("weight=255"))).toHaveLength(setsEach);
    expect(await full.refresh(drained)).toBe("same");
    await full.delete(drained);
    await full.delete(full.outputs[0]);
    expect(full.lines()).toHaveLength(98 * setsEach);
  });

  test("lets all of them be renamed in one run, which creates before it deletes", async () => {
    const full = filledWith(
      times(199, (index) => cluster(index % 100, kind)),
      encode,
    );
    await full.create("last", cluster(99, kind));
    await full.delete(full.outputs[0]);
    expect(full.lines()).toHaveLength(100 * setsEach);
  });
});

test("a marker is compressed only while format 1 has no room", async () => {
  const growing = filledWith(times(21, cluster), encodeMarker);
  const [joined, formats] = [[], []];
  for (let index = 21; index < 26; index++) {
    joined.push(await growing.create("web", cluster(index)));
    formats.push(growing.format());
  }
  for (const outputs of joined) {
    await growing.delete(outputs);
    formats.push(growing.format());
  }
  expect(formats.join("")).toBe("1122222111");
});

test("the last CNAME with the lowest TTL can leave a format 1 marker that is too long to swap with the group", async () => {
  const records = times(40, (index) => cluster(index, { preferCname: true, ttl: index === 0 ? 60 : 300 }));
  const full = filledWith(records, encodeMarker);
  await full.delete(full.outputs[0]);
  expect(full.lines()).toHaveLength(39);
  expect(full.lines().join()).not.toContain("ttl=60");
});

test("whatever is accepted can be released, in any order", () => {
  const record = fc.record({
    text: fc.nat(5),
    length: fc.constantFrom(100, 1500, 3500),
    ttl: fc.constantFrom(60, 300),
    owner: fc.constantFrom("blue", "green"),
    set: fc.nat(5),
    order: fc.nat(),
  });
  let refusals = 0;
  const property = fc.property(fc.array(record, { minLength: 8, maxLength: 12 }), fc.boolean(), (records, shared) => {
    let view = { zone, name, sets: [], markerSets: [] };
    const commit = ({ changes }) => {
      expect(fitsOneBatch(sizeOf(changes.map(({ set }) => set)))).toBe(true);
      const after = (at, sets) => [
        ...sets.filter((set) => !changes.some((change) => change.set === set)),
        ...changes.filter((change) => change.action === "CREATE" && change.name === at).map(({ set }) => set),
      ];
      view = { ...view, sets: after(name, view.sets), markerSets: after(markerName(name, zone.name), view.markerSets) };
    };
    const accepted = records.flatMap(({ text, length, ttl, owner, set, order }, index) => {
      const sharing = shared ? { shared } : { routing: { setIdentifier: `${owner}${set}`, weight: 1 } };
      const args = { owner, type: "TXT", values: [noise(text, length, "base64")], ttl, ...sharing };
      const { owner: _, resource, token, ...want } = claimOf(args, index);
      const plan = planPut(view, { owner, resource, token, want }, "r");
      if (plan.kind === "accepted") commit(plan);
      else refusals++;
      return plan.kind === "accepted" ? [{ token, order }] : [];
    });
    for (const { token } of accepted.sort((a, b) => a.order - b.order)) commit(planRelease(view, [token], "r"));
    expect([...view.sets, ...view.markerSets]).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 12 });
  expect(refusals).toBeGreaterThan(0);
});
