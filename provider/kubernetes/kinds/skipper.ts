import type { Targets } from "../read/endpoint";
import { listAt, writtenIn } from "../objects/manifest";
import { annotatedTargets, inSpec, plainReader, qualified, statusTargets } from "./common";
import type { Kind, Reading } from "./descriptor";

function routeGroupTargets({ object, annotations }: Reading): Targets {
  // The CRD spells the field in lower case, and the programs that use it do not mind case.
  const entries = ["routeGroup", "routegroup"].flatMap((key) => listAt(object.manifest, "status", "loadBalancer", key));
  return annotatedTargets(annotations) ?? statusTargets(writtenIn(entries, "ip"), writtenIn(entries, "hostname"));
}

export const ROUTE_GROUP: Kind = {
  ...qualified("RouteGroup", "zalando.org"),
  plural: "routegroups",
  namingFields: inSpec("hosts"),
  ...plainReader(({ object }) => writtenIn(listAt(object.manifest, "spec", "hosts")), routeGroupTargets),
};
