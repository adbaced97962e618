// From the component's arguments to the records that it will have.
import type * as pulumi from "@pulumi/pulumi";
import { printable, UserError } from "../../base/errors";
import { UNKNOWN } from "../../dns/unknown";
import { Cluster, objectKey } from "../../kubernetes/cluster";
import type { Discovered } from "../../kubernetes/discovery/discover";
import { textAt } from "../../kubernetes/manifest";
import { listed, type Notice } from "../../kubernetes/warning";
import { placeMentions, UNKNOWN_HOSTS, type Placement } from "../../kubernetes/placement";
import type { Content, Mention, Settings, Wish } from "../../kubernetes/endpoint";
import { statedContent, wishesOf } from "../../kubernetes/read";
import type { KubernetesDnsArgs } from "./args";
import { awaitsCreation, checkDiscovery, emptinessError, runDiscovery } from "./discovery";
import { checkSettings, type CheckedSettings } from "./settings";
import { readSources, type Sources, type Statement } from "./sources";
import { resolveZones, type Zones } from "./zones";
import { faultsError } from "../runtime/program-error";

/** A stated hostname, whose content comes once its source is ready. */
export interface LateWish extends Mention {
  readonly late: Promise<{ content: Content; notices: readonly Notice[] }>;
}

export interface Survey extends Placement<Wish | LateWish> {
  readonly checked: CheckedSettings;
  readonly zones: Zones;
  /** Warnings that concern no host, which `strict` leaves as warnings. */
  readonly remarks: readonly string[];
}

const NOTHING_DISCOVERED: Discovered = { objects: [], referred: [], absent: [], missingNamespaces: [] };
const UNDISCOVERED =
  "Discovery has to wait for `pulumi up`, so this preview is incomplete, and deletions that it shows may not happen.";
const NO_HOSTS =
  "None of its objects names a host, so it has no records. Give a Service the annotation " +
  "`external-dns.alpha.kubernetes.io/hostname`, pass `{ source, hostnames }`, or check the Ingress filters.";

function statedWishes(name: string, statement: Statement, cluster: Cluster, settings: Settings): LateWish[] {
  const setIdentifier = textAt(settings.routing, "setIdentifier");
  const late = statement.read().then(
    (object): Awaited<LateWish["late"]> =>
      object
        ? statedContent(object, cluster, settings)
        : { content: { source: statement, targets: [UNKNOWN], options: { ...settings, setIdentifier } }, notices: [] },
    (error: unknown) => {
      if (!(error instanceof UserError)) throw error;
      throw faultsError(`KubernetesDns "${name}"`, [{ property: `${statement.label}.source`, reason: error.message }]);
    },
  );
  return statement.hostnames.map((hostname) => ({ source: statement, hostname, stated: true, setIdentifier, late }));
}

function argumentNotices(unknown: readonly string[], { opaque }: Sources): Notice[] {
  const about = (label: string, reason: string): Notice => ({
    sources: [{ label, secretNames: false, secretValues: false }],
    reason,
  });
  const idsOnly =
    `Pulumi gives only the ids of these custom resources, so their hosts are not read: ${listed(opaque.map(printable))}. ` +
    "Use `discover` for them; if they name no host, filter the strings out of the list.";
  return [
    ...(unknown.length > 0 ? [about(listed(unknown), UNKNOWN_HOSTS)] : []),
    ...(opaque.length > 0 ? [about("objects", idsOnly)] : []),
  ];
}

export async function survey(
  component: pulumi.Resource,
  name: string,
  args: KubernetesDnsArgs,
  opts: pulumi.ComponentResourceOptions,
): Promise<Survey> {
  const [checked, zones, sources, discovery] = await Promise.all([
    checkSettings(args),
    resolveZones(args, opts),
    readSources(args),
    checkDiscovery(args.discover, component),
  ]);
  const faults = [checked, zones, sources, discovery].flatMap((part) => part.faults);
  if (faults.length > 0) throw faultsError(`KubernetesDns "${name}"`, faults);

  const { settings } = checked;
  const discovered = discovery.query
    ? await runDiscovery(discovery.query, sources.objects, component)
    : NOTHING_DISCOVERED;
  // What the program passes is newer than what the cluster has during a preview.
  const passed = new Set(sources.objects.map(objectKey));
  const objects = [...sources.objects, ...discovered.objects.filter((object) => !passed.has(objectKey(object)))];
  const cluster = new Cluster(objects, discovered.referred, sources.unknown.length > 0 || discovery.unknown);

  const { wishes, notices } = wishesOf(cluster, settings);
  const stated = sources.statements.flatMap((statement) => statedWishes(name, statement, cluster, settings));
  const zoneList = [...zones.inputs.keys()];
  const placement = placeMentions<Wish | LateWish>([...wishes, ...stated], zoneList, settings);
  const unknown = [
    ...sources.unknown,
    ...checked.unknown,
    ...(zoneList.some((zone) => zone.name === UNKNOWN) ? ["zones"] : []),
  ];

  const remarks = discovered.absent.map(
    (kind) => `The cluster does not serve ${kind}. Install its CRD, or take it out of \`discover.kinds\`.`,
  );
  const mustFind = discovery.query && !discovery.query.allowEmpty && unknown.length === 0;
  const emptiness = mustFind ? emptinessError(name, placement, discovered) : undefined;
  if (emptiness && !(await awaitsCreation(opts.dependsOn))) throw emptiness;
  const undiscovered = discovery.unknown === true || emptiness !== undefined;
  if (undiscovered) remarks.push(UNDISCOVERED);
  const partial = placement.partial || unknown.length > 0 || undiscovered;
  const allNotices = [...argumentNotices(unknown, sources), ...notices, ...placement.notices];
  if (!partial && sources.objects.length > 0 && wishes.length + stated.length + allNotices.length === 0)
    remarks.push(NO_HOSTS);
  return { checked, zones, remarks, sites: placement.sites, notices: allNotices, partial };
}
