// What an `aws.route53.Record` has stored. An alias makes a record an update of that resource, so the engine hands
// over its inputs and outputs once, and never calls the AWS provider about it again.
import { unlessInvalid } from "../base/errors";
import { ARGUMENT_SCHEMAS, storedValuesSchema } from "../dns/argument-schemas";
import { absoluteName, aliasOf, routingOf, valuesOf, type AwsRecord } from "../dns/aws-record";
import { canonicalName } from "../dns/name";
import type { RecordSet } from "../dns/record-set";
import { familyOf, type RecordType } from "../dns/record-type";
import { defined } from "../base/defined";
import { containsUnknown } from "../dns/unknown";
import { asArgument } from "../dns/value-arguments";
import { selectorOf } from "../dns/zone";
import { digestOf } from "../ownership/lost-claim";
import { slotOf, wantIn, type Inputs } from "./inputs";
import type { Outputs } from "./state";
import type { Located, ZoneHints } from "./zone-hints";

export function isAwsRecord(props: object): boolean {
  return "zoneId" in props && !("__context" in props);
}

/** The set that it wrote. What cannot be read is left out, and then no live set is the same. */
function setOf(record: AwsRecord): RecordSet {
  const type = record.type as RecordType;
  const alias = ARGUMENT_SCHEMAS.alias.safeParse(unlessInvalid(() => aliasOf(record))).data as RecordSet["alias"];
  const routing = ARGUMENT_SCHEMAS.routing.safeParse(unlessInvalid(() => routingOf(record))).data;
  const values = storedValuesSchema(type).safeParse(unlessInvalid(() => valuesOf(record))).data;
  return defined({ type, routing, ...(alias ? { alias } : { ttl: record.ttl as number, values }) });
}

/** The evidence that a live set is the one that it wrote. See `PutRequest.former`. */
export const formerOf = (record: AwsRecord): string[] => [digestOf(setOf(record))];

const zoneIdOf = ({ zoneId }: AwsRecord): string | undefined =>
  selectorOf(ARGUMENT_SCHEMAS.zone.safeParse({ id: zoneId }).data).id;

/** Its inputs as the arguments of the record that `next` moves it to, for `ignoreChanges` to copy. */
export async function formerArguments(hints: ZoneHints, record: AwsRecord, next: Located): Promise<object> {
  const zone = await hints.find({ ...next, name: "", zone: zoneIdOf(record) });
  const name = zone ? absoluteName(String(record.name), zone.name) : next.name;
  const { values, ...set } = setOf(record);
  return { ...set, name, zone: { id: record.zoneId }, values: values?.map((value) => asArgument(set.type, value)) };
}

/** Which record its outputs stand for. */
export interface AwsPlace {
  readonly zoneId?: string;
  readonly name: string;
  readonly type: string;
  readonly setIdentifier?: string;
}

export function placeOf(record: AwsRecord): AwsPlace {
  const { type, setIdentifier } = record as Pick<AwsPlace, "type" | "setIdentifier">;
  const name = canonicalName(String(record.fqdn));
  return defined({ zoneId: zoneIdOf(record), name, type, setIdentifier: setIdentifier || undefined });
}

export function publishesAt(outputs: Outputs, { zoneId, name, type, setIdentifier }: AwsPlace): boolean {
  if (outputs.zoneId !== zoneId || outputs.name !== name) return false;
  const want = wantIn(outputs, outputs.__state.zone);
  // A pending record keeps sets that its arguments do not show.
  const hasType = want.pending ? want.family === familyOf(type) : want.sets.some((set) => set.type === type);
  return hasType && want.setIdentifier === setIdentifier;
}

/** The arguments that are known to ask for another record altogether. Then there is nothing to move. */
export async function departures(hints: ZoneHints, record: AwsRecord, next: Inputs): Promise<string[]> {
  const { zoneId, name, type } = placeOf(record);
  const zone = await hints.find(next);
  const differs = {
    name: next.name !== name,
    type: slotOf(next).family !== familyOf(type),
    zone: zone && zone.id !== zoneId,
  };
  return (["name", "type", "zone"] as const).filter((key) => differs[key] && !containsUnknown(next[key]));
}
