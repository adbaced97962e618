import { paginateListHealthChecks } from "@aws-sdk/client-route-53";
import { expect, onTestFinished, test } from "vitest";
import { startEmulator } from "../../provider/testing";
import { clientFor } from "./changes";

const TCP = { Type: "TCP", IPAddress: "1.2.3.1", Port: 443 };

async function start(options = {}) {
  const route53 = await startEmulator(options);
  onTestFinished(() => route53.close());
  const client = clientFor(route53);
  const create = async (CallerReference, HealthCheckConfig = TCP) =>
    (await client.createHealthCheck({ CallerReference, HealthCheckConfig })).HealthCheck.Id;
  return { route53, client, create };
}

const refusal = (name) => expect.objectContaining({ name });

test("a caller reference makes a create safe to repeat, and is used up by a deletion", async () => {
  const { route53, client, create } = await start();
  const id = await create("one");
  expect(await create("one")).toBe(id);
  expect(await create("two")).not.toBe(id);
  await expect(create("one", { ...TCP, Port: 80 })).rejects.toEqual(refusal("HealthCheckAlreadyExists"));
  await client.deleteHealthCheck({ HealthCheckId: id });
  await expect(create("one")).rejects.toEqual(refusal("HealthCheckAlreadyExists"));
  await expect(client.getHealthCheck({ HealthCheckId: id })).rejects.toEqual(refusal("NoSuchHealthCheck"));
  expect(route53.healthChecks().map((check) => check.CallerReference)).toEqual(["two"]);
});

test("what Route 53 cannot probe is refused", async () => {
  const { route53, create } = await start();
  const invalid = [
    ...["10.0.0.1", "127.0.0.1", "224.0.0.1", "fd00::1", "lb", undefined].map((IPAddress) => ({ IPAddress })),
    ...["192.0.2.1", "198.51.100.1", "203.0.113.1", "2001:db8::1", "2002::1"].map((IPAddress) => ({ IPAddress })),
    ...[{ Port: undefined }, { ResourcePath: "/" }, { RequestInterval: 20 }, { FailureThreshold: 11 }],
  ];
  for (const change of invalid)
    await expect(create("one", { ...TCP, ...change }), JSON.stringify(change)).rejects.toEqual(refusal("InvalidInput"));
  expect(route53.healthChecks()).toEqual([]);
});

test("a check has Route 53's defaults, and an update needs its version", async () => {
  const { client, create } = await start();
  const config = { Type: "HTTPS", FullyQualifiedDomainName: "lb.example.net", ResourcePath: "/a?b=1&c=2" };
  const update = { HealthCheckId: await create("one", config), HealthCheckVersion: 1, Inverted: true };
  expect((await client.updateHealthCheck(update)).HealthCheck).toMatchObject({
    HealthCheckConfig: { ...config, Port: 443, RequestInterval: 30, FailureThreshold: 3, Inverted: true },
    HealthCheckVersion: 2,
  });
  await expect(client.updateHealthCheck(update)).rejects.toEqual(refusal("HealthCheckVersionMismatch"));
});

test("a check fails while its target is down, and cannot be deleted before its parent", async () => {
  const { route53, client, create } = await start();
  const HealthCheckId = await create("one");
  const status = async () =>
    (await client.getHealthCheckStatus({ HealthCheckId })).HealthCheckObservations[0].StatusReport.Status;
  route53.setHealthy("1.2.3.1", false);
  expect(await status()).toMatch(/^Failure/);
  route53.setHealthy("1.2.3.1", true);
  expect(await status()).toMatch(/^Success/);
  const parent = await create("any", { Type: "CALCULATED", ChildHealthChecks: [HealthCheckId], HealthThreshold: 1 });
  await expect(client.deleteHealthCheck({ HealthCheckId })).rejects.toThrow(parent);
  route53.deleteHealthCheck(parent);
  await client.deleteHealthCheck({ HealthCheckId });
});

test("an account has 200 checks, which are listed in pages", async () => {
  const { client, create } = await start();
  for (let index = 0; index < 200; index++) await create(`check ${index}`);
  await expect(create("one more")).rejects.toEqual(refusal("TooManyHealthChecks"));
  const pages = [];
  for await (const page of paginateListHealthChecks({ client }, {})) pages.push(page.HealthChecks.map(({ Id }) => Id));
  expect([pages.length, new Set(pages.flat()).size]).toEqual([2, 200]);
});
