import { UNKNOWN } from "../../dns/unknown";
import { callForList } from "../read/callback";
import type { CustomKind } from "../read/callback-args";
import type { Targets } from "../read/endpoint";
import { addressless, annotatedNames, annotatedTargets, groupOf, hostsAt, qualified, UNKNOWN_HOST } from "./common";
import type { Host, Kind, Reading } from "./descriptor";

/** The descriptor for an entry of `customKinds`. */
export function customKind({ apiVersion, kind: name, hostnames, targets }: CustomKind): Kind {
  function ownTargets(reading: Reading): Targets {
    const annotated = annotatedTargets(reading.annotations);
    if (annotated || targets === undefined) return annotated ?? addressless(reading);
    // A status that is still empty gives undefined, in place of the list or in it.
    const { result, via } = callForList(reading.object, "customKinds.targets", (copy) => {
      const list = targets(copy);
      if (list === undefined) return [];
      return Array.isArray(list) ? list.filter((target) => target ?? false) : list;
    });
    return { targets: result ?? [UNKNOWN], via: via.map((source) => ({ ...source, secretNames: false })) };
  }

  function hosts(reading: Reading): Host[] {
    const { result, via } = callForList(reading.object, "customKinds.hostnames", hostnames);
    const found = ownTargets(reading);
    const { stated } = annotatedNames(reading.annotations);
    const inSpec = hostsAt([], result ?? [], { ...found, via: [...(found.via ?? []), ...via] });
    return [...hostsAt(stated, [], found), ...(result ? inSpec : [UNKNOWN_HOST])];
  }

  const versions = [apiVersion.replace(/.*\//, "")];
  return { ...qualified(name, groupOf(apiVersion)), versions, plural: "", hosts, targets: ownTargets };
}
