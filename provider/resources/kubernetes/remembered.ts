// Between the records that derivation gives and those that the component remembers.
import { defined } from "../../dns/schema";
import { childName } from "../../kubernetes/child-name";
import type { Remembered } from "../../kubernetes/deletions";
import type { DerivedRecord } from "../../kubernetes/derive";
import type { Live } from "../../kubernetes/live";
import type { Outcome } from "../../kubernetes/outcome";

type Identity = Pick<Remembered, "zone" | "type" | "setIdentifier" | "secret"> & { readonly hostname: string };

/** With no zone, it is taken to be in a public one. */
export function named({ hostname, zone, type, setIdentifier, secret }: Identity): Remembered {
  const child = childName("", { hostname, private: zone?.private ?? false, type, setIdentifier, secret }).slice(1);
  return defined({ child, hostname, zone, type, setIdentifier, secret: secret || undefined });
}

/** What a child that has had no values in this run has in DNS. One that waits for its source cannot tell. */
function publishedBefore({ standing = "none" }: DerivedRecord): boolean | undefined {
  return standing === "none" || standing === "published" ? standing === "published" : undefined;
}

/** A namespace comes to hold a host by publishing it, not by asking first. */
export function toRemember(record: DerivedRecord): Live {
  const { outcome, secretName, retain, holder, live } = record;
  const {
    namespace,
    draft,
    isExempt,
    heard = record.endpoints,
  } = outcome instanceof Promise ? ({} as Partial<Outcome>) : outcome;
  const publishes = Boolean(draft?.sets.length);
  return defined({
    ...named({ ...record, secret: secretName }),
    namespace: publishes || namespace === holder ? namespace : undefined,
    sources: [...new Set(heard.map(({ source }) => source.label))].sort(),
    retain: retain || undefined,
    published: publishes ? (isExempt ? undefined : true) : publishedBefore(record),
    fromCluster: publishes ? heard.some(({ origin }) => origin === "cluster") || undefined : live?.fromCluster,
  });
}
