// Between the records that derivation gives and those that the component remembers.
import { defined } from "../../dns/schema";
import { childName } from "../../kubernetes/child-name";
import type { Remembered } from "../../kubernetes/deletions";
import type { DerivedRecord } from "../../kubernetes/derive";

type Identity = Pick<Remembered, "zone" | "type" | "setIdentifier" | "secret"> & { readonly hostname: string };

/** With no zone, it is taken to be in a public one. */
export function named({ hostname, zone, type, setIdentifier, secret }: Identity): Remembered {
  const child = childName("", { hostname, private: zone?.private ?? false, type, setIdentifier, secret }).slice(1);
  return defined({ child, hostname, zone, type, setIdentifier, secret: secret || undefined });
}

/** A namespace comes to hold a host by publishing it, not by asking first. */
export function toRemember(record: DerivedRecord): Remembered {
  const { outcome, endpoints, secretName, retain } = record;
  const { namespace, draft } = outcome instanceof Promise ? { namespace: undefined, draft: undefined } : outcome;
  const holds = Boolean(draft?.sets.length) || namespace === record.holder;
  return defined({
    ...named({ ...record, secret: secretName }),
    namespace: holds ? namespace : undefined,
    sources: [...new Set(endpoints.map(({ source }) => source.label))].sort(),
    retain: retain || undefined,
  });
}
