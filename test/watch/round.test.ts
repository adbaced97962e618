// The watcher's writes of records that a run has left blocked.
import { expect, test } from "vitest";
import { Round } from "../../provider/watch/round";
import { harness } from "../lifecycle/harness";
import { ZONE } from "./briefing";

const east = (address, routing) => ({ targets: [address], routing: { setIdentifier: "east", ...routing } });

/** One round's write of the resource `www`, and what it logs. */
function ahead(zone, args) {
  const lines = [];
  const surroundings = { isCurrent: async () => true, random: () => "1", say: (line) => lines.push(line) };
  const round = new Round({ get: async () => zone.newAccount() }, surroundings);
  return zone.together(async ({ check }) => {
    const inputs = await check("www", { ...args, onConflict: "warn" });
    const scope = { zone: ZONE, connection: {}, __context: inputs.__context };
    return { ...(await round.put({ scope, inputs, sending() {} })), lines };
  });
}

test("a record that waits for a change of policy follows its address, and the log says so", async () => {
  const zone = harness();
  await zone.create("www", { stack: "green", targets: ["192.0.2.9"], routing: { setIdentifier: "west", weight: 1 } });
  const record = await zone.create("www", east("192.0.2.1", { weight: 1 }));
  await zone.update(record, east("192.0.2.1", { region: "us-east-1" }));

  const moved = east("192.0.2.2", { region: "us-east-1" });
  const lines = [expect.stringMatching(/^~ www.example.com A 192.0.2.1 .*-> 192.0.2.2/)];
  expect(await ahead(zone, moved)).toMatchObject({ status: "blocked", hasChanged: true, lines });
  expect(await ahead(zone, moved)).toMatchObject({ status: "blocked", hasChanged: false, lines: [] });
});

test("a blocked record with a health check is tried again by reads alone", async () => {
  const zone = harness(["www.example.com A 192.0.2.9"]);
  const args = { ...east("1.2.3.1", { weight: 1 }), healthCheck: {} };
  await zone.create("www", { ...args, onConflict: "warn" });
  zone.calls.batches.length = zone.calls.checks.length = 0;
  expect(await ahead(zone, args)).toMatchObject({ status: "blocked", hasChanged: false });
  expect([zone.calls.batches, new Set(zone.calls.checks)]).toEqual([[], new Set(["ListHealthChecks"])]);
});
