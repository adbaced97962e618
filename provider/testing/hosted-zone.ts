import { invalidChangeBatch, invalidInput } from "./aws-error";
import { checkField, recordType } from "./schema";
import type { Change, EmulatorSettings, RecordSet } from "./types";
import { resultOfBatch, type SetsByName } from "./zone/batch";
import { occlusionProblems, protectionProblems } from "./zone/guards";
import { compareBytes, listingKey, storedName } from "./zone/names";
import { compareIdentity, copyOf, type StoredSet, toStoredSet } from "./zone/stored-set";

export const MAX_PAGE_SIZE = 300;
export const NAME_SERVERS: readonly string[] = [1, 2, 3, 4].map((number) => `ns-${number}.awsdns.test`);

interface ListQuery {
  name?: string;
  type?: string;
  identifier?: string;
  maxItems?: number;
}

interface Page {
  sets: RecordSet[];
  next?: { name: string; type: string; identifier?: string };
}

function apexSet(name: string, type: string, ttl: number, values: string[]): StoredSet {
  const set = { Name: name, Type: type, TTL: ttl, ResourceRecords: values.map((Value) => ({ Value })) };
  return toStoredSet({ Action: "CREATE", ResourceRecordSet: set });
}

/** The record sets of one zone under Route 53's rules: synchronous, and with no I/O. */
export class HostedZone {
  readonly id: string;
  /** In stored form, with the final dot. */
  readonly name: string;
  readonly private: boolean;
  private settings: EmulatorSettings = {};
  private count = 0;
  private readonly setsByName = new Map<string, readonly StoredSet[]>();
  /** Every name that has a set, kept in listing order. */
  private readonly index: { key: string; name: string }[] = [];

  constructor(options: { id: string; name: string; private?: boolean } & EmulatorSettings) {
    this.id = options.id;
    this.name = storedName(options.name);
    this.private = options.private ?? false;
    const servers = NAME_SERVERS.map((server) => `${server}.`);
    const soa = `${servers[0]} hostmaster.awsdns.test. 1 7200 900 1209600 86400`;
    const apex = [apexSet(this.name, "NS", 172_800, servers), apexSet(this.name, "SOA", 900, [soa])];
    this.commit(new Map([[this.name, apex]]));
    this.configure(options);
  }

  get recordSetCount(): number {
    return this.count;
  }

  configure(changes: EmulatorSettings): void {
    this.settings = { ...this.settings, ...changes };
    for (const entry of this.index) entry.key = listingKey(entry.name, this.settings.wildcardOrder);
    this.index.sort((left, right) => compareBytes(left.key, right.key));
  }

  /** Applies all changes or none. The error's `name` is Route 53's code, and its `message` Route 53's text. */
  apply(changes: readonly Change[]): void {
    const result = resultOfBatch(this, this.setsByName, changes);
    const occluded = this.settings.occlusionCheck ? occlusionProblems(this.name, this.setsByName, result) : [];
    const problems = [...protectionProblems(changes, this.settings), ...occluded];
    if (problems.length > 0) throw invalidChangeBatch(problems);
    const growth = this.growth(result);
    if (growth > 0 && this.count + growth > (this.settings.recordSetLimit ?? 10_000)) {
      throw invalidChangeBatch([`Exceeded limit MAX_RRSETS_BY_ZONE for zone: ${this.id}`]);
    }
    this.commit(result);
  }

  /** One page. The query is a position, not a filter: the page starts with the first set at or after it. */
  list(query: ListQuery = {}): Page {
    const { maxItems = MAX_PAGE_SIZE } = query;
    checkField("MaxItems", maxItems, Number.isInteger(maxItems) && maxItems > 0);
    const sets: RecordSet[] = [];
    for (const set of this.from(query)) {
      if (sets.length === Math.min(maxItems, MAX_PAGE_SIZE)) {
        return { sets, next: copyOf({ name: set.Name, type: set.Type, identifier: set.SetIdentifier }) };
      }
      sets.push(copyOf(set));
    }
    return { sets };
  }

  /** Every set, in listing order. */
  recordSets(): RecordSet[] {
    return Array.from(this.from({}), copyOf);
  }

  private *from({ name, type, identifier }: ListQuery): Generator<RecordSet> {
    if ((type !== undefined && name === undefined) || (identifier !== undefined && type === undefined)) {
      throw invalidInput("The input is not valid: a start type needs a start name, and an identifier needs a type.");
    }
    checkField("Type", type, type === undefined || recordType(type));
    const startName = name === undefined ? undefined : storedName(name);
    const start = { Type: type ?? "", SetIdentifier: identifier };
    let position = startName === undefined ? 0 : this.positionOf(startName);
    for (let entry = this.index[position]; entry; entry = this.index[++position]) {
      for (const { set } of this.setsByName.get(entry.name) ?? []) {
        if (entry.name !== startName || compareIdentity(set, start) >= 0) yield set;
      }
    }
  }

  /** Where `name` stands in the index, or would stand. */
  private positionOf(name: string): number {
    const key = listingKey(name, this.settings.wildcardOrder);
    let low = 0;
    let high = this.index.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.index[middle]?.key ?? key) < key) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  private growth(result: SetsByName): number {
    let growth = 0;
    for (const [name, sets] of result) growth += sets.length - (this.setsByName.get(name)?.length ?? 0);
    return growth;
  }

  private commit(result: SetsByName): void {
    this.count += this.growth(result);
    for (const [name, sets] of result) {
      if (sets.length === 0) {
        if (this.setsByName.delete(name)) this.index.splice(this.positionOf(name), 1);
        continue;
      }
      if (!this.setsByName.has(name)) {
        this.index.splice(this.positionOf(name), 0, { key: listingKey(name, this.settings.wildcardOrder), name });
      }
      this.setsByName.set(name, sets);
    }
  }
}
