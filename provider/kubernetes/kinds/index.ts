// The one list of kinds. Derivation, discovery and the watcher all read it.
import type { Kind } from "./descriptor";
import { DNS_ENDPOINT } from "./dns-endpoint";
import { DNS_ENTRY } from "./dns-entry";
import { DNS_RECORD } from "./dns-record";
import { GATEWAY } from "./gateway";
import { NAMESPACE } from "./gateway-listener";
import { GATEWAY_ROUTES } from "./gateway-route";
import { INGRESS } from "./ingress";
import { NODE } from "./node";
import { OPENSHIFT_ROUTE } from "./openshift-route";
import { SERVICE } from "./service";

export const KINDS: readonly Kind[] = [
  SERVICE,
  INGRESS,
  GATEWAY,
  ...GATEWAY_ROUTES,
  OPENSHIFT_ROUTE,
  DNS_ENDPOINT,
  DNS_ENTRY,
  DNS_RECORD,
  NODE,
  NAMESPACE,
];

/** Those that are read unless `kinds` says otherwise. */
export const DEFAULT_KINDS = KINDS.filter((kind) => kind.hosts && !kind.optIn);

export function kindWithId(id: string): Kind | undefined {
  return KINDS.find((kind) => kind.id === id);
}

/** The kind of a manifest, if it is one of these. Knative, Istio and others use the same names in groups of their own. */
export function kindOf(name: string, apiVersion: string | undefined, kinds = KINDS): Kind | undefined {
  const group = apiVersion?.replace(/\/?[^/]*$/, "").replace(/^core$/, "");
  return kinds.find((kind) => kind.name === name && [undefined, kind.group, kind.formerGroup].includes(group));
}
