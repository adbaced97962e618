import { UNKNOWN } from "../../dns/unknown";
import { callBack, listOfStrings } from "../read/callback";
import type { CustomKind } from "../read/callback-args";
import type { Targets } from "../read/endpoint";
import { addressless, annotatedNames, annotatedTargets, groupOf, hostsOf, qualified, UNKNOWN_HOST } from "./common";
import type { Host, Kind, Reading } from "./descriptor";

/** The descriptor for an entry of `customKinds`. */
export function customKind({ apiVersion, kind: name, hostnames, targets }: CustomKind): Kind {
  function ownTargets(reading: Reading): Targets {
    const annotated = annotatedTargets(reading.annotations);
    if (annotated || targets === undefined) return annotated ?? addressless(reading);
    const { result, via } = callBack(reading.object, {
      name: "customKinds.targets",
      call: targets,
      // A status that is still empty gives undefined, in place of the list or in it.
      parse: (list = []) => listOfStrings(Array.isArray(list) ? list.filter((target) => target ?? false) : list),
      expected: "a list of strings",
    });
    return { targets: result ?? [UNKNOWN], via: via.map((source) => ({ ...source, secretNames: false })) };
  }

  function hosts(reading: Reading): Host[] {
    const { result, via } = callBack(reading.object, {
      name: "customKinds.hostnames",
      call: hostnames,
      parse: listOfStrings,
      expected: "a list of strings",
    });
    const found = ownTargets(reading);
    const { stated } = annotatedNames(reading.annotations);
    const inSpec = hostsOf([], result ?? [], { ...found, via: [...(found.via ?? []), ...via] });
    return [...hostsOf(stated, [], found), ...(result ? inSpec : [UNKNOWN_HOST])];
  }

  const versions = [apiVersion.replace(/.*\//, "")];
  return { ...qualified(name, groupOf(apiVersion)), versions, plural: "", hosts, targets: ownTargets };
}
