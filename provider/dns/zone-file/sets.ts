// From the lines of a zone file to record sets.
import { isDeepStrictEqual } from "node:util";
import { UserError } from "../../base/errors";
import type { Declaration } from "../declaration";
import { setKey, setsCollide } from "../record-set";
import type { RecordType } from "../record-type";
import { defined } from "../schema";
import { valueSet } from "../values";
import type { Remark } from "./entries";

/** It has an alias, or else a TTL and values. */
export interface FileSet extends Pick<Declaration, "name" | "ttl" | "values" | "alias" | "routing"> {
  readonly line: number;
  readonly type: RecordType;
}

const MAX_ROUTED_SETS = 100;

/** Puts the lines of each set together. */
export class Sets {
  readonly changes: Remark[] = [];
  private readonly byName = new Map<string, Map<string, FileSet & { values?: string[] }>>();
  /** A set has one TTL, and so have the routed sets of one name and type. */
  private readonly ttls = new Map<string, number>();

  add(part: FileSet): void {
    const { line, name, type, routing, alias, ttl, values = [] } = part;
    const here = this.byName.get(name) ?? new Map<string, FileSet & { values?: string[] }>();
    const key = setKey({ type, routing });
    const set = here.get(key);
    const others = set ? [] : [...here.values()];
    if (others.filter((other) => other.type === type).length >= MAX_ROUTED_SETS) {
      throw new UserError(`Route 53 holds ${MAX_ROUTED_SETS} sets of one name and type. Remove some.`);
    }
    const rival = set
      ? !isDeepStrictEqual([set.routing, set.alias], [routing, alias]) && set
      : others.find((other) => setsCollide({ type: other.type, routing: other.routing }, { type, routing }));
    if (rival) {
      const what = `this ${type} of ${name} beside the ${rival.type} in line ${rival.line}`;
      throw new UserError(`Route 53 cannot hold ${what}. Remove one.`);
    }
    if (set) set.values?.push(...values);
    else this.byName.set(name, here.set(key, { ...part, values: alias ? undefined : [...values] }));

    if (ttl === undefined) return;
    const before = this.ttls.get(`${name} ${type}`) ?? ttl;
    if (before !== ttl) {
      this.changes.push({ line, text: `${name} ${type} has the TTLs ${before} and ${ttl}. It gets the lowest.` });
    }
    this.ttls.set(`${name} ${type}`, Math.min(before, ttl));
  }

  /** In the order of the file. */
  all(): FileSet[] {
    const sets = [...this.byName.values()].flatMap((here) => [...here.values()]);
    const whole = (set: FileSet): FileSet =>
      set.values ? { ...set, ttl: this.ttls.get(`${set.name} ${set.type}`), values: valueSet(set.values) } : set;
    return sets.map((set) => defined(whole(set))).sort((a, b) => a.line - b.line);
  }
}
