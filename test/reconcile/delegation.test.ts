import { expect, test } from "vitest";
import { systemClock } from "../../provider/base/clock";
import { findDelegation } from "../../provider/reconcile/delegation";
import { ZoneRecords } from "../../provider/reconcile/zone-records";
import { HostedZone } from "../../provider/testing/hosted-zone";
import { parseLine } from "../support/record-lines";

test("the delegation over many records is found in the page that they need anyway", async () => {
  const zone = { id: "Z1", name: "example.com", private: false };
  const hosted = new HostedZone(zone);
  hosted.apply([{ Action: "CREATE", ResourceRecordSet: parseLine("team.example.com NS ns.example.net", zone.id) }]);
  let requests = 0;
  const listRecordSets = async (_, cursor) => (requests++, hosted.list({ ...cursor, maxItems: 300 }));
  const records = new ZoneRecords({ listRecordSets }, zone, systemClock, 1000);

  const found = [];
  for (const label of ["team", "a.team", "a.b.team", "www", "a.www"]) {
    found.push(await findDelegation(records, `${label}.example.com`, [{ type: "A" }, { type: "AAAA" }]));
    if (label !== "team") await records.view(`${label}.example.com`);
  }
  expect(found).toEqual([...Array(3).fill("team.example.com"), undefined, undefined]);
  expect(await findDelegation(records, "team.example.com", [{ type: "NS" }])).toBeUndefined();
  expect(requests).toBe(1);
  // The delegation's own marker may stand at its hashed name, which is not on that page.
  await records.view("team.example.com");
  expect(requests).toBe(4);
});
