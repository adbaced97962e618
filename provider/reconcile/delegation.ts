// Whether the live zone has delegated a record's name away.
import { delegationOver, delegationPoints } from "../dns/delegation";
import type { RecordSet } from "../dns/record-set";
import { Answers } from "../route53/answers";
import type { ZoneRecords } from "./zone-records";

/** A name is looked at once in a run, however many records lie below it or write to it. */
const answersByZone = new WeakMap<ZoneRecords, Answers>();

/**
 * The name of the delegation that hides any of these sets from resolvers. Call it before the record's own read or
 * write: that then finds its page in the cache.
 */
export async function findDelegation(
  records: ZoneRecords,
  name: string,
  sets: readonly RecordSet[],
): Promise<string | undefined> {
  const answers = answersByZone.get(records) ?? new Answers();
  answersByZone.set(records, answers);
  const zoneName = records.zone.name;
  const nameServers = new Map<string, readonly string[] | undefined>();
  for (const point of sets.flatMap(({ type }) => delegationPoints({ name, type }, zoneName))) {
    const there = await answers.get(point, () => records.setsAt(point));
    nameServers.set(point, there.find(({ type }) => type === "NS")?.values);
  }
  return sets
    .map(({ type }) => delegationOver({ name, type }, zoneName, (point) => nameServers.get(point)))
    .find(Boolean);
}
