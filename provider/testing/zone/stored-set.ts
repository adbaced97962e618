import { AwsError, invalidInput } from "../aws-error";
import type { Change, RecordSet } from "../types";
import { compareBytes, storedName } from "./names";
import { ROUTING_FIELDS } from "./routing";
import { valueMeaning } from "./values";

const MAX_VALUES = 400;

/** A record set as the zone keeps it. */
export interface StoredSet {
  /** What a listing returns: names in stored form, values as first written. */
  readonly set: RecordSet;
  /** Equal for two sets of one identity exactly if a DELETE of one removes the other. */
  readonly meaning: string;
}

type Identity = Pick<RecordSet, "Type" | "SetIdentifier">;

/** Orders the sets of one name; 0 means that they have the same identity. */
export function compareIdentity(left: Identity, right: Identity): number {
  return compareBytes(left.Type, right.Type) || compareBytes(left.SetIdentifier ?? "", right.SetIdentifier ?? "");
}

export function triedTo(verb: "create" | "delete", set: RecordSet, but: string): string {
  const identifier = set.SetIdentifier === undefined ? "" : `, set-identifier='${set.SetIdentifier}'`;
  return `Tried to ${verb} resource record set [name='${set.Name}', type='${set.Type}'${identifier}] but ${but}`;
}

/** A deep copy with sorted keys and without undefined ones. Several times faster than `structuredClone`. */
export function copyOf<T>(value: T): T {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(copyOf) as T;
  const copy: Partial<T> = {};
  for (const key of Object.keys(value).sort() as (keyof T)[]) {
    if (value[key] !== undefined) copy[key] = copyOf(value[key]);
  }
  return copy as T;
}

function valueMeanings(set: RecordSet, action: Change["Action"]): string[] {
  const values = set.ResourceRecords ?? [];
  if (values.length > MAX_VALUES) throw invalidInput(`Cannot have more than ${MAX_VALUES} records in a RRSet.`);
  if (values.length > 1 && (set.Type === "CNAME" || set.Type === "SOA")) {
    throw invalidInput(`RRSet of type ${set.Type} with DNS name ${set.Name} does not contain exactly one value.`);
  }
  const meanings = new Set<string>();
  for (const { Value } of values) {
    let meaning: string;
    try {
      meaning = valueMeaning(set.Type, Value);
    } catch (error) {
      if (!(error instanceof AwsError)) throw error;
      throw invalidInput(
        action === "DELETE"
          ? triedTo("delete", set, "the rdata provided is invalid")
          : `Invalid Resource Record: '${error.message}'`,
      );
    }
    if (meanings.has(meaning)) throw invalidInput(`Duplicate Resource Record: '${Value}'`);
    meanings.add(meaning);
  }
  return [...meanings].sort();
}

/** Throws an `AwsError` if the change has a malformed name or value. */
export function toStoredSet({ Action, ResourceRecordSet }: Change): StoredSet {
  const set = copyOf(ResourceRecordSet);
  set.Name = storedName(set.Name);
  if (set.AliasTarget) set.AliasTarget.DNSName = storedName(set.AliasTarget.DNSName);
  if (set.MultiValueAnswer === false) delete set.MultiValueAnswer;
  const routing = ROUTING_FIELDS.map((field) => set[field]);
  return {
    set,
    meaning: JSON.stringify([set.TTL, valueMeanings(set, Action), set.AliasTarget, set.HealthCheckId, routing]),
  };
}
