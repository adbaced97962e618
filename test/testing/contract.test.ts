// What AWS documents or was seen to do, through the unmodified SDK. `npm run real-account` runs these tests in a real
// zone, where a failure shows that the emulator is wrong. What nobody knows is in that command's questions.
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { startEmulator } from "../../provider/testing";
import { ambientAccount, Sandbox } from "../../scripts/real-account/sandbox";
import { alias, configFor, create, remove, set, times, upsert } from "./changes";

const MINUTE = 60_000;
let emulator;
let zone;
let name;

beforeAll(async () => {
  // The command that sets this also cleans up.
  const trial = process.env.KUBE_ROUTE53_TRIAL;
  emulator = trial ? undefined : await startEmulator({ zones: [{ name: "example.com", id: "ZCONTRACT" }] });
  zone = await Sandbox.open(
    trial
      ? { account: await ambientAccount(), ...JSON.parse(trial) }
      : { account: configFor(emulator), zoneId: "ZCONTRACT" },
  );
}, MINUTE);
afterAll(() => emulator?.close());
beforeEach(() => {
  name = zone.newName();
});

const a = (values = "192.0.2.1", extra = {}) => set(name, "A", values, extra);
const below = (label) => set(`${label}.${name}`, "A", "192.0.2.1");
const mismatch = "but the values provided do not match the current values";

async function refusal(changes) {
  const error = await zone.change(changes).then(
    () => expect.unreachable("The batch was accepted"),
    (thrown) => thrown,
  );
  expect(error).toMatchObject({ name: "InvalidChangeBatch", messages: [], $metadata: { httpStatusCode: 400 } });
  return error.message;
}

describe("documented or observed on AWS", { timeout: 5 * MINUTE }, () => {
  test("a write is listed while PENDING, and becomes INSYNC", async () => {
    const result = await zone.change([create(a())]);
    expect(result).toMatchObject({ Id: expect.stringMatching(/^\/change\//), Status: "PENDING" });
    expect(await zone.under(name)).toEqual([a()]);
    await expect(zone.inSync(result)).resolves.toBeUndefined();
  });

  test("a stale swap fails whole, with both messages in one string", async () => {
    await zone.change([create(a())]);
    const subject = `resource record set [name='${name}', type='A']`;
    expect(await refusal([create(below("x")), remove(a("192.0.2.2")), create(a("192.0.2.3"))])).toBe(
      `[Tried to delete ${subject} ${mismatch}, Tried to create ${subject} but it already exists]`,
    );
    expect(await zone.under(name)).toEqual([a()]);
  });

  test("of racing swaps, one wins", async () => {
    await zone.change([create(a())]);
    const rivals = times(5, (n) => a(`198.51.100.${n}`));
    const results = await Promise.allSettled(rivals.map((rival) => zone.change([remove(a()), create(rival)])));
    expect(await zone.under(name)).toEqual(rivals.filter((_, n) => results[n].status === "fulfilled"));
  });

  test("a change of type needs its delete first", async () => {
    const cname = set(name, "CNAME", "example.net.");
    await zone.change([create(a())]);
    expect(await refusal([create(cname), remove(a())])).toContain("conflicts with other records");
    await zone.change([remove(a()), create(cname)]);
    expect(await zone.under(name)).toEqual([cname]);
  });

  test("an alias needs its target first, and can be deleted as listed", async () => {
    const pointer = alias(`x.${name}`, name, zone.id);
    expect(await refusal([create(pointer), create(a())])).toContain("that target was not found");
    await zone.change([create(a()), create(pointer)]);
    const listed = await zone.under(pointer.Name);
    expect(listed).toEqual([pointer]);
    await zone.change(listed.map(remove));
    expect(await zone.under(name)).toEqual([a()]);
  });

  test("an alias with an empty list of values is invalid input", async () => {
    await expect(zone.change([create(alias(name, name, zone.id, { ResourceRecords: [] }))])).rejects.toMatchObject({
      name: "InvalidInput",
      message: expect.stringContaining("The content of element 'ResourceRecords' is not complete."),
    });
  });

  test("names come back escaped, and text as written", async () => {
    const text = `" <a> &amp; 'b' \\"c\\" \\\\ \\351 " "007"`;
    await zone.change([create(set(`*.UP.${name}`.slice(0, -1), "TXT", text, { TTL: 0 }))]);
    expect(await zone.under(name)).toEqual([set(`\\052.up.${name}`, "TXT", text, { TTL: 0 })]);
  });

  test.each([
    { Weight: 0 },
    { Region: "eu-west-1" },
    { Failover: "SECONDARY" },
    { GeoLocation: { CountryCode: "US", SubdivisionCode: "WA" } },
    { GeoProximityLocation: { Coordinates: { Latitude: "49.22", Longitude: "-74.01" }, Bias: -5 } },
    { MultiValueAnswer: true },
  ])("routing round-trips: %j", async (routing) => {
    const routed = a("192.0.2.1", { SetIdentifier: "007", ...routing });
    await zone.change([create(routed)]);
    expect(await zone.under(name)).toEqual([routed]);
  });

  test("pages continue inside a routed group", async () => {
    const group = ["a", "b", "c"].map((SetIdentifier) => a("192.0.2.1", { SetIdentifier, Weight: 1 }));
    await zone.change(group.toReversed().map(create));
    expect(await zone.under(name, 1)).toEqual(group);
  });

  test("an UPSERT counts twice towards the size limit", async () => {
    expect(await refusal(times(501, (n) => upsert(below(n))))).toBe("[Number of records limit of 1000 exceeded.]");
  });
});
