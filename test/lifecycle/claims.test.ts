// How claims combine at a name.
import { createHash } from "node:crypto";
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

  test.each([
    ["blocked by its own stack's former owner", at(1), { ...at(1), owner: "team", onConflict: "warn" }],
    ["pending under a new owner", at(1), { targets: [], owner: "team" }],
    ["pending under a new set identifier", { ...at(1), ...weighted("x", 1) }, { targets: [], ...weighted("y", 1) }],
  ])("a renamed record that is %s inherits, in that run or a later one", async (_, before, after) => {
    for (const interrupted of [false, true]) {
      const zone = harness();
      const old = await zone.create("old", before);
      const lines = zone.lines();
      let renamed = interrupted && (await zone.create("new", after));
      await zone.together(async (run) => {
        if (!renamed) renamed = await run.create("new", after);
        else if ((await run.keep(renamed, after)).changes) renamed = await run.update(renamed, after);
        await run.delete(old);
      });
      expect(zone.lines()).toEqual(lines);
      await zone.delete(await zone.update(renamed, { ...after, ...at(2) }));
      expect([zone.lines(), zone.markers()]).toEqual([[], []]);
    }
  });

  test("a pending record does not inherit a weighted set that the name can do without", async () => {
    const zone = harness();
    const old = await zone.create("old", { ...at(1), ...weighted("x", 1) });
    await zone.create("other", { ...at(2), ...weighted("z", 1) });
    await zone.together(async (run) => {
      await run.create("new", { targets: [], ...weighted("y", 1) });
      await run.delete(old);
    });
    expect(zone.lines()).toEqual(www("A 192.0.2.2 [id=z weight=1]"));
  });

  test("one pending record inherits from an A and an AAAA resource", async () => {
    const zone = harness();
    const olds = [await zone.create("v4", at(1)), await zone.create("v6", { targets: ["2001:db8::1"] })];
    await zone.create("both", { targets: [] });
    for (const old of olds) await zone.delete(old);
    expect(zone.lines()).toEqual(www("A 192.0.2.1", "AAAA 2001:db8::1"));
  });

  test("a pending record marks what it retains again", async () => {
    const zone = harness();
    const pending = await zone.update(await zone.create("a", at(1)), { targets: [] });
    zone.edit("delete _pulumi-owner.www.example.com TXT");
    expect(await zone.refresh(pending)).toBe("drift");
    await zone.update(pending, at(2));
    expect(zone.lines()).toEqual(www("A 192.0.2.2"));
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
    await expect(zone.update(record, TEXT)).rejects.toThrow("which none of its owners wrote");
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

  test("lose nothing to a withdrawn contributor that only holds its place", async () => {
    const zone = harness();
    const first = await zone.create("a", shared("blue", { ...at(1), ...weighted("x", 10) }));
    zone.edit(...www("A 192.0.2.1, 198.51.100.7 [id=x weight=10]"));
    const empty = shared("blue", { targets: [], whenEmpty: "withdraw" });
    const withdrawn = await zone.update(first, empty);
    await zone.create("b", shared("blue", { ...at(2), ...weighted("x", 0) }));
    await zone.update(withdrawn, empty);
    expect(zone.lines()).toEqual(www("A 192.0.2.2, 198.51.100.7 [id=x weight=0]"));
  });

  test("leave a value that was somebody's, even if a contributor declares it too", async () => {
    const zone = harness(www('TXT "theirs"'));
    await zone.create("a", shared("blue", { ...TEXT, adopt: true }));
    const args = shared("green", { type: "TXT", values: ["theirs"] });
    const green = await zone.update(await zone.create("a", args), args);
    expect([green.__state.notice, await zone.refresh(green)]).toEqual([
      expect.stringContaining("leaves that value"),
      "same",
    ]);
    await zone.delete(green);
    expect(zone.lines()).toEqual(www('TXT "hello", "theirs"'));
  });

  test("are marked again by each contributor after the marker is lost", async () => {
    const zone = harness();
    const [blue, green] = [
      await zone.create("a", shared("blue", at(1))),
      await zone.create("a", shared("green", at(2))),
    ];
    zone.edit("delete _pulumi-owner.www.example.com TXT");
    await zone.update(blue, shared("blue", at(1)));
    expect(await zone.refresh(green)).toBe("drift");
    await zone.update(green, shared("green", { targets: [], whenEmpty: "withdraw" }));
    expect(zone.lines()).toEqual(www("A 192.0.2.1"));
  });

  test("are not lost to a stack that had the same owner", async () => {
    const zone = harness();
    const blue = await zone.create("a", shared("blue", { ...at(1), owner: "team" }));
    await zone.create("a", shared("green", { ...at(2), owner: "team" }));
    await expect(zone.update(blue, at(1))).rejects.toThrow('its owner is "team"');
  });

  test.each([
    ["pending", {}],
    ["withdrawn", { whenEmpty: { cname: "fallback.example.net" } }],
  ])("give a %s adopter only the share of its own contributor", async (status, args) => {
    const zone = harness();
    const olds = [
      await zone.create("a", shared("old", { ...at(1), contributor: "a" })),
      await zone.create("b", shared("old", { ...at(2), contributor: "b" })),
    ];
    const empty = shared("new", { targets: [], adopt: { from: "old" }, ...args });
    await zone.create("anonymous", empty);
    expect(zone.lines()).toEqual(www("A 192.0.2.1, 192.0.2.2"));
    await zone.create("a", { ...empty, contributor: "a" });
    await zone.delete(olds[0]);
    expect([zone.lines(), await zone.refresh(olds[1])]).toEqual([
      www(status === "pending" ? "A 192.0.2.1, 192.0.2.2" : "A 192.0.2.2"),
      "same",
    ]);
  });

  test("never lose unmarked values to a fallback, even with adopt", async () => {
    const zone = harness(www("A 198.51.100.7"));
    await zone.create("a", shared("blue", { targets: [], whenEmpty: { cname: "a.example.net" }, adopt: true }));
    expect(zone.calls.batches).toEqual([]);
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
    expect(await zone.refresh(record)).toBe("same");
    zone.edit("delete www.example.com TXT");
    expect(await zone.refresh(record)).toBe("drift");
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
  /** Text that a marker cannot compress. */
  const noise = (seed, length) => createHash("shake256", { outputLength: length }).update(seed).digest("base64");
  const text = (stack, ...lengths) => ({
    stack,
    type: "TXT",
    shared: true,
    values: lengths.map((length, i) => noise(`${stack}${i}`, length).slice(0, length)),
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

test("two different fallbacks give one stable CNAME, and a warning", async () => {
  const zone = harness();
  const args = (stack) => ({ stack, shared: true, targets: [], whenEmpty: { cname: `${stack}.example.net` } });
  const [blue, green] = [await zone.create("r", args("blue")), await zone.create("r", args("green"))];
  expect(green.__state.notice).toContain("fall back to blue.example.net and green.example.net");
  expect([await zone.refresh(blue), await zone.refresh(green)]).toEqual(["same", "same"]);
  await zone.update(blue, args("blue"));
  expect(zone.lines()).toEqual(www("CNAME green.example.net"));
});

test("a weighted alias beside another owner's weighted CNAME is told to match its kind", async () => {
  const zone = harness();
  await zone.create("r", { stack: "green", targets: ["edge.example.net"], ...weighted("green", 1) });
  await expect(zone.create("r", { targets: [LB], ...weighted("blue", 1) })).rejects.toThrow("all be CNAMEs, or none");
});
