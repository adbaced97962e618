import { describe, expect, test } from "vitest";
import { harness } from "./harness";

const LB = "lb-1.us-east-1.elb.amazonaws.com";
const heritage = (owner = "old") =>
  `"heritage=external-dns,external-dns/owner=${owner},external-dns/resource=service/default/web"`;
const GARDENER = '"owner=old", "prefix=comment-"';
const targets = ["192.0.2.10"];

const edns = (title, name, markers, externalDns) => [
  `external-dns, ${title}`,
  name,
  markers.map((at) => `${at} TXT ${heritage()}`),
  externalDns,
];
const gardener = (name, marker) => [`Gardener, ${name}`, name, [`${marker} TXT ${GARDENER}`], undefined];

describe.each([
  edns("untyped", "www.example.com", ["www.example.com"]),
  edns("both", "www.example.com", ["www.example.com", "a-www.example.com"]),
  edns("typed", "www.example.com", ["a-www.example.com"]),
  edns("prefix with a dot", "www.example.com", ["edns.www.example.com", "edns.a-www.example.com"], {
    txtPrefix: "edns.",
  }),
  edns("prefix", "www.example.com", ["txt-www.example.com", "txt-a-www.example.com"], { txtPrefix: "TXT-" }),
  edns("suffix", "www.example.com", ["www-own.example.com", "a-www-own.example.com"], { txtSuffix: "-own" }),
  edns("template", "www.example.com", ["x-.www.example.com", "x-a.www.example.com"], {
    txtPrefix: "x-%{record_type}.",
  }),
  edns("wildcard", "*.app.example.com", ["*.app.example.com", "a-\\052.app.example.com"]),
  edns("wildcard with a prefix", "*.app.example.com", ["edns.\\052.app.example.com", "edns.a-\\052.app.example.com"], {
    txtPrefix: "edns.",
  }),
  edns("wildcard replacement", "*.app.example.com", ["any.app.example.com", "a-any.app.example.com"], {
    txtWildcardReplacement: "any",
  }),
  edns("apex", "example.com", ["example.com"]),
  edns("apex with a template", "example.com", ["x-a.example.com"], { txtPrefix: "x-%{record_type}." }),
  gardener("api.example.com", "comment-api.example.com"),
  gardener("*.ingress.example.com", "*.comment-ingress.example.com"),
  gardener("example.com", "comment--base.example.com"),
  gardener("*.example.com", "*.comment--base.example.com"),
  gardener("*.example.com", "*.comment-.example.com"),
])("%s", (_, name, markers, externalDns) => {
  const record = `${name} A 192.0.2.10`;

  test("is refused, naming the owner, without the right adopt", async () => {
    const zone = harness([record, ...markers]);
    const others = externalDns ? [{ externalDns }, { from: "old" }] : [undefined];
    for (const adopt of [true, ...others, { from: "someone else", externalDns }]) {
      await expect(zone.create("a", { name, targets, adopt })).rejects.toThrow('for the owner "old"');
    }
    expect(zone.calls.batches).toEqual([]);
  });

  test("gives up its markers in the batch that writes ours", async () => {
    const zone = harness([record, ...markers]);
    const adopted = await zone.create("a", { name, targets, adopt: { from: "old", externalDns } });
    expect([zone.lines(), zone.markers().length, zone.calls.batches.length]).toEqual([[record], 1, 1]);
    expect(await zone.refresh(adopted)).toBe("same");
  });
});

test.each([
  ["to v0.11", ["www"]],
  ["v0.12 to v0.15", ["www", "cname-www"]],
  ["v0.18 to v0.21", ["cname-www", "aaaa-www"]],
  ["every generation", ["www", "cname-www", "a-www", "aaaa-www"]],
])("an alias of external-dns %s", async (_, labels) => {
  const aliases = ["A", "AAAA"].map((type) => `www.example.com ${type} alias ${LB}`);
  const zone = harness([
    ...aliases.map((line) => `${line} [zone=Z35SXDOTRQ7X7K health=true]`),
    ...labels.map((label) => `${label}.example.com TXT ${heritage()}`),
  ]);
  await expect(zone.create("a", { targets: [LB], adopt: true })).rejects.toThrow("external-dns holds it");
  await zone.create("a", { targets: [LB], adopt: { from: "old" } });
  expect(zone.lines()).toEqual(aliases);
});

test.each([
  [
    "a user's own value beside a marker stays",
    ["A 192.0.2.1", `TXT ${heritage()}, "v=spf1 -all"`]
      .map((data) => `www.example.com ${data}`)
      .concat(`comment-www.example.com TXT ${GARDENER}, "note"`),
    { targets },
    ["www.example.com A 192.0.2.10", 'www.example.com TXT "v=spf1 -all"', 'comment-www.example.com TXT "note"'],
  ],
  [
    "a marker at the name itself makes way for a CNAME",
    ["www.example.com A 192.0.2.1", `www.example.com TXT ${heritage()}`],
    { targets: ["edge.example.net"] },
    ["www.example.com CNAME edge.example.net"],
  ],
  [
    "the marker of a set that is not taken stays",
    [
      "www.example.com A 192.0.2.1",
      "www.example.com AAAA 2001:db8::1",
      ...["a", "aaaa"].map((type) => `${type}-www.example.com TXT ${heritage()}`),
    ],
    { targets },
    ["www.example.com A 192.0.2.10", "www.example.com AAAA 2001:db8::1", `aaaa-www.example.com TXT ${heritage()}`],
  ],
  [
    "only the marker with our set identifier goes",
    ["one", "two"].flatMap((id) => [
      `www.example.com A 192.0.2.1 [id=${id} weight=1]`,
      `a-www.example.com TXT ${heritage()} [id=${id} weight=1]`,
    ]),
    { targets, routing: { setIdentifier: "one", weight: 1 } },
    [
      "www.example.com A 192.0.2.10 [id=one weight=1]",
      "www.example.com A 192.0.2.1 [id=two weight=1]",
      `a-www.example.com TXT ${heritage()} [id=two weight=1]`,
    ],
  ],
  [
    "the marker of a host called a-www stays",
    ["www.example.com A 192.0.2.1", "a-www.example.com A 192.0.2.2", `a-www.example.com TXT ${heritage()}`],
    { targets },
    ["www.example.com A 192.0.2.10", "a-www.example.com A 192.0.2.2", `a-www.example.com TXT ${heritage()}`],
  ],
  [
    "a leftover marker goes, or its tool would delete our record",
    [`a-www.example.com TXT ${heritage()}`],
    { targets },
    ["www.example.com A 192.0.2.10"],
  ],
])("%s", async (_, records, args, expected) => {
  const zone = harness(records);
  await zone.create("a", { ...args, adopt: { from: "old" } });
  expect([zone.lines(), zone.calls.batches.length]).toEqual([expected.sort(), 1]);
});

test("stating one instance's prefix does not hide the markers of another that has none", async () => {
  const zone = harness(["www.example.com A 192.0.2.1", `a-www.example.com TXT ${heritage("other")}`]);
  const adopt = { from: "old", externalDns: { txtPrefix: "edns." } };
  await expect(zone.create("a", { targets, adopt })).rejects.toThrow('holds it for the owner "other"');
});

test("a TXT record may join a set that has a marker in it, but not overwrite it", async () => {
  const zone = harness(["www.example.com A 192.0.2.1", `www.example.com TXT ${heritage()}`]);
  const text = { type: "TXT", values: ["hello"], adopt: true };
  await expect(zone.create("a", text)).rejects.toThrow("external-dns holds it");
  await zone.create("a", { ...text, shared: true });
  expect(zone.lines()).toContain(`www.example.com TXT "hello", ${heritage()}`);
});

describe("a marker that matches no record", () => {
  const marker = (label: string) => `${label}.example.com TXT ${heritage()}`;
  const host = (label: string) => `${label}.example.com A 192.0.2.10`;
  const www = { targets };
  const wildcard = { name: "*.example.com", targets };
  const mail = { type: "MX", values: ["10 mail.example.com"] };
  const records = [host("www"), host("*"), "www.example.com MX 10 mail.example.com"];
  const unaffixed = [host("api"), marker("a-api")];

  test.each([
    ["a prefix with no separator", [marker("txtwww")], www],
    [
      "a prefix, beside a lookalike of another owner",
      [`edns.a-awww.example.com TXT ${heritage("x")}`, marker("edns.a-www")],
      www,
    ],
    ["a suffix with a dot", [marker("a-www.own")], www],
    ["a prefix and a wildcard replacement", [marker("edns.a-any")], wildcard],
    ["a wildcard replacement, from an owner with no affix", [marker("a-any"), ...unaffixed], wildcard],
    ["a prefix and another type", [marker("edns.mx-www")], mail],
  ])("stops an adoption if it could have %s, until the naming is stated", async (_, others, args) => {
    const zone = harness([...records, ...others]);
    const before = zone.lines();
    await expect(zone.create("a", { ...args, adopt: true })).rejects.toThrow(
      /may hold it for the owner "old".*`adopt.externalDns`/s,
    );
    expect(zone.calls.batches).toEqual([]);
    expect((await zone.create("a", { ...args, adopt: { externalDns: {} } })).status).toBe("published");
    expect(zone.lines()).toEqual(before);
  });

  test.each([
    ["is about another name", [marker("edns.a-api")], www],
    ["is in another subdomain", [marker("edns.a-www.dev")], www],
    ["is about another type", [marker("edns.a-www")], mail],
    ["is left over from an owner with no affix", [marker("a-www2"), ...unaffixed], www],
    ["does match a longer name", [marker("a-www2"), host("www2")], www],
  ])("is no obstacle if it %s", async (_, others, args) => {
    const zone = harness([...records, ...others]);
    expect((await zone.create("a", { ...args, adopt: true })).status).toBe("published");
  });

  test("is looked for once in a run, and only to adopt", async () => {
    const filler = Array.from({ length: 400 }, (_, index) => host(`z${index}`));
    const reads = async (adopt, ...labels: string[]) => {
      const zone = harness([host("a"), host("b"), ...filler], { pageSize: 10 });
      await zone.together(async ({ create }) => {
        for (const label of labels) await create(label, { name: `${label}.example.com`, targets, adopt });
      });
      return zone.calls.reads;
    };
    const extra = async (...labels: string[]) =>
      (await reads(true, ...labels)) - (await reads({ externalDns: {} }, ...labels));
    expect([await extra("a"), await extra("a", "b"), await extra("new")]).toEqual([41, 41, 0]);
  });
});

describe("from another stack", () => {
  const adopt = { from: "old" };

  test("only the declared name moves, and it survives the old stack's destroy", async () => {
    const zone = harness();
    const olds = [];
    for (const name of ["a.example.com", "b.example.com"])
      olds.push(await zone.create(name, { stack: "old", name, targets }));
    await expect(zone.create("a", { name: "a.example.com", targets, adopt: true })).rejects.toThrow(
      'its owner is "old"',
    );
    await zone.create("a", { name: "a.example.com", targets, adopt });
    expect([await zone.refresh(olds[0]), await zone.refresh(olds[1])]).toEqual(["gone", "same"]);
    for (const old of olds) await zone.delete(old);
    expect(zone.lines()).toEqual(["a.example.com A 192.0.2.10"]);
  });

  test("a record moves even while its new address is pending", async () => {
    const zone = harness();
    const old = await zone.create("a", { stack: "old", targets });
    await zone.create("a", { targets: [], adopt });
    await zone.delete(old);
    expect(zone.lines()).toEqual(["www.example.com A 192.0.2.10"]);
  });

  test("what is not taken stays the old owner's", async () => {
    const zone = harness();
    const old = await zone.create("a", { stack: "old", targets: [...targets, "2001:db8::1"] });
    await zone.create("a", { type: "A", values: targets, adopt });
    expect(zone.lines()).toHaveLength(2);
    await zone.delete(old);
    expect(zone.lines()).toEqual(["www.example.com A 192.0.2.10"]);
  });
});

describe.each([{ from: "old" }, { from: "old", unmarked: false }])("with %j", (adopt) => {
  const OLD = "www.example.com A 198.51.100.7";

  test("it takes what that owner marks, with a tool's marker or a claim", async () => {
    const claimed = harness();
    await claimed.create("a", { stack: "old", targets: ["198.51.100.7"] });
    for (const zone of [claimed, harness([OLD, `a-www.example.com TXT ${heritage()}`])]) {
      await zone.create("a", { targets, adopt });
      expect(zone.lines()).toEqual(["www.example.com A 192.0.2.10"]);
    }
  });

  test("it leaves what nobody marks, equal or not", async () => {
    const zone = harness([OLD]);
    await expect(zone.create("a", { targets, adopt })).rejects.toThrow("add `unmarked: true`");
    await expect(zone.create("a", { targets, adopt, shared: true })).rejects.toThrow("nobody has marked it");
    expect((await zone.create("a", { targets: ["198.51.100.7"], adopt })).status).toBe("unmanaged");
    expect([zone.lines(), zone.markers()]).toEqual([[OLD], []]);
  });
});

describe("with `hosts`", () => {
  const [www, shop] = ["www", "shop"].map((label) => ({ name: `${label}.example.com`, targets }));
  const hosts = ["WWW.example.com."];

  test("it takes what nobody marks at those names only", async () => {
    const zone = harness([www, shop].map(({ name }) => `${name} A 198.51.100.7`));
    await zone.create("www", { ...www, adopt: { hosts } });
    await expect(zone.create("shop", { ...shop, adopt: { hosts } })).rejects.toThrow("nobody has marked it");
    expect(zone.lines()).toEqual(["shop.example.com A 198.51.100.7", "www.example.com A 192.0.2.10"]);
  });

  test("it takes an owner's records at those names only", async () => {
    const zone = harness();
    for (const { name } of [www, shop]) await zone.create(name, { name, stack: "old", targets: ["198.51.100.7"] });
    const adopt = { from: "old", hosts };
    await zone.create("www", { ...www, adopt });
    await expect(zone.create("shop", { ...shop, adopt })).rejects.toThrow('its owner is "old"');
    expect(zone.lines()).toEqual(["shop.example.com A 198.51.100.7", "www.example.com A 192.0.2.10"]);
  });
});

test("`unmarked: true` takes what nobody marks as well as an owner's, and it stays taken without", async () => {
  const zone = harness(["www.example.com A 198.51.100.7"]);
  const adopted = await zone.create("a", { targets, adopt: { from: "old", unmarked: true } });
  const updated = await zone.update(adopted, { targets: ["192.0.2.11"], adopt: { from: "old" } });
  expect([updated.status, zone.lines()]).toEqual(["published", ["www.example.com A 192.0.2.11"]]);
});

test("an adoption says what it overwrote, even if the reply to it was lost", async () => {
  const zone = harness(["www.example.com CNAME cdn.example.net [ttl=60]"]);
  zone.intercept.write = (changes) => {
    zone.zone.apply(changes);
    throw Object.assign(new Error("no answer"), { name: "TimeoutError" });
  };
  await zone.create("a", { targets, adopt: true });
  expect(zone.reports).toEqual([
    "Adopted www.example.com in zone example.com (Z1). It held CNAME cdn.example.net (TTL 60).",
  ]);
});

test.each([
  ["adopted", { adopt: true }],
  ["unmanaged", {}],
])("an %s record that its former manager deletes is restored by a plain run", async (_, more) => {
  const line = "www.example.com A 192.0.2.10";
  const zone = harness([line]);
  const args = { targets, ...more };
  const changes = async (record) => (await zone.together(({ keep }) => keep(record, args))).changes;
  const record = await zone.create("a", args);
  expect(await changes(record)).toBe(false);
  zone.edit("www.example.com A 198.51.100.7");
  expect(await changes(record)).toBe(false);
  zone.edit("delete www.example.com A");
  expect(await changes(record)).toBe(true);
  const restored = await zone.update(record, args);
  expect([restored.status, zone.lines(), await changes(restored)]).toEqual(["published", [line], false]);
});
