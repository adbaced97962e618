// `aws.route53.Record` deletes by name and type, whoever holds the record by then. So where a record moves to a
// resource of another name, removing the old resource deletes it.
import { z } from "zod";
import { printable } from "../../base/errors";
import { absoluteName, type AwsRecord } from "../../dns/aws-record";
import { canonicalName } from "../../dns/name";
import { familyOf } from "../../dns/record-type";
import { defined } from "../../dns/schema";
import { HIDDEN, LATER_TTL, UNLISTED } from "../placeholders";
import { placeOf as awsPlaceOf, publishesAt } from "../../lifecycle/aws-state";
import type { Outputs } from "../../lifecycle/state";
import { describeResource, slotOf } from "../../lifecycle/inputs";
import type { ReviewItem } from ".";
import type { Step } from "./shown";
import { placeOf } from "./stated";

const RETAIN_ADVICE = "deploy `retainOnDelete: true` on it first";

const schema = z.object({
  fqdn: z.string(),
  zoneId: z.string(),
  type: z.string(),
  setIdentifier: z.string().optional().catch(undefined),
  ttl: z.number().catch(LATER_TTL),
  records: z.array(z.string()).min(1).catch([UNLISTED]),
});

/** Whether a step only removes a marker, since one of these AWS resources takes its record back. */
export function isHandedOver({ old, next, stays }: Step, takers: readonly AwsRecord[]): boolean {
  const zone = old?.__state?.zone;
  if (!zone || next || stays) return false;
  const places = takers.map((inputs) => awsPlaceOf({ ...inputs, fqdn: absoluteName(String(inputs.name), zone.name) }));
  return places.some((place) => publishesAt(old as Outputs, place));
}

/** What the delete of an `aws.route53.Record` with these properties does at a name that a `DnsRecord` declares. */
export function awsDeletion(urn: string, props: object, steps: readonly Step[], hidesSames: boolean): ReviewItem[] {
  const { data } = schema.safeParse(props);
  if (!data) return [];
  const { zoneId, type, setIdentifier, ttl, records: values } = data;
  const name = canonicalName(data.fqdn);
  const subject = `aws.route53.Record ${describeResource(urn)}`;
  const declaring = steps
    .flatMap(({ stays, old, next }) => (stays ? old : next) ?? [])
    .filter((one) => one.name === name && [placeOf(one).zone.id ?? zoneId, HIDDEN].includes(zoneId));
  if (!declaring[0]) {
    const message =
      `Deleting ${subject} deletes ${printable(`${name} ${type}`)}. If a DnsRecord has taken that over, ` +
      `${RETAIN_ADVICE}. A preview with --show-sames tells.`;
    return hidesSames ? [{ urn, message }] : [];
  }
  const before = defined({ type, ttl, values, routing: setIdentifier ? { setIdentifier } : undefined });
  const taken = declaring.some((one) => slotOf(one).family === familyOf(type));
  const note = taken ? `by ${subject}; to keep it, ${RETAIN_ADVICE}` : `by ${subject}`;
  return [{ zone: { id: zoneId, ...placeOf(declaring[0]).zone }, action: "delete", name, before, shared: false, note }];
}
