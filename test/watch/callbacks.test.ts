import * as pulumi from "@pulumi/pulumi";
import { expect, onTestFinished, test, vi } from "vitest";
import { callbackText, loadCallbacks, noteCallbacks, packCallbacks } from "../../provider/watch/callbacks";

const capturing = (captured) => () => captured;
async function noted(filter) {
  await noteCallbacks({ zones: [], discover: {}, filter });
  return callbackText(filter);
}
const textOf = (captured) => noted(capturing(captured));

test.each([
  ["a text", (host) => host],
  ["a list", (host) => [host]],
  ["a set", (host) => new Set([host])],
  ["a set in a map in an object", (host) => ({ teams: new Map([["shop", new Set([host])]]) })],
  ["a pattern", (host) => new RegExp(host)],
  ["another function", (host) => capturing([host])],
  ["a map that leads back to itself", (host) => ((map) => map.set(host, capturing(map)))(new Map())],
])("a callback's text follows %s that it captures", async (_, holding) => {
  expect(await textOf(holding("a"))).toBe(await textOf(holding("a")));
  expect(await textOf(holding("a"))).not.toBe(await textOf(holding("b")));
});

test("it follows the configuration that the callback can read, and no other", async () => {
  const withConfig = (hosts, context) => {
    pulumi.runtime.setAllConfig({ "shop:hosts": hosts, "kubernetes:context": context });
    return textOf(new pulumi.Config("shop"));
  };
  expect(await withConfig("a", "pod")).toBe(await withConfig("a", "pipeline"));
  expect(await withConfig("a", "pod")).not.toBe(await withConfig("b", "pod"));
});

test.each([
  ["by its name", () => () => process.env.SHOP_HOSTS],
  ["by a key", () => () => process.env["SHOP_HOSTS"]],
  ["through another function", () => capturing(() => process.env.SHOP_HOSTS)],
])("it follows a variable that the callback reads %s, and no other", async (_, make) => {
  onTestFinished(() => void vi.unstubAllEnvs());
  const withVariables = (hosts, hostname) => {
    vi.stubEnv("SHOP_HOSTS", hosts).stubEnv("HOSTNAME", hostname);
    return noted(make());
  };
  expect(await withVariables("a", "pod")).toBe(await withVariables("a", "pipeline"));
  expect(await withVariables("a", "pod")).not.toBe(await withVariables("b", "pod"));
});

test("it neither waits for an Output nor follows an object with a state of its own", async () => {
  class Logger {
    pid = Math.random();
  }
  const state = () => [pulumi.output(new Promise(() => {})), new Logger(), pulumi.log];
  expect(await textOf(state())).toBe(await textOf(state()));
});

test("a callback that cannot be serialized counts by its own text", async () => {
  const callback = capturing(new Intl.Collator().compare);
  expect(await noted(callback)).toBe(String(callback));
});

test("what a callback changes once it runs does not count", async () => {
  const cache = new Map();
  const filter = capturing(cache);
  await noted(filter);
  cache.set("shop.example.com", true);
  expect(await noted(filter)).toBe(await textOf(new Map()));
});

test("a callback that captures only plain data answers alike in the watcher", async () => {
  const [teams, pattern, isShort] = [{ shop: ["a", "b"] }, /^w+$/, (name) => name.length < 2];
  const filter = ({ name }) => (isShort(name) ? teams.shop.includes(name) : pattern.test(name));
  await noted(filter);
  const hosts = ["a", "c", "www", "web"].map((name) => ({ name }));
  expect(hosts.map(loadCallbacks(packCallbacks({ filter })).filter)).toEqual([true, false, true, false]);
});

test.each([
  ["a set", capturing(new Set(["a"]))],
  ["the configuration", capturing(new pulumi.Config("shop"))],
  ["an Output", capturing(pulumi.output("a"))],
  ["the environment", () => process.env.HOSTS],
  ["a module", new Function('return require("node:fs")')],
  ["what cannot be serialized", capturing(new Intl.Collator().compare)],
])("a callback that uses %s stays in the program", async (_, callback) => {
  await noted(callback);
  expect(packCallbacks({ filter: callback })).toBeUndefined();
});
