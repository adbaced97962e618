import { writtenIn } from "../objects/manifest";
import { annotatedTargets, inSpec, loadBalancerTargets, plainReader, qualified } from "./common";
import type { Kind } from "./descriptor";

export const HTTP_PROXY: Kind = {
  ...qualified("HTTPProxy", "projectcontour.io"),
  plural: "httpproxies",
  namingFields: inSpec("virtualhost"),
  ...plainReader(
    ({ object }) => writtenIn([object.manifest], "spec", "virtualhost", "fqdn"),
    ({ object, annotations }) => annotatedTargets(annotations) ?? loadBalancerTargets(object.manifest),
  ),
};
