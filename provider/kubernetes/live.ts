// What the component has published before. It decides who holds a name, and what stays where a default has changed.
import { unlessInvalid } from "../base/errors";
import type { RecordSet } from "../dns/record-set";
import { parseTarget } from "../dns/targets";
import type { RecordIdentity } from "./child-name";
import type { Remembered } from "./deletions";
import type { Endpoint } from "./endpoint";

/** A record from the component's memory, or one found in the zone's claims, which has `sets` but no sources. */
export interface Live extends Remembered {
  readonly sets?: readonly RecordSet[];
}

export function identityKey({ hostname, private: isPrivate, type, setIdentifier }: Partial<RecordIdentity>): string {
  return JSON.stringify([hostname, isPrivate, type, setIdentifier]);
}

export function liveByIdentity(live: readonly Live[] = []): Map<string, Live> {
  return new Map(live.map((one) => [identityKey({ ...one, private: one.zone?.private }), one]));
}

/** The namespace that has a record live. A claim does not name it, so there it is the one whose targets are live. */
export function holderOf({ namespace, sets }: Live, endpoints: readonly Endpoint[]): string | undefined {
  if (namespace !== undefined || sets === undefined) return namespace;
  const values = new Set(sets.flatMap((set) => set.values ?? set.alias?.dnsName ?? []));
  const isLive = (target: string): boolean => values.has(unlessInvalid(() => parseTarget(target.trim())) ?? target);
  const [serving, rival] = new Set(
    endpoints.filter(({ targets }) => targets.some(isLive)).map(({ source }) => source.namespace),
  );
  return rival === undefined ? serving : undefined;
}
