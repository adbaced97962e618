// A failure of the account or of a whole zone is found out once, however many records meet it.
import { createServer } from "node:http";
import { afterEach, expect, test, vi } from "vitest";
import { systemClock } from "../../provider/base/clock";
import { createRecordProvider } from "../../provider/lifecycle/record-provider";
import { Accounts } from "../../provider/reconcile/account";
import { Pace } from "../../provider/route53/pace";
import { connect } from "../../provider/route53/sdk-api";
import { StackSettings } from "../../provider/route53/stack-settings";
import { emulate } from "../support/zones";
import { listen, role, standIn } from "./aws-stand-in";

afterEach(() => void vi.unstubAllEnvs());

const useEnv = (env) => Object.entries(env).forEach(([name, value]) => vi.stubEnv(name, value));

/** Checks 400 records and creates them 16 at a time, as the engine does. It gives the errors. */
async function deploy(args = {}) {
  const provider = createRecordProvider(new Accounts(), () => undefined);
  const queue = [];
  for (let index = 0; index < 400; index++) {
    const __context = { urn: `urn:pulumi:prod::dns::Record::h${index}`, defaultOwner: "prod" };
    const news = { name: `h${index}.example.com`, targets: ["192.0.2.1"], ...args, __context };
    queue.push((await provider.check({}, news)).inputs);
  }
  const errors = [];
  const work = async () => {
    while (queue.length > 0) await provider.create(queue.shift()).catch(({ message }) => errors.push(message));
  };
  await Promise.all(Array.from({ length: 16 }, work));
  return errors;
}

test.each([
  ["the listing of zones is denied", { kind: "denied" }, {}],
  ["reading the zone is denied", { kind: "denied", action: "ListResourceRecordSets" }, {}],
  ["the role is denied", { kind: "denied", action: "AssumeRole" }, { aws: { assumeRole: { roleArn: role("dns") } } }],
  ["the zone is gone", { kind: "denied", action: "GetChange" }, { zone: { id: "ZGONE", name: "example.com" } }],
])("400 records fail on a few requests where %s", async (_, fault, args) => {
  const emulator = await emulate();
  useEnv(emulator.env);
  emulator.addFault({ ...fault, times: Infinity });
  expect(await deploy(args)).toHaveLength(400);
  expect(emulator.requests.length).toBeLessThan(10);
});

test("400 records fail on a few requests where the credentials have expired", async () => {
  const seen = [];
  useEnv((await emulate()).env);
  const endpoint = `http://127.0.0.1:${await listen(createServer(standIn(seen)))}`;
  useEnv({ AWS_ACCESS_KEY_ID: "EXPIRED", AWS_ENDPOINT_URL_ROUTE_53: endpoint });
  const errors = await deploy();
  expect(errors).toHaveLength(400);
  expect(errors[0]).toContain("Provide fresh AWS credentials");
  expect(seen.length).toBeLessThan(10);
});

test("a role that the run makes is used, although it was denied a moment ago", async () => {
  const emulator = await emulate({ roles: [] });
  useEnv(emulator.env);
  const account = await new Accounts().get({ roles: [{ roleArn: role("dns") }] });
  await expect(account.listZones()).rejects.toThrow("sts:AssumeRole");
  emulator.configure({ roles: undefined });
  await vi.waitFor(() => account.listZones(), { timeout: 20_000, interval: 200 });
});

test("a zone that is denied does not stop another", async () => {
  const emulator = await emulate({ zones: [{ name: "example.com" }, { name: "example.org" }] });
  useEnv(emulator.env);
  emulator.addFault({ kind: "denied" });
  const { zones } = await new Accounts().get({});
  await expect(zones.find({ id: "ZTEST1" })).rejects.toThrow("AccessDenied");
  expect(await zones.find({ id: "ZTEST2" })).toMatchObject({ name: "example.org" });
});

test("a write that gets no answer is not waited for again by the next record", async () => {
  const emulator = await emulate();
  useEnv(emulator.env);
  emulator.addFault({ kind: "hang", action: "ChangeResourceRecordSets", times: Infinity });
  const api = await connect({}, new StackSettings(), new Pace(systemClock), 3000);
  const set = { Name: "a.example.com", Type: "A", TTL: 60, ResourceRecords: [{ Value: "192.0.2.1" }] };
  const write = () => api.changeRecordSets("ZTEST1", [{ Action: "CREATE", ResourceRecordSet: set }]);
  await expect(write()).rejects.toThrow("TimeoutError");
  emulator.clearRequests();
  await expect(write()).rejects.toThrow("TimeoutError");
  expect(emulator.requests).toEqual([]);
  expect((await api.listRecordSets("ZTEST1")).sets).toHaveLength(2);
});
