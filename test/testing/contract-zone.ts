// The zone that the contract tests run in: the emulator's, or the real one named in ROUTE53_CONTRACT_ZONE_ID.
import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { Route53 } from "@aws-sdk/client-route-53";
import { vi } from "vitest";
import { startEmulator } from "../../provider/testing";
import { clientFor, remove } from "./changes";

const REAL_ZONE_ID = process.env.ROUTE53_CONTRACT_ZONE_ID;
export const onAws = Boolean(REAL_ZONE_ID);

async function connect() {
  if (onAws) {
    const region = process.env.AWS_REGION ?? "us-east-1";
    const client = new Route53({ region, maxAttempts: 10 });
    return { id: REAL_ZONE_ID, client, impatient: new Route53({ region, maxAttempts: 1 }) };
  }
  const emulator = await startEmulator({ zones: [{ name: "example.com", id: "ZCONTRACT" }] });
  const client = clientFor(emulator);
  return { id: "ZCONTRACT", client, impatient: client, emulator };
}

export async function openContractZone() {
  const { id, client, impatient, emulator } = await connect();
  const details = await client.getHostedZone({ Id: id });
  const root = `contract-${randomBytes(6).toString("hex")}.${details.HostedZone.Name}`;
  let places = 0;

  const change = (Changes, via = client) =>
    via.changeResourceRecordSets({ HostedZoneId: id, ChangeBatch: { Changes } });
  const page = (query) => client.listResourceRecordSets({ HostedZoneId: id, ...query });

  /** The sets at `name` and below it, which are contiguous in a listing. */
  async function under(name, MaxItems = 300) {
    const sets = [];
    let cursor = { StartRecordName: name };
    for (;;) {
      const result = await page({ ...cursor, MaxItems });
      const inside = result.ResourceRecordSets.filter(({ Name }) => Name === name || Name.endsWith(`.${name}`));
      sets.push(...inside);
      if (!result.IsTruncated || inside.length < result.ResourceRecordSets.length) return sets;
      cursor = {
        StartRecordName: result.NextRecordName,
        StartRecordType: result.NextRecordType,
        StartRecordIdentifier: result.NextRecordIdentifier,
      };
    }
  }

  async function close() {
    try {
      const sets = await under(root);
      sets.sort((left, right) => Number(!left.AliasTarget) - Number(!right.AliasTarget));
      // A guardrail may hold on to one record; that must not keep the other batches.
      const failures = [];
      while (sets.length > 0) await change(sets.splice(0, 200).map(remove)).catch((error) => failures.push(error));
      if (failures.length > 0) throw failures[0];
    } catch (cause) {
      throw new Error(`Could not clean up. Delete the records under ${root} in zone ${id}.`, { cause });
    } finally {
      await emulator?.close();
    }
  }

  return {
    id,
    details,
    client,
    impatient,
    emulator,
    change,
    page,
    under,
    close,
    /** A name of its own for each test. */
    newName: () => `t${places++}.${root}`,
    /** Lets time pass. Against the emulator, only on a clock that the test has faked. */
    pass: async (ms) => (onAws ? sleep(ms) : vi.setSystemTime(Date.now() + ms)),
  };
}
