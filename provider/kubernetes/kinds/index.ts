// The one list of kinds. Derivation, discovery and the watcher all read it.
import { quoted, UserError } from "../../base/errors";
import { isNearMiss } from "../annotations/keys";
import { preferring } from "../lists";
import { groupOf } from "./common";
import type { Kind } from "./descriptor";
import { DNS_ANNOTATION } from "./dns-annotation";
import { GATEWAY, NAMESPACE } from "./gateway";
import { GATEWAY_ROUTES, LISTENER_SETS } from "./gateway-route";
import { HTTP_PROXY, INGRESS, OPENSHIFT_ROUTE, ROUTE_GROUP } from "./ingress";
import { ISTIO_GATEWAY, VIRTUAL_SERVICE } from "./istio";
import { RECORD_KINDS } from "./records";
import { NODE, SERVICE } from "./service";
import { TRAEFIK_ROUTES } from "./traefik";

export const KINDS: readonly Kind[] = [
  SERVICE,
  INGRESS,
  GATEWAY,
  ...GATEWAY_ROUTES,
  OPENSHIFT_ROUTE,
  ...RECORD_KINDS,
  ISTIO_GATEWAY,
  VIRTUAL_SERVICE,
  ...TRAEFIK_ROUTES,
  HTTP_PROXY,
  ROUTE_GROUP,
  DNS_ANNOTATION,
  ...LISTENER_SETS,
  NODE,
  NAMESPACE,
];

/** Those that are read unless `kinds` says otherwise. */
export const DEFAULT_KINDS = KINDS.filter((kind) => kind.hosts);

/** Whether it is the built-in kind of an add-on, such as Istio or Traefik. Those go by their group too. */
export function isAddOn({ id, name }: Pick<Kind, "id" | "name">): boolean {
  return id !== name && kindWithId(id) !== undefined;
}

/** The built-in kinds and then these, by id. A custom one takes the place of a built-in one with its id. */
export function kindsWith(others: readonly Kind[] = []): Map<string, Kind> {
  return new Map([...KINDS, ...others].map((kind) => [kind.id, kind]));
}

export function kindWithId(id: string): Kind | undefined {
  return KINDS.find((kind) => kind.id === id);
}

/** The kind of a manifest, if it is one of these. Knative, Istio and others use the same names in groups of their own. */
export function kindOf(name: string, apiVersion: string | undefined, kinds = KINDS): Kind | undefined {
  const group = apiVersion === undefined ? undefined : groupOf(apiVersion);
  return kinds.find((kind) => kind.name === name && [undefined, kind.group, kind.formerGroup].includes(group));
}

/** The kinds that `Kind` or `Kind.group` stands for, in any case. A kind whose id is its bare name has that to itself. */
export function kindsCalled(text: string): Kind[] {
  const written = text.trim().toLowerCase();
  const spellings = ({ name, group }: Kind): string[] => [name, `${name}.${group}`].map((one) => one.toLowerCase());
  const found = KINDS.filter((kind) => spellings(kind).includes(written));
  if (found.length > 0) return [...preferring(found, (kind) => !isAddOn(kind))];
  const [name = ""] = written.split(".");
  const near = preferring(DEFAULT_KINDS, (kind) =>
    [kind.name.toLowerCase(), kind.plural].some((one) => one === name || isNearMiss(name, one)),
  );
  const ids = near.map(({ id }) => id).join(", ");
  throw new UserError(
    `${quoted(text)} is not a kind that is built in. Write one of: ${ids}. For another, use \`customKinds\`.`,
  );
}
