// What a release that kept no memory would have remembered, inferred from its claims and its `hostnames` output.
import { unlessInvalid } from "../../base/errors";
import { parseTarget } from "../../dns/targets";
import { closestZones, type Zone } from "../../dns/zone";
import type { ClusterIdentity } from "../../kubernetes/cluster-identity";
import { hostsOf, type Remembered } from "../../kubernetes/deletions";
import type { DerivedRecord } from "../../kubernetes/derive";
import type { Endpoint } from "../../kubernetes/endpoint";
import { textAt } from "../../kubernetes/manifest";
import type { Claimed } from "../component/claimed";
import type { Past } from "../component/memory";
import type { ResolvedZone } from "../component/shared";
import { named } from "./remembered";

/** The part of a run that the inferences go by. */
interface Evidence {
  readonly past: Past;
  readonly records: readonly DerivedRecord[];
  readonly zones: { readonly resolved: readonly ResolvedZone[] };
  readonly checked: { readonly settings: { readonly routing?: unknown } };
  readonly cluster?: ClusterIdentity;
  readonly search: () => Promise<Claimed[] | undefined>;
}

/** It equals no cluster, so deletions wait for a confirmation. */
const SOME_OTHER_CLUSTER = { server: "other" };

/** Whether it has had no complete run since it was upgraded, made or replaced. */
export function isUnrecorded({ kind, memory }: Past): boolean {
  return kind === "unrecorded" || kind === "new" || memory?.cluster === "unrecorded";
}

/**
 * The usual children for those of the last run's hosts that no claim accounts for. A pending record has no claim, a
 * renamed component's claims bear its old name, and a zone may be unknown or no longer listed. A wrong guess makes a
 * child that stands for no record, and that the next complete run deletes.
 */
export function likelyChildren(
  { past, zones, checked }: Evidence,
  known: readonly Remembered[],
  wanted: readonly Remembered[],
): Remembered[] {
  if (past.kind !== "unrecorded") return [];
  const missing = new Set(past.hostnames);
  for (const hostname of hostsOf(known)) missing.delete(hostname);
  const stillWanted = wanted.filter(({ hostname = "" }) => missing.has(hostname));
  for (const hostname of hostsOf(stillWanted)) missing.delete(hostname);
  // Nothing tells which of them is the secret, and a child's name would give it away.
  if (past.hasSecrets) return stillWanted;

  const all = zones.resolved.map(({ zone }) => zone);
  const groups = [false, true].map((isPrivate) => all.filter((zone) => zone.private === isPrivate));
  const setIdentifier = textAt(checked.settings.routing, "setIdentifier");
  const guesses = [...missing].flatMap((hostname) => {
    const closest: (Zone | undefined)[] = groups.flatMap((group) => closestZones(hostname, group));
    return (closest.length > 0 ? closest : [undefined]).map((zone) => named({ hostname, zone, setIdentifier }));
  });
  return [...stillWanted, ...guesses];
}

/** Gives a test of whether an endpoint has a target that is live in the claims with that key. */
function liveIn(claimed: readonly Claimed[], by: "child" | "hostname"): (key: string, endpoint: Endpoint) => boolean {
  const live = new Set(
    claimed.flatMap((record) =>
      record.sets.flatMap((set) => set.values ?? set.alias?.dnsName ?? []).map((value) => `${record[by]} ${value}`),
    ),
  );
  return (key, { targets }) =>
    targets.some((target) => live.has(`${key} ${unlessInvalid(() => parseTarget(target.trim())) ?? target}`));
}

/** A cluster that has hosts, but serves none of the component's at its live address, is taken to be another. */
export async function likelyCluster(
  { past, cluster, records, search }: Evidence,
  remembered: readonly Remembered[],
): Promise<ClusterIdentity | undefined> {
  if (!cluster || !isUnrecorded(past)) return undefined;
  const claimed = (await search()) ?? [];
  const ours = new Set(hostsOf(remembered));
  const isLive = claimed.length > 0 ? liveIn(claimed, "hostname") : (hostname: string): boolean => ours.has(hostname);
  const served = records.flatMap(({ hostname, endpoints }) =>
    endpoints.filter(({ source }) => source.discovered).map((endpoint) => isLive(hostname, endpoint)),
  );
  return served.length === 0 || served.includes(true) ? cluster : SOME_OTHER_CLUSTER;
}

export function isContested({ endpoints }: DerivedRecord): boolean {
  return new Set(endpoints.flatMap(({ source }) => source.namespace ?? [])).size > 1;
}
