// What the record CRDs have in common.
import { addressType } from "../../dns/address";
import { quoted, unlessInvalid } from "../../base/errors";
import { familyOf, isRecordType, RECORD_TYPES, type RecordType } from "../../dns/record-type";
import { UNKNOWN } from "../../dns/unknown";
import { parseValue } from "../../dns/values";
import { Annotations, type Entry } from "../annotations/annotations";
import { readOptions, readPause } from "../annotations/options";
import { at, listAt, textAt, textsOf } from "../objects/manifest";
import { isDefused } from "../objects/outside";
import { isNearMiss } from "../annotations/near-miss";
import { faulty, type Targets, type RecordOptions } from "../read/endpoint";
import { addressless } from "./common";
import type { Host, Reading } from "./descriptor";

export interface RecordSpec {
  readonly hostname: string | undefined;
  /** Left out, it follows from the targets. */
  readonly type: string | undefined;
  readonly targets: readonly string[];
  /** Its other fields, under the names of the annotations that mean the same. */
  readonly fields: readonly Entry[];
}

/** The fields that a DNSEndpoint's entry and a DNSRecord share. A TTL of zero is Go's way to leave it out. */
export function endpointSpec(endpoint: unknown): RecordSpec {
  return {
    hostname: textAt(endpoint, "dnsName"),
    type: textAt(endpoint, "recordType") ?? "",
    targets: textsOf(listAt(endpoint, "targets")),
    fields: [{ name: "ttl", key: "recordTTL", value: at(endpoint, "recordTTL") || undefined }],
  };
}

function typedTargets(type: RecordType, targets: readonly string[], options: RecordOptions): Targets {
  const reserved = targets.find(isDefused);
  if (reserved) return faulty("A target holds the text that Pulumi reserves for unknown values. Change it.");
  if (familyOf(type) !== "A") return { targets };
  const fits = (target: string): boolean =>
    target === UNKNOWN || (addressType(target.trim()) ?? (options.alias ? type : "CNAME")) === type;
  const misfit = targets.find((target) => !fits(target));
  if (misfit !== undefined)
    return faulty(`A target does not fit the type ${type}. Correct either.`, `Found ${quoted(misfit)}.`);
  return { targets, family: type === "A" || type === "AAAA" ? type : undefined };
}

/** The types that a missing or mistyped one may stand for: those a slip away, or else all that the targets would suit. */
function typesMeant(written: string, targets: readonly string[]): RecordType[] {
  const near = written === "" ? [] : RECORD_TYPES.filter((type) => isNearMiss(written, type));
  const suits = (type: RecordType): boolean =>
    targets.every((target) => unlessInvalid(() => parseValue(type, target)) !== undefined);
  return near.length > 0 ? near : ["A", ...RECORD_TYPES.filter((type) => familyOf(type) !== "A" && suits(type))];
}

/** The types that the text stands for, each with its answer. A typo keeps the record of any type it may have meant. */
function targetsByType({ type: written, targets }: RecordSpec, options: RecordOptions): [RecordType, Targets][] {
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
  const hostname = spec.type === UNKNOWN ? UNKNOWN : (spec.hostname ?? "");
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
