// What the component remembers of a record that derivation gives.
import { defined } from "../../dns/schema";
import { childName } from "./child-name";
import type { Remembered } from "./remembered";
import type { Decided, RecordOutcome } from "../decide/outcome";

/** What a child that has had no values in this run has in DNS. One that waits for its source cannot tell. */
function publishedBefore({ standing = "none" }: Decided): boolean | undefined {
  return standing === "none" || standing === "published" ? standing === "published" : undefined;
}

/** A namespace comes to hold a host by publishing it, not by asking first. */
export function toRemember(record: Decided, salt: string | undefined): Remembered {
  const { hostname, zone, type, setIdentifier, outcome, secretName, retain, holder, live } = record;
  const {
    namespace,
    draft,
    isExempt,
    heard = record.endpoints,
  } = outcome instanceof Promise ? ({} as Partial<RecordOutcome>) : outcome;
  const publishes = Boolean(draft?.sets.length);
  return defined({
    child: childName("", { hostname, private: zone.private, type, setIdentifier, secret: secretName, salt }).slice(1),
    ...{ hostname, zone, type, setIdentifier },
    secret: secretName || undefined,
    namespace: publishes || namespace === holder ? namespace : undefined,
    sources: [...new Set(heard.map(({ source }) => source.label))].sort(),
    retain: retain || undefined,
    published: publishes ? (isExempt ? undefined : true) : publishedBefore(record),
    fromCluster: publishes ? heard.some(({ origin }) => origin === "cluster") || undefined : live?.fromCluster,
  });
}
