// The hosts that go without what their sources ask for. The watcher lists the same ones as not published.
import type { DerivedRecord } from "../../kubernetes/derive";
import { skipsOf, type Warning } from "../../kubernetes/warning";
import type { DnsRecord } from "../record/dns-record";
import { peek } from "../sdk/internals";
import type { SkippedHost } from "./args";

const REFUSALS: Readonly<Record<string, string>> = {
  blocked:
    "Its record is not as asked for: somebody else has the name, Route 53 refuses the change, or a new routing policy " +
    "waits for other stacks. What it had published stays live. Use another host if the name is taken. The warning of " +
    "`pulumi up` names the cause.",
  unmanaged: "An equal record was there already, and will not follow this object. To take it over, set `adopt`.",
};

/** Why a record of this status is not the component's to change, if it is not. */
export const refusalFor = (status: unknown): string | undefined => REFUSALS[String(status)];

export function isUnpublished({ skipped, kind, hostname }: Warning): boolean {
  return skipped ?? (kind === "pending" && hostname !== undefined);
}

export function skippedBy(warnings: readonly Warning[]): SkippedHost[] {
  return skipsOf(warnings.filter(isUnpublished).map((warning) => ({ ...warning, skipped: true })));
}

/** What the zone has refused. That is known only once the records are written. */
export async function refusedAmong(made: ReadonlyMap<DerivedRecord, DnsRecord>): Promise<Warning[]> {
  const warnings = [...made].map(async ([{ hostname, endpoints, secretName }, child]): Promise<Warning[]> => {
    // A registration that failed has been reported already.
    const reason = refusalFor(await peek(child.status).then(({ value }) => value, Boolean));
    if (reason === undefined) return [];
    const sources = endpoints.map(({ source }) => ({ ...source, secretNames: secretName }));
    return sources.map((source) => ({ kind: "rival", hostname, sources: [source], reason, skipped: true }));
  });
  return (await Promise.all(warnings)).flat();
}
