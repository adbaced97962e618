import { describe, expect, test } from "vitest";
import { hashedMarkerName } from "../../provider/ownership/marker";
import { claimsOf } from "../../provider/ownership/marker-claims";
import { harness } from "../lifecycle/harness";
import { accountOf } from "./accounts";

const name = "sub.example.com";
const [USUAL, HASHED] = [`_pulumi-owner.${name}`, hashedMarkerName(name, "example.com")];
const ns = (server) => ({ name, type: "NS", values: [`${server}.example.net`] });
const DS = { name, type: "DS", values: [`1 13 2 ${"AB".repeat(32)}`], stack: "green" };

function guard(zone, occlusionCheck = true) {
  zone.zone.configure({ occlusionCheck });
  zone.intercept.guardrails = () => (occlusionCheck ? ["NS_OCCLUSION_CHECK"] : []);
  return zone;
}

function deny(zone) {
  zone.intercept.guardrails = () => {
    throw Object.assign(new Error("not authorized"), { name: "AccessDenied" });
  };
}

describe.each([300, 2])("a delegation's marker, in pages of %i,", (pageSize) => {
  const guarded = (on) => guard(harness(["a.example.com A 192.0.2.1"], { pageSize }), on);

  test("stands outside the delegation under the guardrail, through its whole life", async () => {
    const zone = guarded();
    const record = await zone.update(await zone.create("ns", ns("one")), ns("two"));
    expect([zone.markers(), await zone.refresh(record), zone.calls.batches.length]).toEqual([[HASHED], "same", 2]);
    await expect(zone.create("ns", { ...ns("other"), stack: "green" })).rejects.toThrow('its owner is "blue"');
    const account = accountOf({ Z1: zone.zone });
    const { views, nameless } = await account.run(account.list());
    expect([claimsOf(views.find((view) => view.name === name)).length, nameless.size]).toEqual([1, 0]);
    await zone.delete(record);
    expect([zone.lines(), zone.markers()]).toEqual([["a.example.com A 192.0.2.1"], []]);
  });

  test("follows the guardrail on and off, at the next write", async () => {
    const zone = guarded(false);
    let record = await zone.create("ns", ns("one"));
    expect(zone.markers()).toEqual([USUAL]);
    expect(await guard(zone).refresh(record)).toBe("same");
    record = await zone.update(record, ns("two"));
    expect(zone.markers()).toEqual([HASHED]);
    expect(await guard(zone, false).refresh(record)).toBe("same");
    await zone.update(record, ns("three"));
    expect(zone.markers()).toEqual([USUAL]);
  });

  test("takes the name's other claims along as the delegation comes and goes", async () => {
    const zone = guarded();
    const signer = await zone.create("ds", DS);
    const record = await zone.create("ns", ns("one"));
    expect([zone.markers(), await zone.refresh(signer)]).toEqual([[HASHED], "same"]);
    await zone.delete(record);
    expect([zone.markers(), await zone.refresh(signer)]).toEqual([[USUAL], "same"]);
  });

  test("is replaced if it was left behind by a delete by hand", async () => {
    const zone = guarded();
    const record = await zone.create("ns", ns("one"));
    zone.edit(`delete ${name} NS`);
    expect(await zone.refresh(record)).toBe("gone");
    await zone.delete(await zone.create("ns", ns("one")));
    expect(zone.markers()).toEqual([]);
  });

  test("stays where it is if the guardrail may not be read, and a refusal says so", async () => {
    const zone = guarded();
    const record = await zone.create("ns", ns("one"));
    deny(zone);
    await zone.delete(await zone.update(record, ns("two")));
    await expect(zone.create("ns", ns("one"))).rejects.toThrow("allow route53:GetHostedZone");
    expect(zone.markers()).toEqual([]);
  });

  test("has one winner when two stacks race", async () => {
    const zone = guarded();
    const results = await zone.together(({ create }) =>
      Promise.allSettled([create("ns", ns("one")), zone.another().create("ns", { ...ns("two"), stack: "green" })]),
    );
    expect([results.map(({ status }) => status).sort(), zone.markers()]).toEqual([["fulfilled", "rejected"], [HASHED]]);
  });
});

test("a protected record is sent twice at most, and the rest of its batch lands", async () => {
  const zone = harness();
  zone.zone.configure({ protections: [{ name: "h3.example.com", type: "A", comment: "ask the mail team" }] });
  const hosts = Array.from({ length: 8 }, (_, index) => `h${index}.example.com`);
  const results = await zone.together(({ create }) =>
    Promise.allSettled(hosts.map((host) => create(host, { name: host, targets: ["192.0.2.1"] }))),
  );
  expect(results[3].reason.message).toMatch(/ask the mail team.*\nNothing was changed.*have the protection deleted/);
  expect([zone.lines().length, zone.calls.batches.length]).toEqual([7, 3]);
});
