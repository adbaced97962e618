// `aws.route53.Record` deletes by name and type, whoever holds the record by then. So while a record moves to a
// `DnsRecord`, removing the old resource deletes it.
import { z } from "zod";
import { printable } from "../../base/errors";
import { canonicalName } from "../../dns/name";
import { familyOf } from "../../dns/record-type";
import { defined } from "../../dns/schema";
import { HIDDEN, unlistedSet } from "../../reconcile/placeholders";
import { describeResource, slotOf } from "../inputs";
import type { Findings } from "./findings";
import type { Step, StoredResource } from "./shown";
import { statedZoneOf } from "./stated";

export const AWS_RECORD_TYPE = "aws:route53/record:Record";
const RETAIN_ADVICE = "deploy `retainOnDelete: true` on it first";

const schema = z.object({
  fqdn: z.string(),
  zoneId: z.string(),
  type: z.string(),
  setIdentifier: z.string().optional().catch(undefined),
  ttl: z.number().optional().catch(undefined),
  records: z.array(z.string()).min(1).optional().catch(undefined),
});

/** What the delete of an `aws.route53.Record` does at a name that a `DnsRecord` declares. */
export function awsDeletion(resource: StoredResource, steps: readonly Step[], hidesSames: boolean): Findings {
  const { urn, inputs, outputs } = resource;
  const { data } = schema.safeParse({ fqdn: inputs.name, ...inputs, ...outputs });
  if (!data) return {};
  const { zoneId, type, setIdentifier, ttl, records } = data;
  const name = canonicalName(data.fqdn);
  const subject = `aws.route53.Record ${describeResource(urn)}`;
  const declaring = steps
    .flatMap(({ op, old, next }) => (op === "same" ? old : next) ?? [])
    .filter((one) => one.inputs.name === name && [statedZoneOf(one).id ?? zoneId, HIDDEN].includes(zoneId));
  if (!declaring[0]) {
    const message =
      `Deleting ${subject} deletes ${printable(`${name} ${type}`)}. If a DnsRecord has taken that over, ` +
      `${RETAIN_ADVICE}. A preview with --show-sames tells.`;
    return { warnings: hidesSames ? [{ urn, message }] : [] };
  }
  const set = records && ttl !== undefined ? { ttl, values: records } : unlistedSet({ family: "" });
  const before = defined({ ...set, type, routing: setIdentifier ? { setIdentifier } : undefined });
  const taken = declaring.some((one) => slotOf(one.inputs).family === familyOf(type));
  const note = taken ? `by ${subject}; to keep it, ${RETAIN_ADVICE}` : `by ${subject}`;
  const zone = { id: zoneId, ...statedZoneOf(declaring[0]) };
  return { changes: [{ zone, action: "delete", name, before, shared: false, note }] };
}
