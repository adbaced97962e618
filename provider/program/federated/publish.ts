// One run of a `FederatedDns`: three records for each cluster.
import * as pulumi from "@pulumi/pulumi";
import { UserError } from "../../base/errors";
import { defined } from "../../dns/schema";
import { isKnown, toEngine, UNKNOWN, type OrUnknown } from "../../dns/unknown";
import { absent, hostsOf } from "../../kubernetes/guard/deletions";
import type { Remembered } from "../../kubernetes/guard/remembered";
import { contributionsOf, LEVELS, memberWarning } from "../../kubernetes/federation";
import { childOptions, keepChild, waitOnce } from "../component/children";
import { childrensClaims, claimsIn } from "../component/claimed";
import { warn, warnIncomplete } from "../component/incomplete";
import { hostnamesOutput, memoryOutput, pastOf } from "../component/memory";
import { resolveZone } from "../component/shared";
import { hasSkippedUpstream } from "../component/upstream";
import type { DnsRecordArgs } from "../record/args";
import { DnsRecord } from "../record/dns-record";
import { instructed } from "../record/instructions";
import { faultsError, withoutSecrets } from "../sdk/program-error";
import { peek } from "../sdk/internals";
import type { FederatedDnsArgs } from "./args";
import { readClusters, type Clusters } from "./clusters";

const DEFAULT_TTL = 180;

interface Published {
  readonly records: DnsRecord[];
  readonly hostnames: pulumi.Output<string[]>;
  readonly memory: unknown;
}

interface Run {
  readonly component: pulumi.Resource;
  readonly name: string;
  readonly args: FederatedDnsArgs;
  readonly opts: pulumi.ComponentResourceOptions;
  readonly clusters: Clusters;
}

const childOf = (cluster: string | undefined, level: string): string => `${cluster}/${level}`;

function createChildren(
  { component, name, args, opts, clusters }: Run,
  syncedByParent: boolean,
): Map<Remembered, DnsRecord> {
  const { zone, owner, adopt, aws, healthCheck } = args;
  const ttl = pulumi.output(args.ttl).apply((seconds) => seconds ?? DEFAULT_TTL);
  const children = new Map<Remembered, DnsRecord>();
  for (const member of clusters.members ?? []) {
    const secret = clusters.secret || member.secret;
    const hidden = <T>(value: OrUnknown<T>): pulumi.Input<T> =>
      (secret ? pulumi.secret(toEngine(value)) : toEngine(value)) as pulumi.Input<T>;
    const options = pulumi.mergeOptions(childOptions(component, opts), { dependsOn: [...member.resources] });
    for (const { level, ...contribution } of contributionsOf(clusters.federation, member)) {
      const record = defined({
        ...toEngine(contribution),
        name: hidden(contribution.name),
        targets: pulumi.all([...member.traces]).apply(() => hidden(contribution.targets)),
        whenEmpty: contribution.whenEmpty && hidden(contribution.whenEmpty),
        ...{ zone, owner, adopt, aws, ttl, healthCheck, shared: true },
      }) as DnsRecordArgs;
      const child = childOf(member.name, level);
      const instructions = { quiet: true, contributor: member.name, syncedByParent };
      const hostname = isKnown(contribution.name) ? contribution.name : undefined;
      const remembered = defined({ child, hostname, secret: secret || undefined });
      children.set(remembered, new DnsRecord(`${name}/${child}`, instructed(record, instructions), options));
    }
  }
  return children;
}

/** The children that the zone's claims tell of. */
async function claimedChildren({ component, name, args, opts, clusters }: Run): Promise<Remembered[]> {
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

export async function publish(
  component: pulumi.Resource,
  name: string,
  args: FederatedDnsArgs,
  opts: pulumi.ComponentResourceOptions,
): Promise<Published> {
  const title = `FederatedDns "${name}"`;
  const clusters = await readClusters(args);
  const { members, faults } = clusters;
  if (faults.length > 0) throw faultsError(title, await withoutSecrets(faults, args));
  for (const warning of members?.map(memberWarning) ?? []) if (warning) warn(component, warning);

  const run = { component, name, args, opts, clusters };
  const syncedByParent = (await peek(args.waitForSync)).value === true;
  const children = createChildren(run, syncedByParent);
  const wanted = [...children.keys()];
  const records = [...children.values()];

  const past = await pastOf(component, name);
  const incomplete = !members || (await hasSkippedUpstream(past, wanted, args, ["source", "targets"]));
  const remembered = incomplete ? (past.memory?.records ?? (await claimedChildren(run))) : [];
  const kept = absent(remembered, wanted);
  if (incomplete) warnIncomplete(component, "Its clusters are not known yet");
  records.push(...kept.map((record) => keepChild(name, record, childOptions(component, opts))));

  if (syncedByParent) waitOnce(component, name, records);
  const hasAllNames = !incomplete && wanted.every(({ hostname }) => hostname !== undefined);
  const secret = clusters.secret || wanted.some((record) => record.secret);
  return {
    records,
    hostnames: hostnamesOutput(hasAllNames ? hostsOf(wanted) : undefined, secret),
    memory: memoryOutput(incomplete && !past.memory ? undefined : { records: [...wanted, ...kept] }),
  };
}
