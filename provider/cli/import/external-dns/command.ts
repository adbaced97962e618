// `kube-route53 import --external-dns`: external-dns's settings as a program. It reaches neither AWS nor a cluster.
import { UserError } from "../../../base/errors";
import type { AwsOptions, ZoneSelector } from "../../../dns/zone";
import { at, isMap, listAt, textAt, textsOf } from "../../../kubernetes/objects/manifest";
import { awsOptionsOf, zoneFlag, type Flags } from "../../flags";
import { parseFile } from "../../input";
import { conclude, counted, joined } from "../../report";
import type { ExitCode, Terminal } from "../../terminal";
import { comment, construct, moduleOf, uniqueNames } from "../code";
import { argumentsOf } from "./arguments";
import { instanceOfRelease, isChartValues, type Release } from "./chart-values";
import { Instance } from "./instance";
import { releasesOf } from "./releases";
import { documentsOf, HOW_TO_SAVE } from "./yaml";

type SettingsFlags = Flags & { readonly zones: readonly string[] };

const SETTINGS = { what: "external-dns's Deployment or Helm values", maxMebibytes: 4, maxLines: 100_000 };
/** A dump has their Pods and ReplicaSets too, old ones among them. */
const WORKLOADS = ["Deployment", "DaemonSet", "StatefulSet"];
const HEAD = [
  "What external-dns publishes, from `kube-route53 import --external-dns`.",
  "It reads the cluster of the stack's `kubernetes:context`, or else kubectl's current one.",
  "external-dns also writes to each hosted zone below its domains, and to a private twin. Add any such to `zones`.",
];
const UNMERGED =
  "The file has several documents of values, which are not merged. Import what `helm get values` prints.";
const NEXT = "Nothing was changed. Before `pulumi up`, run: pulumi preview --json --show-sames | kube-route53 diff";

function isExternalDns(container: unknown): boolean {
  const words = textsOf([...listAt(container, "command"), ...listAt(container, "args")]);
  return (
    textAt(container, "name") === "external-dns" ||
    /(^|\/)external-dns([:@]|$)/.test(textAt(container, "image") ?? "") ||
    ["--source", "--provider"].every((flag) => words.some((word) => word.split("=")[0] === flag))
  );
}

function instancesOfWorkload(workload: unknown): Instance[] {
  if (!WORKLOADS.includes(textAt(workload, "kind") ?? "Deployment")) return [];
  const [name = "external-dns", namespace] = ["name", "namespace"].map((key) => textAt(workload, "metadata", key));
  const containers = listAt(workload, "spec", "template", "spec", "containers").filter(isExternalDns);
  return containers.map((container) => new Instance(name, container, namespace));
}

/** A chart that depends on external-dns's has its values under that name, or under an alias for each instance. */
function subcharts(release: Release): Release[] {
  const entries = Object.entries(isMap(release.values) ? release.values : {});
  const nested = entries.filter(([key, values]) => /external.?dns/i.test(key) && isChartValues(values));
  if (nested.length === 0) return [release];
  return nested
    .filter(([, values]) => at(values, "enabled") !== false)
    .map(([name, values]) => ({ name, values, namespace: release.namespace, unread: release.unread }));
}

function instancesIn(text: string): Instance[] {
  const objects = documentsOf(text)
    .flat()
    // The items of a DeploymentList have no kind.
    .flatMap((document) => (at(document, "items") ? listAt(document, "items") : [document]));
  const deployed = objects.flatMap(instancesOfWorkload);
  const kindless = objects.filter((object) => isMap(object) && !object.kind);
  const plain = kindless.flatMap((values) => subcharts({ name: "external-dns", values }));
  const bare = plain.filter(({ values }) => isChartValues(values));
  const { releases: held, notes } = releasesOf(objects);
  const releases = [...bare, ...held.flatMap(subcharts)];
  const instances = deployed.length > 0 ? deployed : releases.map(instanceOfRelease);
  if (!instances[0]) {
    throw new UserError(`It has neither a Deployment of external-dns nor its chart's values. ${HOW_TO_SAVE}`);
  }
  if (deployed.length === 0 && bare.length > 0 && kindless.length > 1) notes.push(UNMERGED);
  // Helm puts a release's name in that of its Deployment, which shows what really runs.
  for (const { name } of releases.filter(({ name }) => !instances.some((instance) => instance.name.includes(name)))) {
    notes.push(`The values of ${name} are not read beside a Deployment. Import them on their own.`);
  }
  instances[0].notes.push(...new Set(notes));
  return instances;
}

/** Each instance's code, unless it does not write to Route 53, and what that code does not do. */
function translate(text: string, zones: ZoneSelector[], aws: AwsOptions): { code?: string; losses: string[] }[] {
  const unique = uniqueNames();
  const parts = instancesIn(text).map((instance) => {
    const name = unique(instance.name);
    const provider = instance.one("provider") ?? "aws";
    if (provider !== "aws") return { losses: [`${name}: It is left out, as its --provider is not aws.`] };
    const code = construct("KubernetesDns", name, argumentsOf(instance, zones, aws));
    return { code, losses: instance.notes.map((note) => `${name}: ${note}`) };
  });
  if (parts.some(({ code }) => code)) return parts;
  throw new UserError("Its --provider is not aws. KubernetesDns writes only to Route 53.");
}

export async function importExternalDns(file: string, flags: SettingsFlags, terminal: Terminal): Promise<ExitCode> {
  const [zones, aws] = [flags.zones.map(zoneFlag), awsOptionsOf(flags)];
  const parts = await parseFile(file, terminal, SETTINGS, (text) => translate(text, zones, aws));
  const warning = (loss: string): string => comment(`Warning: ${loss}`);
  const blocks = parts.map(({ code, losses }) => joined([...losses.map(warning), code], "\n"));
  const losses = parts.flatMap((part) => part.losses);
  const summary = `Declared ${counted(parts.filter(({ code }) => code).length, "component")}. ${NEXT}`;
  return conclude(terminal, moduleOf("KubernetesDns", HEAD, blocks), losses, summary);
}
