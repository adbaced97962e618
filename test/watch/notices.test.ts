import { expect, test } from "vitest";
import { Notices } from "../../provider/watch/notices";

const MINUTE = 60_000;

function host(label: string, hostname: string, status = "published", reason?: string) {
  const [namespace, name] = label.split("/");
  return { hostname, status, reason, source: label, object: { namespace, name, uid: label } };
}
const component = (name: string, hosts) => ({ component: `urn:pulumi:s::p::t::${name}`, hosts });

/** The Events of a watcher whose hosts are, from each minute on, as given. It writes one a second at most. */
function play(stages: Record<number, object[]>, minutes = 10) {
  const [notices, events] = [new Notices(), []];
  for (let now = 0; now < minutes * MINUTE; now += 1000) {
    const stage = stages[now / MINUTE];
    if (stage) notices.update(stage[0]?.component ? stage : [component("edge", stage)], now);
    const notice = notices.next(now);
    if (notice === undefined) continue;
    notices.written(notice, now);
    events.push({ minute: Math.floor(now / MINUTE), ...notice, on: notice.object.uid });
  }
  return events;
}

const web = (status?: string, reason?: string) => host("shop/web", "web.example.com", status, reason);

test.each([
  ["what was published at the start is no news", { 0: [web()], 1: [web()] }, []],
  ["a new host is told of once", { 0: [], 1: [web()], 2: [web()] }, ["1 Normal DnsPublished"]],
  ["a warning that stands at the start", { 0: [web("blocked")] }, ["0 Warning DnsBlocked"]],
  ["a mended host", { 0: [web("pending")], 1: [web()] }, ["0 Warning DnsPending", "1 Normal DnsPublished"]],
  [
    "another cause",
    { 0: [web("skipped", "One.")], 1: [web("skipped", "One.")], 2: [web("skipped", "Two.")] },
    ["0 Warning DnsSkipped", "2 Warning DnsSkipped"],
  ],
  ["a short wait for a run", { 0: [web("waiting")], 2: [web()] }, ["2 Normal DnsPublished"]],
  ["a long one", { 0: [web("waiting")], 2: [web("waiting")] }, ["3 Warning DnsWaiting"]],
  ["a short wait of a published host", { 0: [web()], 1: [web("waiting")], 2: [web()] }, []],
  [
    "a long one of that",
    { 0: [web()], 1: [web("waiting")], 5: [web()] },
    ["4 Warning DnsWaiting", "5 Normal DnsPublished"],
  ],
  ["a component that is in doubt for a while", { 0: [web()], 1: [component("other", [])], 2: [web()] }, []],
  ["an object that the program passes", { 0: [{ ...web("blocked"), object: undefined }] }, []],
  [
    "a host that one component skips and another publishes",
    { 0: [component("inner", [web("skipped")]), component("outer", [web()])] },
    [],
  ],
  [
    "a host that is published in one zone and skipped in another",
    { 0: [web(), web("skipped")] },
    ["0 Warning DnsSkipped"],
  ],
])("%s", (_, stages, expected) => {
  expect(play(stages).map(({ minute, type, reason }) => `${minute} ${type} ${reason}`)).toEqual(expected);
});

test("a warning is renewed within an Event's hour for as long as it stands, and good news is not", () => {
  const events = play({ 0: [web("blocked")], 45: [web("blocked")], 100: [web()] }, 200);
  expect(events.map(({ minute }) => minute)).toEqual([0, 30, 60, 90, 100]);
});

test("one cause with 400 hosts is one Event", () => {
  const hosts = Array.from({ length: 400 }, (_, index) =>
    host("shop/web", `h${index}.example.org`, "skipped", "Mend it."),
  );
  expect(play({ 0: hosts }).map(({ message }) => message)).toEqual([
    expect.stringMatching(/^KubernetesDns "edge" reports h0.example.org, .* and 395 more as skipped. Mend it.$/),
  ]);
});

test("an object that flaps gets one Event a minute after its first ten, and its last outcome is told", () => {
  const flaps = Array.from({ length: 40 }, (_, index) => [index / 4, [web("skipped", `Cause ${index}.`)]]);
  const events = play(Object.fromEntries(flaps), 15);
  expect(events).toHaveLength(20);
  expect(events.at(-1).message).toContain("Cause 39.");
});

test("one namespace's flood does not hold up another", () => {
  const flood = Array.from({ length: 500 }, (_, index) => host(`loud/o${index}`, `h${index}.example.com`, "skipped"));
  const events = play({ 0: flood, 1: [...flood, web("blocked")] }, 2);
  expect(events.findIndex(({ on }) => on === "shop/web")).toBe(60);
});
