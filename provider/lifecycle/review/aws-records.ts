// `aws.route53.Record` deletes by name and type, whoever holds the record by then. So while a record moves to a
// `DnsRecord`, removing the old resource deletes it.
import { z } from "zod";
import { canonicalName } from "../../dns/name";
import type { RecordSet } from "../../dns/record-set";
import { defined } from "../../dns/schema";
import { unlistedSet } from "../../reconcile/placeholders";
import type { ShownResource } from "./shown";

export const AWS_RECORD_TYPE = "aws:route53/record:Record";
export const RETAIN_ADVICE = "deploy `retainOnDelete: true` on it first";

const schema = z.object({
  fqdn: z.string(),
  zoneId: z.string(),
  type: z.string(),
  setIdentifier: z.string().optional().catch(undefined),
  ttl: z.number().optional().catch(undefined),
  records: z.array(z.string()).min(1).optional().catch(undefined),
});

/** What the delete of an `aws.route53.Record` removes, as far as its state shows. */
export function awsRecordOf({
  inputs,
  outputs,
}: ShownResource): { name: string; zoneId: string; set: RecordSet } | undefined {
  const { data } = schema.safeParse({ fqdn: inputs.name, ...inputs, ...outputs });
  if (!data) return undefined;
  const { fqdn, zoneId, type, setIdentifier, ttl, records } = data;
  const routing = setIdentifier ? { setIdentifier } : undefined;
  const set =
    records && ttl !== undefined ? { ttl, routing, values: records } : unlistedSet({ family: "" }, routing, 0);
  return { name: canonicalName(fqdn), zoneId, set: defined({ ...set, type }) };
}
