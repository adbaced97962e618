// The instances of external-dns in a file.
import { UserError } from "../../../base/errors";
import { at, isMap, listAt, textAt } from "../../../kubernetes/objects/manifest";
import { instanceOfRelease, isChartValues, type Release } from "./chart-values";
import { instanceOf, isExternalDns } from "./container";
import type { Instance } from "./instance";
import { patchesOf, releasesOf } from "./releases";
import { documentsOf, HOW_TO_SAVE } from "./yaml";

/** A dump has their Pods and ReplicaSets too, old ones among them. */
const WORKLOADS = ["Deployment", "DaemonSet", "StatefulSet"];

function instancesOfWorkload(workload: unknown): Instance[] {
  if (!WORKLOADS.includes(textAt(workload, "kind") ?? "Deployment")) return [];
  const namespace = textAt(workload, "metadata", "namespace");
  return listAt(workload, "spec", "template", "spec", "containers")
    .filter(isExternalDns)
    .map((container) =>
      instanceOf(textAt(workload, "metadata", "name") ?? "external-dns", container, new Map(), namespace),
    );
}

/** A chart that depends on external-dns's has its values under that name, or under an alias for each instance. */
function subcharts(release: Release): Release[] {
  const nested = Object.entries(isMap(release.values) ? release.values : {}).filter(
    ([key, values]) => /external.?dns/i.test(key) && isChartValues(values),
  );
  if (nested.length === 0) return [release];
  return nested
    .filter(([, values]) => at(values, "enabled") !== false)
    .map(([name, values]) => ({ name, values, namespace: release.namespace, unread: release.unread }));
}

export function instancesIn(text: string): Instance[] {
  const objects = documentsOf(text)
    .flat()
    // The items of a DeploymentList have no kind.
    .flatMap((document) => (at(document, "items") ? listAt(document, "items") : [document]));
  const deployed = objects.flatMap(instancesOfWorkload);
  const bare = objects.flatMap((values) => (at(values, "kind") ? [] : subcharts({ name: "external-dns", values })));
  const releases = [
    ...bare.filter(({ values }) => isChartValues(values)),
    ...objects.flatMap(releasesOf).flatMap(subcharts),
  ];
  const instances = deployed.length > 0 ? deployed : releases.map(instanceOfRelease);
  if (instances.length === 0) {
    throw new UserError(`It has neither a Deployment of external-dns nor its chart's values. ${HOW_TO_SAVE}`);
  }

  // Helm puts a release's name in that of its Deployment, which shows what really runs.
  const others = releases.filter(({ name }) => !instances.some((instance) => instance.name.includes(name)));
  const notes = [
    ...others.map(({ name }) => `The values of ${name} are not read beside a Deployment. Import them on their own.`),
    ...objects.flatMap(patchesOf),
  ];
  instances[0]?.notes.push(...new Set(notes));
  return instances;
}
