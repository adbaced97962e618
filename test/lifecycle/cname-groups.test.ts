// Hosts that have an alias zone are aliases under routing and sharing too, unless a live group of CNAMEs is in the way.
import { expect, test } from "vitest";
import { harness } from "./harness";

const host = (label) => `${label}.us-east-1.elasticbeanstalk.com`;
const weighted = (id, more = {}) => ({ targets: [host(id)], routing: { setIdentifier: id, weight: 1 }, ...more });
const shared = (_, more = {}) => ({ targets: [host("app")], shared: true, ...more });
const ADVICE = "Set `preferCname: true` on each";

test("a new group is one of aliases, and a lone CNAME becomes one", async () => {
  const zone = harness();
  await zone.update(await zone.create("a", weighted("a", { preferCname: true })), weighted("a"));
  await zone.create("b", weighted("b"));
  expect(zone.lines()).toEqual(["a", "b"].map((id) => `www.example.com A alias ${host(id)} [id=${id} weight=1]`));
});

test.each([
  ["weighted", "blue", weighted],
  ["weighted", "green", weighted],
  ["shared", "blue", shared],
  ["shared", "green", shared],
])("a %s group with a member of the stack %s stays, and says what to set", async (_, stack, member) => {
  const zone = harness();
  const first = await zone.create("a", member("a", { preferCname: true }));
  await zone.create("b", member("b", { preferCname: true, stack }));
  const before = zone.lines();
  await expect(zone.update(first, member("a"))).rejects.toThrow(ADVICE);
  await expect(zone.create("c", member("c"))).rejects.toThrow(ADVICE);
  expect((await zone.update(first, member("a", { onConflict: "warn" }))).status).toBe("blocked");
  expect(zone.lines()).toEqual(before);
});

test("`adopt` does not push out the CNAMEs of a group that nobody marks", async () => {
  const lines = ["a", "b"].map((id) => `www.example.com CNAME ${host(id)} [id=${id} weight=1]`);
  const zone = harness(lines);
  await expect(zone.create("a", weighted("a", { adopt: true }))).rejects.toThrow(ADVICE);
  expect(zone.lines()).toEqual(lines);
});
