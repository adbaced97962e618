import { paginateListHostedZones } from "@aws-sdk/client-route-53";
import { fromTemporaryCredentials } from "@aws-sdk/credential-providers";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { startEmulator } from "../../provider/testing";
import { alias, clientFor, create, set, times } from "./changes";

const www = set("www.example.com.", "A", "192.0.2.1");
const other = set("other.example.com.", "A", "192.0.2.2");
const ROLE = "arn:aws:iam::222222222222:role/dns";

async function start(options = {}) {
  const route53 = await startEmulator({ zones: [{ name: "example.com", id: "Z1" }], ...options });
  onTestFinished(() => route53.close());
  const client = clientFor(route53);
  const write = (...sets) =>
    client.changeResourceRecordSets({ HostedZoneId: "Z1", ChangeBatch: { Changes: sets.map(create) } });
  return { route53, client, write, held: () => route53.recordSets("Z1").slice(2) };
}

function freezeClock() {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  return (ms) => vi.setSystemTime(Date.now() + ms);
}

const outcome = (request) =>
  request.then(
    () => "ok",
    (error) => error.name,
  );

function assume(route53, RoleArn, ExternalId?) {
  return fromTemporaryCredentials({
    masterCredentials: { accessKeyId: "AKIATEST", secretAccessKey: "test" },
    params: { RoleArn, ExternalId, RoleSessionName: "run" },
    clientConfig: { endpoint: route53.endpoint, region: "us-east-1", defaultsMode: "standard" },
  })();
}

function post(route53, path, body, accessKeyId = "AKIATEST", token = "") {
  const headers = { authorization: `AWS4-HMAC-SHA256 Credential=${accessKeyId}/x`, "x-amz-security-token": token };
  return fetch(route53.endpoint + path, { method: "POST", headers, body });
}

describe("zones", () => {
  test("are created, tagged, described and deleted over HTTP", async () => {
    const { route53, client } = await start({ zones: [] });
    const VPC = { VPCRegion: "eu-west-1", VPCId: "vpc-1" };
    const Id = (await client.createHostedZone({ Name: "Example.com", CallerReference: "1", VPC })).HostedZone.Id;
    expect(await client.getHostedZone({ Id })).toMatchObject({
      HostedZone: { Name: "example.com.", Config: { PrivateZone: true }, ResourceRecordSetCount: 2 },
      VPCs: [VPC],
    });
    const again = client.createHostedZone({ Name: "example.org", CallerReference: "1" });
    expect(await outcome(again)).toBe("HostedZoneAlreadyExists");

    const resource = { ResourceType: "hostedzone", ResourceId: Id.replace("/hostedzone/", "") };
    const AddTags = ["a", "b"].map((Key) => ({ Key, Value: "1" }));
    await client.changeTagsForResource({ ...resource, AddTags });
    await client.changeTagsForResource({ ...resource, RemoveTagKeys: ["a"] });
    expect((await client.listTagsForResource(resource)).ResourceTagSet.Tags).toEqual([AddTags[1]]);

    route53.change(Id, [create(www)]);
    expect(await outcome(client.deleteHostedZone({ Id }))).toBe("HostedZoneNotEmpty");
    route53.change(Id, [{ Action: "DELETE", ResourceRecordSet: www }]);
    await client.deleteHostedZone({ Id });
    expect(await outcome(client.getHostedZone({ Id }))).toBe("NoSuchHostedZone");
  });

  test("are listed in pages, by id and from a name on", async () => {
    const names = ["example.org", "a.example.com", "example.com", "example.com", "a.com"];
    const { client } = await start({ zones: names.map((name, n) => ({ name, id: `Z${n}` })), zonePageSize: 2 });
    const ids = (page) => page.HostedZones.map(({ Id }) => Id.replace("/hostedzone/", ""));
    const pages = [];
    for await (const page of paginateListHostedZones({ client }, {})) pages.push(ids(page));
    expect(pages).toEqual([["Z0", "Z1"], ["Z2", "Z3"], ["Z4"]]);

    const first = await client.listHostedZonesByName({ DNSName: "b.com", MaxItems: 1 });
    const next = await client.listHostedZonesByName({
      DNSName: first.NextDNSName,
      HostedZoneId: first.NextHostedZoneId,
    });
    expect([ids(first), ids(next)]).toEqual([["Z2"], ["Z3", "Z1"]]);
  });

  test("give their tags ten at a time, by bare id", async () => {
    const { client } = await start({ zones: [{ name: "example.com", id: "Z1", tags: { team: "edge" } }] });
    const tagsOf = (ResourceIds) => client.listTagsForResources({ ResourceType: "hostedzone", ResourceIds });
    expect((await tagsOf(["Z1"])).ResourceTagSets[0].Tags).toEqual([{ Key: "team", Value: "edge" }]);
    expect(await outcome(tagsOf(times(11, () => "Z1")))).toBe("InvalidInput");
    expect(await outcome(tagsOf(["/hostedzone/Z1"]))).toBe("NoSuchHostedZone");
  });

  test("start with valid records only, aliases in any place", async () => {
    const { route53 } = await start({ zones: [] });
    expect(() => route53.createZone({ name: "example.com", records: [www, www] })).toThrow("already exists");
    const records = [alias("app.example.com.", www.Name, "Z2"), www];
    route53.createZone({ name: "example.com", id: "Z2", records });
    expect(route53.recordSets("Example.com").slice(2)).toEqual(records);
    route53.deleteZone("Z2");
    expect(() => route53.recordSets("Z2")).toThrow("has no zone Z2");
  });
});

describe("the wire", () => {
  test("carries the routing that needs other AWS resources", async () => {
    const { client, write } = await start();
    const CidrRoutingConfig = { CollectionId: "00000000-0000-0000-0000-000000000001", LocationName: "*" };
    const sets = [
      { ...other, SetIdentifier: "1", CidrRoutingConfig },
      { ...www, SetIdentifier: "1", Failover: "PRIMARY", HealthCheckId: "check" },
    ];
    await write(...sets);
    expect((await client.listResourceRecordSets({ HostedZoneId: "Z1" })).ResourceRecordSets.slice(2)).toEqual(sets);
  });

  test("carries a batch with thousands of XML entities", async () => {
    const { write, held } = await start();
    const sets = times(100, (n) => set(`${100 + n}.example.com.`, "TXT", `"${"&".repeat(200)}"`));
    await write(...sets);
    expect(held()).toEqual(sets);
  });

  test.each([
    ["/2013-04-01/hostedzone/Z1/rrset/", "<ChangeResourceRecordSetsRequest/>", "'Changes' is not complete"],
    ["/2013-04-01/hostedzone/Z1/rrset", "<ChangeResourceRecordSetsRequest>", "Invalid XML"],
    ["/2013-04-01/trafficpolicy", "", "does not implement POST /2013-04-01/trafficpolicy"],
    ["/", "Action=GetSessionToken", "does not implement GetSessionToken"],
  ])("POST %s %s is refused", async (path, body, message) => {
    const response = await post((await start()).route53, path, body);
    expect([response.status, await response.text()]).toEqual([400, expect.stringContaining(message)]);
  });
});

describe("faults", () => {
  test.each([
    ["lost-reply", "TimeoutError", 200, [www]],
    ["server-error", "InternalFailure", 500, []],
    ["denied", "AccessDenied", 403, []],
    ["throttled", "Throttling", 400, []],
    ["prior-request", "PriorRequestNotComplete", 400, []],
    ["rejected", "InvalidChangeBatch", 400, []],
  ])("%s hits once", async (kind, error, status, after) => {
    const { route53, write, held } = await start();
    route53.addFault({ kind });
    expect(await outcome(write(www))).toBe(error);
    expect(held()).toEqual(after);
    expect(route53.requests).toMatchObject([{ status, fault: kind, zoneId: "Z1", changes: [create(www)] }]);
    expect(await outcome(write(other))).toBe("ok");
  });

  test("one with a name hits only batches that touch it, until cleared", async () => {
    const { route53, write } = await start();
    const wildcard = { ...www, Name: "\\052.example.com." };
    route53.addFault({ kind: "rejected", name: "*.Example.com", times: Infinity, message: "Protected" });
    await write(www);
    await expect(write(other, wildcard)).rejects.toThrow("[Protected]");
    await expect(write(wildcard)).rejects.toThrow("[Protected]");
    route53.clearFaults();
    await write(other, wildcard);
  });

  test("one with an action hits only that, and a lost reply waits for a commit", async () => {
    const { route53, client, write } = await start({ zones: [{ name: "example.com", id: "Z1", records: [www] }] });
    route53.addFault({ kind: "denied", action: "ListHostedZones" });
    route53.addFault({ kind: "lost-reply" });
    expect(await outcome(client.getHostedZone({ Id: "Z1" }))).toBe("ok");
    expect(await outcome(write(www))).toBe("InvalidChangeBatch");
    expect(await outcome(write(other))).toBe("TimeoutError");
    expect(await outcome(client.listHostedZones())).toBe("AccessDenied");
  });

  test("a hang commits nothing and ends with the emulator", async () => {
    const { route53, write, held } = await start();
    route53.addFault({ kind: "hang" });
    const hanging = outcome(write(www));
    await vi.waitFor(() => expect(route53.requests).toMatchObject([{ status: 0, fault: "hang" }]), 60_000);
    await route53.close();
    expect([await hanging, held()]).toEqual(["TimeoutError", []]);
  });
});

describe("settings", () => {
  test("a change is PENDING for syncDelayMs, and locks its zone for zoneLockMs", async () => {
    const pass = freezeClock();
    const { route53, client, write } = await start({ syncDelayMs: Infinity, zoneLockMs: 500 });
    const { Id } = (await write(www)).ChangeInfo;
    const status = async () => (await client.getChange({ Id })).ChangeInfo.Status;
    pass(499);
    expect([await status(), await outcome(write(other))]).toEqual(["PENDING", "PriorRequestNotComplete"]);
    route53.configure({ syncDelayMs: 500 });
    expect(await status()).toBe("PENDING");
    pass(1);
    expect([await status(), await outcome(write(other))]).toEqual(["INSYNC", "ok"]);
    expect(await outcome(client.getChange({ Id: "C0" }))).toBe("NoSuchChange");
  });

  test("each account has a burst of 50 requests, then 10 a second", async () => {
    const pass = freezeClock();
    const { route53, client } = await start({ rateLimits: true });
    const accepted = async (via, count) =>
      (await Promise.all(times(count, () => outcome(via.listHostedZones())))).filter((it) => it === "ok").length;
    expect(await accepted(client, 55)).toBe(50);
    expect(await accepted(clientFor(route53, await assume(route53, ROLE)), 1)).toBe(1);
    pass(1000);
    expect(await accepted(client, 15)).toBe(10);
  });

  test("latency delays the commit, and the others reach existing zones", async () => {
    const { route53, client, write } = await start({ latencyMs: 100 });
    let committedAt;
    route53.onCommit(() => (committedAt = Date.now()));
    await write(www);
    expect(committedAt - route53.requests[0].time).toBeGreaterThan(40);
    route53.configure({ latencyMs: undefined, pageSize: 1, recordSetLimit: 3 });
    expect((await client.listResourceRecordSets({ HostedZoneId: "Z1" })).ResourceRecordSets).toHaveLength(1);
    await expect(write(other)).rejects.toThrow("MAX_RRSETS_BY_ZONE");
  });

  test.each([
    ['no setting "latency"', (route53) => route53.configure({ latency: 5 })],
    ["pageSize is 0", (route53) => route53.configure({ pageSize: 0 })],
    ['no fault "slow"', (route53) => route53.addFault({ kind: "slow" })],
    ['the action "Change"', (route53) => route53.addFault({ kind: "hang", action: "Change" })],
    ["already has a zone Z1", (route53) => route53.createZone({ name: "example.org", id: "Z1" })],
    [
      "one of their ids: Z1, Z",
      (route53) => route53.createZone({ name: "example.com" }) && route53.recordSets("example.com"),
    ],
  ])("a mistake is refused: %s", async (message, misuse) => {
    const { route53 } = await start();
    expect(() => misuse(route53)).toThrow(message);
  });
});

describe("commit listeners", () => {
  test("hear of commits only, hand edits too, and hold back the reply", async () => {
    const { route53, client, write, held } = await start();
    const heard = [];
    const unsubscribe = route53.onCommit(async (commit) => {
      if (!commit.byHand) await client.listHostedZones();
      heard.push({ ...commit, sets: held().length });
    });
    route53.change("example.com", [create(www)]);
    await outcome(write(www));
    await write(other);
    unsubscribe();
    await write({ ...www, Name: "late.example.com" });
    expect(heard).toEqual([
      { zoneId: "Z1", changes: [create(www)], byHand: true, sets: 1 },
      { zoneId: "Z1", changes: [create(other)], byHand: false, sets: 2 },
    ]);
    expect(route53.requests.map(({ status }) => status)).toEqual([400, 200, 200, 200]);
    route53.clearRequests();
    expect(route53.requests).toEqual([]);
  });

  test("fail close(), not the client", async () => {
    const { route53, write } = await start();
    route53.onCommit(() => Promise.reject(new Error("A record vanished")));
    await write(www);
    await expect(route53.close()).rejects.toThrow("A record vanished");
  });
});

describe("roles", () => {
  test("each session has fresh credentials, which reach only its account's zones", async () => {
    const { route53, client } = await start();
    const Id = route53.createZone({ name: "example.org", account: "222222222222" });
    const [first, second] = [await assume(route53, ROLE, "x"), await assume(route53, ROLE)];
    for (const part of ["accessKeyId", "secretAccessKey", "sessionToken"]) expect(first[part]).not.toBe(second[part]);
    const logged = { roleArn: ROLE, externalId: "x", sessionName: "run", accessKeyId: "AKIATEST" };
    expect(route53.requests[0]).toMatchObject({ action: "AssumeRole", ...logged });

    const assumed = clientFor(route53, first);
    const names = async (via) => (await via.listHostedZones()).HostedZones.map(({ Name }) => Name);
    expect([await names(client), await names(assumed)]).toEqual([["example.com."], ["example.org."]]);
    expect(await outcome(assumed.getHostedZone({ Id }))).toBe("ok");
    expect(await outcome(client.getHostedZone({ Id }))).toBe("AccessDenied");
    expect(await outcome(assumed.getHostedZone({ Id: "Z1" }))).toBe("AccessDenied");
    const tokenless = clientFor(route53, { ...first, sessionToken: undefined });
    expect(await outcome(tokenless.listHostedZones())).toBe("InvalidClientTokenId");

    const identity = await post(route53, "/", "Action=GetCallerIdentity", first.accessKeyId, first.sessionToken);
    expect(await identity.text()).toContain("<Arn>arn:aws:sts::222222222222:assumed-role/dns/run</Arn>");
  });

  test.each([
    [ROLE, "secret", "ok"],
    [ROLE, undefined, "AccessDenied"],
    [`${ROLE}-admin`, "secret", "AccessDenied"],
    ["dns", "secret", "ValidationError"],
  ])("assuming %s with external id %s: %s", async (roleArn, externalId, expected) => {
    const { route53 } = await start({ roles: [{ roleArn: ROLE, externalId: "secret" }] });
    expect(await outcome(assume(route53, roleArn, externalId))).toBe(expected);
  });
});
