// What the record CRDs have in common.
import { addressType } from "../../dns/address";
import { quoted, unlessInvalid } from "../../base/errors";
import { familyOf, isRecordType, RECORD_TYPES, type RecordType } from "../../dns/record-type";
import { isKnown, UNKNOWN, type Written } from "../../dns/unknown";
import { parseValue } from "../../dns/values";
import { Annotations, type Annotation } from "../annotations/annotations";
import { readOptions, readPause } from "../annotations/options";
import { at, listAt, writtenAt, writtenIn } from "../objects/manifest";
import { isDefused } from "../objects/outside";
import { isNearMiss } from "../annotations/near-miss";
import { faulty, type Targets, type RecordOptions } from "../read/endpoint";
import { addressless } from "./common";
import type { Host, Reading } from "./descriptor";

export interface RecordSpec {
  readonly hostname: Written | undefined;
  /** Left out, it follows from the targets. */
  readonly type: Written | undefined;
  readonly targets: readonly Written[];
  /** Its other fields, under the names of the annotations that mean the same. */
  readonly fields: readonly Annotation[];
}

/** The fields that a DNSEndpoint's entry and a DNSRecord share. A TTL of zero is Go's way to leave it out. */
export function endpointSpec(endpoint: unknown): RecordSpec {
  return {
    hostname: writtenAt(endpoint, "dnsName"),
    type: writtenAt(endpoint, "recordType") ?? "",
    targets: writtenIn(listAt(endpoint, "targets")),
    fields: [{ name: "ttl", key: "recordTTL", value: at(endpoint, "recordTTL") || undefined }],
  };
}

function typedTargets(type: RecordType, targets: readonly Written[], options: RecordOptions): Targets {
  const reserved = targets.find(isDefused);
  if (reserved) return faulty("A target holds the text that Pulumi reserves for unknown values. Change it.");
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
  const fix = `Write one of: ${RECORD_TYPES.join(", ")}.`;
  const answer =
    type === ""
      ? faulty(`recordType is missing. ${fix}`)
      : faulty(`recordType is malformed. ${fix}`, `Found ${quoted(type)}.`);
  return typesMeant(type, targets).map((candidate) => [candidate, answer]);
}

const NO_TARGETS = { reason: "It has no targets, so its record stays as it is. Give it some, or remove it." };

export function recordHosts(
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
