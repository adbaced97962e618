// Which names an object has: those that are well formed, and that `domains`, `mapHostnames` and `filter` let through.
import { printable, quoted, unlessInvalid } from "../../base/errors";
import { ARGUMENT_SCHEMAS } from "../../dns/argument-schemas";
import { isWithin, parseName } from "../../dns/name";
import { parseArgument } from "../../dns/parse-declaration";
import { isKnown, UNKNOWN, type Written } from "../../dns/unknown";
import { hostsAt, UNKNOWN_HOST } from "../kinds/common";
import type { Host, Reading } from "../kinds/descriptor";
import { at } from "../objects/manifest";
import type { Settings } from "../settings";
import type { Problem } from "../warning";
import { callBack, callForList } from "./callback";
import type { KubernetesHost, KubernetesObject } from "./callback-args";

/** A lone surrogate would give two identifiers one child. */
const SET_IDENTIFIER = /^[^\p{Cc}\p{Cs}]{1,128}$/u;

type Parsed = { hostname: string; problem?: undefined } | { hostname?: undefined; problem: Problem };

/** The canonical hostname, or why the record cannot be told. */
export function recordName(written: string, setIdentifier?: string): Parsed {
  const { value: hostname, faults } = parseArgument("name", ARGUMENT_SCHEMAS.name, written.trim());
  if (hostname === undefined) {
    return { problem: { reason: "The hostname is malformed. Correct it.", detail: faults[0]?.reason } };
  }
  if (setIdentifier === undefined || SET_IDENTIFIER.test(setIdentifier)) return { hostname };
  const reason = "The set identifier is malformed. Write 1 to 128 printable characters.";
  return { problem: { reason, detail: `Found ${quoted(setIdentifier)}.` } };
}

/** A malformed name stays as it is written. */
function canonical(written: string): string {
  if (/^[a-z\d*.-]*[a-z]$/.test(written)) return written;
  return unlessInvalid(() => parseName(written.trim())) ?? written;
}

/** Whether `domains` leaves a host out. A malformed one is not, so that it is reported. */
export function isOutsideDomains(written: string, { domains }: Settings): boolean {
  const hostname = domains ? unlessInvalid(() => parseName(written.trim())) : undefined;
  if (hostname === undefined) return false;
  const holds = (domain: string): boolean => isWithin(hostname, domain);
  return !(domains?.include?.some(holds) ?? true) || (domains?.exclude?.some(holds) ?? false);
}

function hasSecretName({ object }: Reading, hosts: readonly Host[]): boolean {
  return object.secretNames || hosts.some(({ via = [] }) => via.some(({ secretNames }) => secretNames));
}

/** A name that `mapHostnames` adds is like one in a `hostname` annotation. */
export function mappedHosts(reading: Reading, hosts: readonly Host[]): readonly Host[] {
  const { object, kind, settings } = reading;
  const { mapHostnames } = settings;
  const { isRecord, hostsNamed, targets } = kind;
  if (mapHostnames === undefined || isRecord) return hosts;
  if (!hosts.every((host): host is Host & { hostname: string } => isKnown(host.hostname))) return [UNKNOWN_HOST];
  const named = hosts.map((host) => ({ host, name: canonical(host.hostname) }));
  const found = new Set(named.map(({ name }) => name));
  const inSpec = new Set(named.filter(({ host }) => !host.stated).map(({ name }) => name));
  const call = (copy: KubernetesObject): unknown => mapHostnames(copy, [...found], [...inSpec]);
  const { result, via } = callForList(object, "mapHostnames", call, hasSecretName(reading, hosts));
  if (result === undefined) return [UNKNOWN_HOST];
  const wanted = new Set(result.map(canonical));
  const kept = named.filter(({ name }) => wanted.has(name)).map(({ host }) => host);
  const added = [...wanted].filter((name) => !found.has(name));
  if (added.length === 0) return kept;
  const more = hostsNamed?.(reading, added) ?? hostsAt(added, [], targets?.(reading) ?? { targets: [] });
  return [...kept, ...more.map((host) => ({ ...host, via: [...(host.via ?? []), ...via] }))];
}

/** With getters, so that only what the function reads counts as read. */
function hostArgument(hostname: string, object: KubernetesObject): KubernetesHost {
  return {
    hostname,
    kind: object.kind,
    group: object.group,
    get namespace() {
      return object.metadata.namespace;
    },
    get name() {
      return object.metadata.name;
    },
    get labels() {
      return object.metadata.labels;
    },
    get annotations() {
      return object.metadata.annotations;
    },
  };
}

/** Whether `domains` and `filter` let a name of this object through. Undefined while that is unknown. */
export function hostFilter(reading: Reading, hosts: readonly Host[]): (written: Written) => boolean | undefined {
  const { object, settings, warn } = reading;
  const { filter } = settings;
  if (filter === undefined) return (written) => written === UNKNOWN || !isOutsideDomains(written, settings);
  const secret = hasSecretName(reading, hosts);
  const header = { ...object, manifest: { metadata: at(object.manifest, "metadata") } };
  const verdicts = new Map<string, boolean | undefined>();

  const ask = (hostname: string): boolean | undefined => {
    const { result, via } = callBack(header, {
      name: "filter",
      call: (copy) => filter(hostArgument(hostname, copy)),
      parse: (verdict) => (typeof verdict === "boolean" || typeof verdict === "string" ? verdict : undefined),
      expected: "true, false or a string",
      secret,
    });
    if (typeof result !== "string") return result;
    const reason = `\`filter\` leaves it out${via.length > 0 ? "." : `: ${printable(result)}`}`;
    warn({ kind: "filtered", hostname, reason, skipped: true }, secret ? via : []);
    return false;
  };
  return (written) => {
    if (written === UNKNOWN) return true;
    const hostname = canonical(written);
    if (!verdicts.has(hostname)) verdicts.set(hostname, !isOutsideDomains(written, settings) && ask(hostname));
    return verdicts.get(hostname);
  };
}
