// How claims combine at a name.
import { describe, expect, test } from "vitest";
import { harness } from "./harness";

const LB = "lb-1.us-east-1.elb.amazonaws.com";
const www = (...lines) => lines.map((line) => `www.example.com ${line}`).sort();
const at = (...hosts) => ({ targets: hosts.map((host) => `192.0.2.${host}`) });
const weighted = (setIdentifier, weight) => ({ routing: { setIdentifier, weight } });
const TEXT = { type: "TXT", values: ["hello"] };

describe("one owner", () => {
  test("the last written wins, and the other returns when it is released", async () => {
    const zone = harness();
    await zone.create("old", at(1));
    const next = await zone.create("new", { targets: ["edge.example.net"] });
    expect(zone.lines()).toEqual(www("CNAME edge.example.net"));
    await zone.delete(next);
    expect(zone.lines()).toEqual(www("A 192.0.2.1"));
  });

  test("a CNAME does not displace a record of another kind, even with adopt", async () => {
    for (const zone of [harness(), harness(www('TXT "hello"'))]) {
      await zone.create("text", TEXT);
      await expect(zone.create("host", { targets: ["edge.example.net"], adopt: true })).rejects.toThrow(
        "Remove the TXT record first",
      );
    }
  });

  test("a pending record keeps its TTL and routing, and passes them on through renames", async () => {
    const zone = harness();
    const first = await zone.update(await zone.create("a", { ...at(1), ttl: 60 }), {
      targets: [],
      ...weighted("x", 1),
    });
    const second = await zone.create("b", { targets: [], ...weighted("x", 1) });
    await zone.delete(first);
    expect([zone.lines(), await zone.refresh(second)]).toEqual([www("A 192.0.2.1 [ttl=60]"), "same"]);
    await zone.delete(second);
    expect([zone.lines(), zone.markers()]).toEqual([[], []]);
  });

  test("a held record ignores its arguments", async () => {
    const zone = harness();
    const record = await zone.update(await zone.create("a", TEXT), {
      ttl: "soon",
      hidden: { __hold: { type: "TXT" } },
    });
    expect([record.status, zone.lines()]).toEqual(["pending", www('TXT "hello"')]);
  });

  test("a rename that is blocked keeps the old record", async () => {
    const zone = harness(www('TXT "theirs"'));
    const old = await zone.create("old", at(1));
    expect((await zone.create("new", { targets: ["edge.example.net"], onConflict: "warn" })).status).toBe("blocked");
    await zone.delete(old);
    expect(zone.lines()).toEqual(www("A 192.0.2.1", 'TXT "theirs"'));
  });

  test("identical twins can change their owner one after the other", async () => {
    const zone = harness();
    const twins = [await zone.create("a", at(1)), await zone.create("b", at(1))];
    for (const twin of twins) await zone.update(twin, { ...at(1), owner: "team" });
    await expect(zone.create("c", at(1))).rejects.toThrow('its owner is "team"');
  });

  test("a write leaves the drift of another claim, and a neighbour that is not ours", async () => {
    const zone = harness();
    await zone.create("text", TEXT);
    const host = await zone.create("host", at(1));
    zone.edit(...www('TXT "edited"', "AAAA 2001:db8::7"));
    await zone.delete(await zone.update(host, at(2)));
    expect(zone.lines()).toEqual(www('TXT "edited"', "AAAA 2001:db8::7"));
  });

  test("the NS set of the apex stays when its resource goes", async () => {
    const zone = harness();
    await zone.delete(
      await zone.create("ns", { name: "example.com", type: "NS", values: ["ns.example.net"], adopt: true }),
    );
    expect([zone.zone.recordSets()[0].ResourceRecords, zone.markers()]).toEqual([[{ Value: "ns.example.net" }], []]);
  });
});

describe("shared sets", () => {
  const shared = (stack, args) => ({ stack, shared: true, ...args });

  test("hold the union at the lowest TTL, and each contributor withdraws only its own", async () => {
    const zone = harness();
    const blue = await zone.create("a", shared("blue", { ...at(1, 3), ttl: 60 }));
    const green = await zone.create("a", shared("green", at(2, 3)));
    expect(zone.lines()).toEqual(www("A 192.0.2.1, 192.0.2.2, 192.0.2.3 [ttl=60]"));
    expect([await zone.refresh(blue), await zone.refresh(green)]).toEqual(["same", "same"]);
    await zone.update(blue, shared("blue", { targets: [], whenEmpty: "withdraw" }));
    expect(zone.lines()).toEqual(www("A 192.0.2.2, 192.0.2.3"));
  });

  test.each([
    ["only one says shared", at(1), shared("green", at(2)), "both must set `shared: true`"],
    ["the newcomer does not", shared("blue", at(1)), { stack: "green", ...at(2) }, "To contribute to it"],
    [
      "CNAMEs differ",
      shared("blue", { targets: ["a.example.net"] }),
      shared("green", { targets: ["b.example.net"] }),
      "`routing.weight`",
    ],
    ["an alias meets addresses", shared("blue", { targets: [LB] }), shared("green", at(2)), "`routing.weight`"],
  ])("are refused where %s", async (_, first, second, reason) => {
    const zone = harness();
    await zone.create("a", first);
    await expect(zone.create("a", second)).rejects.toThrow(reason);
  });

  test("keep what an unmarked set held, in its own spelling, and that is never drift", async () => {
    const zone = harness(www('TXT "two" "strings"'));
    await expect(zone.create("a", shared("blue", TEXT))).rejects.toThrow("keeping its values, set `adopt: true`");
    const record = await zone.create("a", shared("blue", { ...TEXT, adopt: true }));
    expect([zone.lines(), await zone.refresh(record)]).toEqual([www('TXT "hello", "two" "strings"'), "same"]);
    await expect(zone.update(record, TEXT)).rejects.toThrow("which no claim lists");
    await zone.delete(record);
    expect([zone.lines(), zone.markers()]).toEqual([www('TXT "two" "strings"'), []]);
  });

  test("can be left and joined again beside a value that someone added", async () => {
    const zone = harness();
    const whenEmpty = { cname: "fallback.example.net" };
    const record = await zone.create("a", shared("blue", { ...at(1), whenEmpty }));
    zone.edit(...www("A 192.0.2.1, 198.51.100.7"));
    const withdrawn = await zone.update(record, shared("blue", { targets: [], whenEmpty }));
    expect([zone.lines(), await zone.refresh(withdrawn)]).toEqual([www("A 198.51.100.7"), "same"]);
    await zone.update(withdrawn, shared("blue", { ...at(1), whenEmpty }));
    expect(zone.lines()).toEqual(www("A 192.0.2.1, 198.51.100.7"));
  });

  test("fall back to the CNAME only while nobody contributes", async () => {
    const zone = harness();
    await zone.create("a", shared("blue", { targets: [], whenEmpty: { cname: "fallback.example.net" } }));
    const green = await zone.create("a", shared("green", at(2)));
    expect(zone.lines()).toEqual(www("A 192.0.2.2"));
    await zone.delete(green);
    expect(zone.lines()).toEqual(www("CNAME fallback.example.net"));
  });

  test("withdraw even where a foreign record leaves no room for the fallback, and say so", async () => {
    const zone = harness(www('TXT "theirs"'));
    const record = await zone.update(await zone.create("a", at(1)), {
      targets: [],
      whenEmpty: { cname: "a.example.net" },
    });
    expect([zone.lines(), zone.markers()]).toEqual([www('TXT "theirs"'), []]);
    expect(record.__state.notice).toContain("has no CNAME to a.example.net");
  });
});

describe("routing", () => {
  test("simple to weighted is one batch, and each identifier has its own owner", async () => {
    const zone = harness();
    const blue = await zone.update(await zone.create("a", at(1)), { ...at(1), ...weighted("blue", 100) });
    expect(zone.calls.batches).toHaveLength(2);
    const green = await zone.create("a", { stack: "green", ...at(2), ttl: 60, ...weighted("green", 0) });
    expect(zone.lines()).toEqual(
      www("A 192.0.2.1 [ttl=60 id=blue weight=100]", "A 192.0.2.2 [ttl=60 id=green weight=0]"),
    );
    await expect(zone.update(blue, at(1))).rejects.toThrow('its owner is "green"');
    await zone.delete(blue);
    expect(zone.lines()).toEqual(www("A 192.0.2.2 [ttl=60 id=green weight=0]"));
    await zone.update(green, { stack: "green", ...at(2), ttl: 0 });
    expect(zone.lines()).toEqual(www("A 192.0.2.2 [ttl=0]"));
  });

  test("a foreign set in a weighted group decides the TTL, with a notice", async () => {
    const theirs = "A 198.51.100.7 [ttl=600 id=theirs weight=1]";
    const zone = harness(www(theirs));
    const record = await zone.create("a", { ...at(1), ...weighted("blue", 1) });
    expect([zone.lines(), await zone.refresh(record)]).toEqual([
      www(theirs, "A 192.0.2.1 [ttl=600 id=blue weight=1]"),
      "same",
    ]);
    expect(record.__state.notice).toContain("has TTL 600, not 300");
  });

  test("a new identifier for the same region takes the old one's place", async () => {
    const zone = harness();
    await zone.create("a", { ...at(1), routing: { setIdentifier: "old", region: "us-east-1" } });
    await zone.create("b", { ...at(1), routing: { setIdentifier: "new", region: "us-east-1" } });
    expect(zone.lines()).toEqual(www("A 192.0.2.1 [id=new region=us-east-1]"));
  });
});

describe("size", () => {
  const text = (stack, ...lengths) => ({
    stack,
    type: "TXT",
    shared: true,
    values: lengths.map((length, i) => `${stack}${i}`.padEnd(length, "x")),
  });

  test("7,000 characters can be changed, renamed and deleted, and more fail the check", async () => {
    const zone = harness();
    const old = await zone.update(await zone.create("a", text("blue", 3500, 3500)), text("blue", 3501, 3499));
    const renamed = await zone.create("b", text("blue", 3501, 3499));
    await zone.delete(old);
    await zone.delete(renamed);
    expect(zone.lines()).toEqual([]);
    await expect(zone.create("a", text("blue", 3000, 3000, 3000))).rejects.toThrow("7,000 characters");
  });

  test("nobody can join a set so that an earlier contributor could no longer leave", async () => {
    const zone = harness();
    const first = await zone.create("a", text("blue", 100));
    await zone.create("a", text("green", 3000, 3000));
    await expect(zone.create("a", text("red", 3000))).rejects.toThrow("7,000 characters");
    await zone.delete(first);
  });
});
