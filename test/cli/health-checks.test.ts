// What `diff`, `explain` and `audit` say of health checks.
import { afterEach, describe, expect, test, vi } from "vitest";
import { ENGINE_UNKNOWN } from "../../provider/dns/unknown";
import { editZone } from "../support";
import { kubeRoute53, marked } from "./command";
import { create, diff, remove, same, update, weighted } from "./previews";
import { BLUE, GREEN, zoneWith } from "./zone";

afterEach(() => vi.restoreAllMocks());

const checked = (name, ...hosts) => ({
  name: `${name}.example.com`,
  targets: hosts.map((host) => `1.2.3.${host}`),
  ...weighted("a"),
  healthCheck: {},
});
const tcp = (host) => `TCP 1.2.3.${host}:443`;
const secret = (args, key) => ({ ...args, secrets: [key] });

// prettier-ignore
test.each([
  ["two new hosts", [create(checked("a", 1)), create(checked("b", 1))], [`+ ${tcp(1)}`]],
  ["a host that joins a check", [same(checked("a", 1)), create(checked("b", 1))], []],
  ["one of two hosts that moves", [same(checked("a", 1)), update(checked("b", 1), checked("b", 2))], [`+ ${tcp(2)}`]],
  ["both", ["a", "b"].map((name) => update(checked(name, 1), checked(name, 2))), [`- ${tcp(1)} (hc1)`, `+ ${tcp(2)}`]],
  ["a check that passes to another host", [remove(checked("a", 1)), create(checked("b", 1))], []],
  ["a second address", [update(checked("a", 1), checked("a", 1, 2))], [`+ ${tcp(2)}`, "+ healthy while any of 2 others is"]],
  ["a deletion", [remove(checked("a", 1))], [`- ${tcp(1)} (hc1)`]],
  ["a pending address", [update(checked("a", 1), checked("a"))], []],
  ["a refusal", [create({ ...checked("zz", 1), onConflict: "warn" })], []],
  ["an unknown address", [update(checked("a", 1), { ...checked("a"), targets: ENGINE_UNKNOWN })],
    [`- ${tcp(1)} (hc1)  [uncertain]`, "+ (known after apply)  [uncertain]"]],
  ["a secret address", [remove(secret(checked("a", 1), "targets"))], ["- (hc1)"]],
  ["secret settings", [create(secret({ ...checked("a", 1), healthCheck: { path: "/key" } }, "healthCheck"))], ["+ [secret]  [uncertain]"]],
])("diff shows the checks of %s", async (_, steps, lines) => {
  const { stdout, code } = await diff(steps);
  expect([code, marked(stdout.split(/^health checks/m)[1] ?? "")], stdout).toEqual([0, lines]);
});

test("diff tells a set's check by its id, if it has one yet", async () => {
  const steps = [update(checked("a", 1), checked("a", 2))];
  const { zones, healthChecks } = JSON.parse((await diff(steps, "--format", "json")).stdout);
  const { before, after } = zones[0].changes[0];
  expect([before.routing.healthCheckId, after.routing.healthCheckId]).toEqual(["hc1", "(known after apply)"]);
  expect(healthChecks).toEqual([
    { action: "delete", id: "hc1", description: tcp(1) },
    { action: "create", description: tcp(2) },
  ]);
});

describe("in a live zone", () => {
  const explain = () => kubeRoute53(["explain", "www.example.com"]);
  const audit = async (zone = "example.com") => {
    const { code, stdout, stderr } = await kubeRoute53(["audit", "--zone", zone, "--format", "json"]);
    return [code, JSON.parse(stdout).findings.map(({ kind }) => kind), stderr];
  };

  test("explain shows each set's health", async () => {
    const { emulator, deploy } = await zoneWith();
    await deploy(BLUE, { ...checked("www", 1), healthCheck: { path: "/healthz" } });
    await deploy(GREEN, { ...checked("www", 2, 3), ...weighted("b") });
    const [blue, , , green] = emulator.healthChecks().map(({ Id }) => Id);
    for (const address of ["1.2.3.1", "1.2.3.2"]) emulator.setHealthy(address, false);
    const { stdout } = await explain();
    expect(stdout).toContain(`! ${blue} is unhealthy: HTTPS 1.2.3.1:443/healthz (0 of 6 checkers succeed; Failure:`);
    expect(stdout).toContain(`  ${green} is healthy (1 of 2 targets are healthy)`);

    emulator.deleteHealthCheck(blue);
    expect((await explain()).stdout).toMatch(
      new RegExp(`! ${blue} is missing[^]*pulumi up  # in the stack of "${BLUE}"`),
    );
    expect(await audit()).toEqual([0, ["missing-health-check"], ""]);

    emulator.addFault({ kind: "denied", action: "ListHealthChecks", times: Infinity });
    const warning = expect.stringMatching(/^warning: Health checks are left out.*Allow route53:ListHealthChecks/);
    expect(await explain()).toMatchObject({ code: 0, stderr: warning });
    expect(await audit()).toEqual([0, [], warning]);
  });

  test("audit finds the checks that were made for its zone and are left over", async () => {
    const { emulator, deploy } = await zoneWith([], { zones: [{ name: "example.com" }, { name: "example.org" }] });
    await deploy(BLUE, checked("www", 1));
    await deploy(BLUE, checked("api", 2, 3));
    expect(await audit()).toEqual([0, [], ""]);
    editZone(emulator, "example.com", ["delete api.example.com A [id=a]", "delete _pulumi-owner.api.example.com TXT"]);
    expect(await audit()).toEqual([1, Array(3).fill("left-over-health-check"), ""]);
    expect(await audit("example.org")).toEqual([0, [], ""]);
  });
});
