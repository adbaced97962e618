import * as pulumi from "@pulumi/pulumi";
import { UserError } from "../../base/errors";
import { defined } from "../../base/defined";
import { isKnown, toEngine, UNKNOWN, type OrUnknown } from "../../dns/unknown";
import { contributionsOf, LEVELS, memberWarning } from "../../kubernetes/federation";
import { absent, hostsOf } from "../../kubernetes/guard/deletions";
import type { Remembered } from "../../kubernetes/guard/remembered";
import { childRecord, keepChild, waitOnce, warn, warnIncomplete, type Parent } from "../component/children";
import { childrensClaims, claimsIn } from "../component/claimed";
import { DnsComponent } from "../component/dns-component";
import { hostnamesOutput, memoryOutput, pastOf, type Published } from "../component/memory";
import { resolveZone } from "../component/shared";
import { hasSkippedUpstream } from "../component/upstream";
import type { DnsRecord } from "../record/dns-record";
import { peek } from "../sdk/internals";
import { faultsError, withoutSecrets } from "../sdk/program-error";
import type { FederatedDnsArgs } from "./args";
import { readClusters, type Clusters } from "./clusters";

type Run = Parent<FederatedDnsArgs>;

const DEFAULT_TTL = 180;

const childOf = (cluster: string | undefined, level: string): string => `${cluster}/${level}`;

/** Three records for each cluster. */
function createChildren(run: Run, clusters: Clusters, syncedByParent: boolean): Map<Remembered, DnsRecord> {
  const { zone, owner, adopt, aws, healthCheck } = run.args;
  const ttl = pulumi.output(run.args.ttl).apply((seconds) => seconds ?? DEFAULT_TTL);
  const children = new Map<Remembered, DnsRecord>();
  for (const member of clusters.members ?? []) {
    const secret = clusters.secret || member.secret;
    const hidden = <T>(value: OrUnknown<T>): pulumi.Input<T> =>
      (secret ? pulumi.secret(toEngine(value)) : toEngine(value)) as pulumi.Input<T>;
    for (const { level, ...contribution } of contributionsOf(clusters.federation, member)) {
      const record = defined({
        ...toEngine(contribution),
        name: hidden(contribution.name),
        targets: pulumi.all([...member.traces]).apply(() => hidden(contribution.targets)),
        whenEmpty: contribution.whenEmpty && hidden(contribution.whenEmpty),
        ...{ zone, owner, adopt, aws, ttl, healthCheck, shared: true },
      });
      const child = childOf(member.name, level);
      const instructions = { quiet: true, contributor: member.name, syncedByParent };
      const hostname = isKnown(contribution.name) ? contribution.name : undefined;
      const remembered = defined({ child, hostname, secret: secret || undefined });
      children.set(remembered, childRecord(run, child, record, instructions, { dependsOn: [...member.resources] }));
    }
  }
  return children;
}

/** The children that the zone's claims tell of. */
async function claimedChildren({ component, name, args, opts }: Run, clusters: Clusters): Promise<Remembered[]> {
  const { domain } = clusters.federation;
  const isChild = childrensClaims(component, name);
  try {
    const zone = await resolveZone(args.zone, args.aws, opts, domain === UNKNOWN ? undefined : domain);
    // Nothing tells whether a name came from a secret.
    const claimed = ((await claimsIn([zone], args.owner)) ?? []).flatMap(({ claim, hostname }) =>
      LEVELS.map((level) => ({ child: childOf(claim.contributor, level), hostname, secret: true })).filter(
        ({ child }) => isChild(claim, child),
      ),
    );
    // A cluster that has withdrawn from a name has a child there, but no claim.
    const members = new Set(claimed.map(({ child }) => child.split("/")[0]));
    const all = [...members].flatMap((member) => LEVELS.map((level) => ({ child: childOf(member, level) })));
    return [...claimed, ...absent(all, claimed)];
  } catch (error) {
    if (error instanceof UserError) return [];
    throw error;
  }
}

async function publish(run: Run): Promise<Published> {
  const { component, name, args } = run;
  const clusters = await readClusters(args);
  const { members, faults } = clusters;
  if (faults.length > 0) throw faultsError(`FederatedDns "${name}"`, await withoutSecrets(faults, args));
  for (const warning of members?.map(memberWarning) ?? []) if (warning) warn(run, warning);

  const syncedByParent = (await peek(args.waitForSync)).value === true;
  const children = createChildren(run, clusters, syncedByParent);
  const wanted = [...children.keys()];
  const records = [...children.values()];

  const past = await pastOf(component, name);
  const incomplete = !members || (await hasSkippedUpstream(past, wanted, args, ["source", "targets"]));
  const remembered = incomplete ? (past.memory?.records ?? (await claimedChildren(run, clusters))) : [];
  const kept = absent(remembered, wanted);
  if (incomplete) warnIncomplete(run, "Its clusters are not known yet");
  records.push(...kept.map((record) => keepChild(run, record)));

  if (syncedByParent) waitOnce(run, records);
  const hasAllNames = !incomplete && wanted.every(({ hostname }) => hostname !== undefined);
  const secret = clusters.secret || wanted.some((record) => record.secret);
  return {
    records,
    names: hostnamesOutput(hasAllNames ? hostsOf(wanted) : undefined, secret),
    memory: memoryOutput(incomplete && !past.memory ? undefined : { records: [...wanted, ...kept] }),
  };
}

/**
 * One service in several clusters, behind a global name, a name for each region and one for each availability zone.
 * A name with no healthy cluster points to the next wider one. Each cluster may be in a stack of its own.
 *
 * ```ts
 * new FederatedDns("web", {
 *   zone: "example.com", domain: "example.com", service: "web", namespace: "shop", federation: "prod",
 *   clusters: [{ name: "east", region: "us-east-1", availabilityZone: "us-east-1a", source: service }],
 * });
 * ```
 */
export class FederatedDns extends DnsComponent {
  /** The names that its clusters contribute to, sorted. */
  readonly hostnames: pulumi.Output<string[]>;
  /** Its records: for each cluster, one for the global name, one for its region and one for its zone. */
  readonly records: pulumi.Output<DnsRecord[]>;

  constructor(name: string, args: FederatedDnsArgs, opts: pulumi.ComponentResourceOptions = {}) {
    super("FederatedDns", name, opts);
    const part = this.outputsOf(publish({ component: this, name, args: { ...args }, opts }));
    this.hostnames = part(({ names }) => names);
    this.records = part(({ records }) => records);
    this.registerOutputs({ hostnames: this.hostnames, __memory: part(({ memory }) => memory) });
  }
}
