// Between the records that derivation gives and those that the component remembers.
import type * as pulumi from "@pulumi/pulumi";
import { unlessInvalid } from "../../base/errors";
import { isRecordType } from "../../dns/record-type";
import { defined } from "../../dns/schema";
import { parseTarget } from "../../dns/targets";
import { closestZones } from "../../dns/zone";
import { childName, type Holders, type RecordIdentity } from "../../kubernetes/child-name";
import type { Remembered } from "../../kubernetes/deletions";
import type { DerivedRecord } from "../../kubernetes/derive";
import { textAt } from "../../kubernetes/manifest";
import { claimedChildren, type Claimed } from "../component/claimed";
import type { Past } from "../component/memory";
import type { ResolvedZone } from "../component/shared";

type Identity = Pick<DerivedRecord, "hostname" | "zone" | "type" | "setIdentifier"> & { readonly secret?: boolean };

function named({ hostname, zone, type, setIdentifier, secret }: Identity): Remembered {
  const child = childName("", { hostname, private: zone.private, type, setIdentifier, secret }).slice(1);
  return defined({ child, hostname, zone, type, setIdentifier, secret: secret || undefined });
}

const keyOf = ({ hostname, private: isPrivate, type, setIdentifier }: Partial<RecordIdentity>): string =>
  JSON.stringify([hostname, isPrivate, type, setIdentifier]);

export function holdersIn(records: readonly Remembered[]): Holders {
  const held = new Map(records.map((one) => [keyOf({ ...one, private: one.zone?.private }), one.namespace]));
  return (identity) => held.get(keyOf(identity));
}

/** A namespace comes to hold a host by publishing it, not by asking first. */
export function toRemember(record: DerivedRecord, holders: Holders): Remembered {
  const { outcome, endpoints, secretName, zone, retain } = record;
  const { namespace, draft } = outcome instanceof Promise ? { namespace: undefined, draft: undefined } : outcome;
  const holds = Boolean(draft?.sets.length) || namespace === holders({ ...record, private: zone.private });
  return defined({
    ...named({ ...record, secret: secretName }),
    namespace: holds ? namespace : undefined,
    sources: [...new Set(endpoints.map(({ source }) => source.label))].sort(),
    retain: retain || undefined,
  });
}

export function searchMarkers(
  component: pulumi.Resource,
  name: string,
  zones: readonly ResolvedZone[],
): Promise<Claimed[] | undefined> {
  return claimedChildren(component, name, zones, ({ family, setIdentifier }, hostname, zone) => {
    const type = family !== "A" && isRecordType(family) ? family : undefined;
    return [false, true].map((secret) => named({ hostname, zone, type, setIdentifier, secret }));
  });
}

/** The usual children for those of the last run's hosts that no known record has, as one that was pending has no claim. */
export function likelyChildren(
  { hostnames }: Past,
  known: readonly Remembered[],
  zones: readonly ResolvedZone[],
  routing: unknown,
): Remembered[] {
  const accounted = new Set(known.map(({ hostname }) => hostname));
  const groups = [false, true].map((isPrivate) =>
    zones.map(({ zone }) => zone).filter((zone) => zone.private === isPrivate),
  );
  const setIdentifier = textAt(routing, "setIdentifier");
  return hostnames
    .filter((hostname) => !accounted.has(hostname))
    .flatMap((hostname) =>
      groups.flatMap((group) => closestZones(hostname, group)).map((zone) => named({ hostname, zone, setIdentifier })),
    );
}

export function isContested({ endpoints }: DerivedRecord): boolean {
  return new Set(endpoints.flatMap(({ source }) => source.namespace ?? [])).size > 1;
}

/** With no memory to say so, a contested host is taken to be of the one namespace whose targets are live. */
export function withLiveNamespaces(claimed: readonly Claimed[], records: readonly DerivedRecord[]): Remembered[] {
  const live = new Map(
    claimed.map(({ child, sets }) => [child, sets.flatMap((set) => set.values ?? set.alias?.dnsName ?? [])]),
  );
  return records.filter(isContested).map((record) => {
    const identity = named({ ...record, secret: record.secretName });
    const isLive = (target: string): boolean =>
      live.get(identity.child)?.includes(unlessInvalid(() => parseTarget(target.trim())) ?? target) ?? false;
    const serving = record.endpoints.filter(({ targets }) => targets.some(isLive));
    const [namespace, rival] = new Set(serving.map(({ source }) => source.namespace));
    return { ...identity, namespace: rival === undefined ? namespace : undefined };
  });
}
