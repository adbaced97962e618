// The CRDs that state records: external-dns's DNSEndpoint, Gardener's DNSEntry and OpenShift's DNSRecord.
import { quoted, unlessInvalid } from "../../base/errors";
import { addressType } from "../../dns/address";
import { familyOf, isRecordType, RECORD_TYPES, type RecordType } from "../../dns/record-type";
import { isKnown, UNKNOWN, type Written } from "../../dns/unknown";
import { parseValue } from "../../dns/values";
import { Annotations, type Annotation } from "../annotations/annotations";
import { isNearMiss } from "../annotations/keys";
import { readOptions, readPause } from "../annotations/options";
import { at, listAt, writtenAt, writtenList } from "../objects/manifest";
import { isDefused } from "../objects/outside";
import { faulty, type RecordOptions, type Targets } from "../read/endpoint";
import { addressless, kindNamed } from "./common";
import type { Host, Kind, Reading } from "./descriptor";

interface RecordSpec {
  readonly hostname: Written | undefined;
  /** Left out, it follows from the targets. */
  readonly type: Written | undefined;
  readonly targets: readonly Written[];
  /** Its other fields, under the names of the annotations that mean the same. */
  readonly fields: readonly Annotation[];
}

/** The fields that a DNSEndpoint's entry and a DNSRecord share. A TTL of zero is Go's way to leave it out. */
function endpointSpec(endpoint: unknown): RecordSpec {
  return {
    hostname: writtenAt(endpoint, "dnsName"),
    type: writtenAt(endpoint, "recordType") ?? "",
    targets: writtenList(endpoint, "targets"),
    fields: [{ name: "ttl", key: "recordTTL", value: at(endpoint, "recordTTL") || undefined }],
  };
}

function typedTargets(type: RecordType, targets: readonly Written[], options: RecordOptions): Targets {
  if (targets.some(isDefused))
    return faulty("A target holds the text that Pulumi reserves for unknown values. Change it.");
  if (familyOf(type) !== "A") return { targets };
  const fits = (target: string): boolean => (addressType(target.trim()) ?? (options.alias ? type : "CNAME")) === type;
  const misfit = targets.filter(isKnown).find((target) => !fits(target));
  if (misfit !== undefined)
    return faulty(`A target does not fit the type ${type}. Correct either.`, `Found ${quoted(misfit)}.`);
  return { targets, family: type === "A" || type === "AAAA" ? type : undefined };
}

/** The types that a missing or mistyped one may stand for: those a slip away, or else all that the targets would suit. */
function typesMeant(written: string, targets: readonly Written[]): RecordType[] {
  const near = written === "" ? [] : RECORD_TYPES.filter((type) => isNearMiss(written, type));
  const suits = (type: RecordType): boolean =>
    targets.every((target) => isKnown(target) && unlessInvalid(() => parseValue(type, target)) !== undefined);
  return near.length > 0 ? near : ["A", ...RECORD_TYPES.filter((type) => familyOf(type) !== "A" && suits(type))];
}

/** The types that the text stands for, each with its answer. A typo keeps the record of any type it may have meant. */
function targetsByType({ type: written, targets }: RecordSpec, options: RecordOptions): [RecordType, Targets][] {
  // With no type, the record cannot be named.
  if (written === UNKNOWN) return [["A", { targets: [UNKNOWN] }]];
  const type = written?.trim().toUpperCase();
  if (type === undefined) return [["A", { targets }]];
  if (isRecordType(type)) return [[type, typedTargets(type, targets, options)]];
  const reason = `recordType is ${type === "" ? "missing" : "malformed"}. Write one of: ${RECORD_TYPES.join(", ")}.`;
  const answer = faulty(reason, type === "" ? undefined : `Found ${quoted(type)}.`);
  return typesMeant(type, targets).map((candidate) => [candidate, answer]);
}

const NO_TARGETS = { reason: "It has no targets, so its record stays as it is. Give it some, or remove it." };

function recordHosts(
  { annotations, settings, warn }: Reading,
  spec: RecordSpec,
  paused?: RecordOptions["paused"],
): Host[] {
  const fields = new Annotations(spec.fields);
  const options = { ...readOptions(fields, settings), paused: readPause(annotations) ?? paused };
  annotations.tolerate("gardener/class");
  for (const problem of fields.unsupported()) warn({ kind: "ignored", ...problem });
  const hostname: Written = spec.type === UNKNOWN ? UNKNOWN : (spec.hostname ?? "");
  return targetsByType(spec, options).map(([type, answer]) => ({
    ...answer,
    ...(familyOf(type) === "A" && spec.targets.length === 0 && settings.defaultTargets && addressless({ settings })),
    hostname,
    stated: true,
    type: familyOf(type) === "A" ? undefined : type,
    options: type === "CNAME" ? { ...options, aliasAsTarget: true } : options,
    pending: NO_TARGETS,
    faults: [...(answer.faults ?? []), ...fields.faults],
  }));
}

/** The property `aws/weight` means what the annotation `aws-weight` does. */
function providerField(property: unknown): Annotation {
  const name = writtenAt(property, "name") ?? "";
  if (name === UNKNOWN) return { name: "alias", key: "providerSpecific", value: UNKNOWN };
  return { name: name.replace(/^aws\//, "aws-"), key: `The property ${name}`, value: at(property, "value") ?? "" };
}

function dnsEndpointHosts(reading: Reading): Host[] {
  return listAt(reading.manifest, "spec", "endpoints").flatMap((endpoint) => {
    const spec = endpointSpec(endpoint);
    const fields = [
      ...spec.fields,
      { name: "set-identifier", key: "setIdentifier", value: at(endpoint, "setIdentifier") },
      ...listAt(endpoint, "providerSpecific").map(providerField),
    ];
    return recordHosts(reading, { ...spec, fields });
  });
}

function dnsEntryHosts(reading: Reading): Host[] {
  const { object, annotations, warn } = reading;
  const spec = at(object.manifest, "spec");
  const text = writtenList(spec, "text");
  const targets = writtenList(spec, "targets");
  if (at(spec, "resolveTargetsToAddresses") === true) {
    const reason = "resolveTargetsToAddresses has no effect: addresses looked up at deploy time go stale. Remove it.";
    warn({ kind: "ignored", reason });
  }
  if (typeof at(spec, "reference") === "object") {
    annotations.faults.push({ reason: "`reference` is not supported. Give the entry targets or text of its own." });
  }
  const common: Pick<RecordSpec, "hostname" | "fields"> = {
    hostname: writtenAt(spec, "dnsName"),
    fields: [
      { name: "ttl", key: "ttl", value: at(spec, "ttl") },
      { name: "gardener/routing-policy", key: "routingPolicy", value: at(spec, "routingPolicy") },
      { name: "gardener/ip-stack", key: "ip-stack", value: annotations.text("gardener/ip-stack") },
    ],
  };
  return [
    ...(text.length > 0 ? recordHosts(reading, { ...common, type: "TXT", targets: text }) : []),
    ...(text.length === 0 || targets.length > 0 ? recordHosts(reading, { ...common, type: undefined, targets }) : []),
  ];
}

function dnsRecordHosts(reading: Reading): Host[] {
  const spec = at(reading.manifest, "spec");
  const unmanaged = at(spec, "dnsManagementPolicy") === "Unmanaged";
  return recordHosts(reading, endpointSpec(spec), unmanaged ? "deletion too" : undefined);
}

export const RECORD_KINDS = [
  { ...kindNamed("DNSEndpoint", "externaldns.k8s.io", "endpoints"), hosts: dnsEndpointHosts },
  { ...kindNamed("DNSEntry", "dns.gardener.cloud", "dnsName", "routingPolicy"), hosts: dnsEntryHosts },
  { ...kindNamed("DNSRecord", "ingress.operator.openshift.io", "dnsName"), hosts: dnsRecordHosts },
].map((kind): Kind => ({ ...kind, isRecord: true }));
