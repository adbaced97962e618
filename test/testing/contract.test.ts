// What the emulator claims about Route 53, through the unmodified SDK. With ROUTE53_CONTRACT_ZONE_ID set, the same
// tests run against that real zone, under a name of their own, and a failure shows where the emulator is wrong.
import { Resolver, resolve4 } from "node:dns/promises";
import { waitUntilResourceRecordSetsChanged } from "@aws-sdk/client-route-53";
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { alias, create, remove, set, times, upsert } from "./changes";
import { onAws, openContractZone } from "./contract-zone";

const MINUTE = 60_000;
let zone;
let name;

beforeAll(async () => {
  zone = await openContractZone();
});
afterAll(() => zone?.close(), 5 * MINUTE);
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

async function inSync({ ChangeInfo }) {
  const waiter = { client: zone.client, minDelay: 2, maxDelay: 5, maxWaitTime: 240 };
  return waitUntilResourceRecordSetsChanged(waiter, { Id: ChangeInfo.Id });
}

describe("documented or observed on AWS", { timeout: 5 * MINUTE }, () => {
  test("a write is listed while PENDING, and becomes INSYNC", async () => {
    const result = await zone.change([create(a())]);
    expect(result.ChangeInfo).toMatchObject({ Id: expect.stringMatching(/^\/change\//), Status: "PENDING" });
    expect(await zone.under(name)).toEqual([a()]);
    expect((await inSync(result)).state).toBe("SUCCESS");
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

describe("not documented: the emulator's guess", { timeout: 5 * MINUTE }, () => {
  test("a swap of identical halves succeeds only while they are current", async () => {
    const swap = [remove(a()), create(a())];
    expect(await refusal(swap)).toContain("but it was not found");
    await zone.change([create(a())]);
    await zone.change(swap);
    expect(await zone.under(name)).toEqual([a()]);
    await zone.change([upsert(a("192.0.2.2"))]);
    expect(await refusal(swap)).toContain(mismatch);
  });

  test.each([
    ["the weight", { Weight: 2 }],
    ["the health check", { HealthCheckId: "00000000-0000-4000-8000-000000000001" }],
  ])("DELETE compares %s", async (_, difference) => {
    const weighted = a("192.0.2.1", { SetIdentifier: "blue", Weight: 1 });
    await zone.change([create(weighted)]);
    expect(await refusal([remove({ ...weighted, ...difference })])).toContain(mismatch);
  });

  test.each([
    ["the order of values", "A", ["192.0.2.1", "192.0.2.2"], ["192.0.2.2", "192.0.2.1"]],
    ["the form of an IPv6 address", "AAAA", "2001:db8::1", "2001:DB8:0:0::1"],
    ["a final dot", "CNAME", "example.net.", "example.net"],
    ["the case of a name", "MX", "10 mail.example.net.", "10 MAIL.example.net."],
    ["how text is escaped", "TXT", '"a b"', '"a\\040b"'],
  ])("DELETE ignores %s", async (_, type, written, deleted) => {
    await zone.change([create(set(name, type, written))]);
    await zone.change([remove(set(name, type, deleted))]);
    expect(await zone.under(name)).toEqual([]);
  });

  test("a wildcard is listed after digits", async () => {
    const sets = ["0", "\\052", "_a", "a-b", "a", "x.a", "a0"].map(below);
    await zone.change(sets.toReversed().map(create));
    expect(await zone.under(name)).toEqual(sets);
  });

  test("a page holds 100 sets by default and 300 at most", async () => {
    await zone.change(times(301, (n) => create(below(n))));
    expect((await zone.page({ StartRecordName: name })).ResourceRecordSets).toHaveLength(100);
    expect((await zone.page({ StartRecordName: name, MaxItems: 1000 })).ResourceRecordSets).toHaveLength(300);
  });

  test("the error lists every bad change", async () => {
    const message = await refusal(times(150, (n) => remove(below(n))));
    expect(message.match(/but it was not found/g)).toHaveLength(150);
  });

  test("changes come in a burst of 1,500, then at 100 a second", async () => {
    if (!onAws) {
      vi.useFakeTimers({ toFake: ["Date"] });
      zone.emulator.configure({ rateLimits: true });
      onTestFinished(() => {
        vi.useRealTimers();
        zone.emulator.configure({ rateLimits: false });
      });
    }
    // An UPSERT costs 2, so this batch costs 700: the third in a row fits only if 6 s have passed.
    const batch = times(350, (n) => upsert(below(n)));
    async function send() {
      for (;;) {
        const outcome = await zone.change(batch, zone.impatient).then(
          () => "accepted",
          (error) => error.name,
        );
        if (outcome !== "PriorRequestNotComplete") return outcome;
        await zone.pass(200);
      }
    }
    await zone.pass(15_000);
    expect([await send(), await send(), await send()]).toEqual(["accepted", "accepted", "Throttling"]);
    await zone.pass(6_000);
    expect([await send(), await send()]).toEqual(["accepted", "Throttling"]);
  });
});

describe.runIf(onAws)("only a real zone can tell", { timeout: 10 * MINUTE }, () => {
  async function lookUp(host) {
    const resolver = new Resolver();
    resolver.setServers(await resolve4(zone.details.DelegationSet.NameServers[0]));
    return resolver.resolve4(host).catch((error) => {
      if (error.code === "ENODATA" || error.code === "ENOTFOUND") return [];
      throw error;
    });
  }

  const hasGuardrail = (wanted) =>
    zone.details.HostedZone.Features?.ChangeGuardrails?.some((it) => it.Name === wanted && it.Status === "ENABLED");

  test("a lone marker hides its name from a wildcard", async ({ skip }) => {
    skip(zone.details.HostedZone.Config.PrivateZone, "needs a public zone");
    await inSync(await zone.change([create(below("*")), create(set(`_marker.hidden.${name}`, "TXT", '"x"'))]));
    expect(await lookUp(`other.${name}`)).toEqual(["192.0.2.1"]);
    expect(await lookUp(`hidden.${name}`)).toEqual([]);
  });

  test("the alias guardrail refuses deleting a target, but not swapping it", async ({ skip }) => {
    skip(!hasGuardrail("ALIAS_TARGET_CHECK"), "needs a zone with ALIAS_TARGET_CHECK");
    await zone.change([create(a()), create(alias(`x.${name}`, name, zone.id))]);
    await refusal([remove(a())]);
    await zone.change([remove(a()), create(a("192.0.2.2"))]);
    expect(await zone.under(name)).toContainEqual(a("192.0.2.2"));
  });

  test("the active-record guardrail allows swapping a queried record", async ({ skip }) => {
    const usable = hasGuardrail("ACTIVE_RECORD_CHECK") && !zone.details.HostedZone.Config.PrivateZone;
    skip(!usable, "needs a public zone with ACTIVE_RECORD_CHECK");
    await inSync(await zone.change([create(a())]));
    expect(await lookUp(name)).toEqual(["192.0.2.1"]);
    await zone.pass(2 * MINUTE);
    await zone.change([remove(a()), create(a("192.0.2.2"))]);
    // Proves that the guardrail knew of the query. It will refuse the clean-up too, which then names what is left.
    await refusal([remove(a("192.0.2.2"))]);
  });
});
