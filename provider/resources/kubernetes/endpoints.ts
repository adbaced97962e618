// From the component's arguments to the records that it will have.
import type * as pulumi from "@pulumi/pulumi";
import { printable, UserError } from "../../base/errors";
import { UNKNOWN } from "../../dns/unknown";
import { derive, type Derived, type Statement } from "../../kubernetes/derive";
import type { Discovered } from "../../kubernetes/discovery/discover";
import { UNKNOWN_HOSTS } from "../../kubernetes/placement";
import { listed, type Warning } from "../../kubernetes/warning";
import type { KubernetesDnsArgs } from "./args";
import { awaitsCreation, checkDiscovery, emptinessError, runDiscovery } from "./discovery";
import { checkSettings, type CheckedSettings } from "./settings";
import { readSources, type Sources } from "./sources";
import { resolveZones, type Zones } from "./zones";
import { faultsError } from "../runtime/program-error";

export interface Derivation extends Derived {
  readonly checked: CheckedSettings;
  readonly zones: Zones;
}

const NOTHING_DISCOVERED: Discovered = { objects: [], referred: [], absent: [], missingNamespaces: [] };
const UNDISCOVERED =
  "Discovery has to wait for `pulumi up`, so this preview is incomplete, and deletions that it shows may not happen.";
const NO_HOSTS =
  "None of its objects names a host, so it has no records. Give a Service the annotation " +
  "`external-dns.alpha.kubernetes.io/hostname`, pass `{ source, hostnames }`, or check the Ingress filters.";

function statementsOf(name: string, { statements }: Sources): Statement[] {
  return statements.map(({ read, ...statement }) => ({
    ...statement,
    object: read().catch((error: unknown) => {
      if (!(error instanceof UserError)) throw error;
      throw faultsError(`KubernetesDns "${name}"`, [{ property: `${statement.label}.source`, reason: error.message }]);
    }),
  }));
}

function note(reason: string): Warning {
  return { kind: "arguments", sources: [], reason, note: true };
}

function argumentWarnings(unknown: readonly string[], { opaque }: Sources): Warning[] {
  const about = (kind: Warning["kind"], label: string, reason: string): Warning => ({
    kind,
    sources: [{ label, secretNames: false, secretValues: false }],
    reason,
  });
  const idsOnly =
    `Pulumi gives only the ids of these custom resources, so their hosts are not read: ${listed(opaque.map(printable))}. ` +
    "Use `discover` for them; if they name no host, filter the strings out of the list.";
  return [
    ...(unknown.length > 0 ? [about("unknown", listed(unknown), UNKNOWN_HOSTS)] : []),
    ...(opaque.length > 0 ? [about("arguments", "objects", idsOnly)] : []),
  ];
}

export async function deriveRecords(
  component: pulumi.Resource,
  name: string,
  args: KubernetesDnsArgs,
  opts: pulumi.ComponentResourceOptions,
): Promise<Derivation> {
  const [checked, zones, sources, discovery] = await Promise.all([
    checkSettings(args),
    resolveZones(args, opts),
    readSources(args),
    checkDiscovery(args.discover, component),
  ]);
  const faults = [checked, zones, sources, discovery].flatMap((part) => part.faults);
  if (faults.length > 0) throw faultsError(`KubernetesDns "${name}"`, faults);

  const discovered = discovery.query
    ? await runDiscovery(discovery.query, sources.objects, component)
    : NOTHING_DISCOVERED;
  const zoneList = [...zones.inputs.keys()];
  const derived = derive(sources.objects, {
    ...checked.settings,
    zones: zoneList,
    discovered,
    statements: statementsOf(name, sources),
    incomplete: sources.unknown.length > 0 || discovery.unknown,
  });
  const unknown = [
    ...sources.unknown,
    ...checked.unknown,
    ...(zoneList.some((zone) => zone.name === UNKNOWN) ? ["zones"] : []),
  ];

  const notes = discovered.absent.map(
    ({ id }) => `The cluster does not serve ${id}. Install its CRD, or take it out of \`discover.kinds\`.`,
  );
  const mustFind = discovery.query && !discovery.query.allowEmpty && unknown.length === 0;
  const emptiness = mustFind ? emptinessError(name, derived, discovered) : undefined;
  if (emptiness && !(await awaitsCreation(opts.dependsOn))) throw emptiness;
  const undiscovered = discovery.unknown === true || emptiness !== undefined;
  if (undiscovered) notes.push(UNDISCOVERED);
  const incomplete = derived.incomplete || unknown.length > 0 || undiscovered;
  const warnings = [...argumentWarnings(unknown, sources), ...derived.warnings];
  if (!incomplete && sources.objects.length > 0 && derived.endpoints.length + warnings.length === 0)
    notes.push(NO_HOSTS);
  return { ...derived, checked, zones, incomplete, warnings: [...notes.map(note), ...warnings] };
}
