// Changes apply in order to a working copy of the names they touch. A failed change has no effect and validation
// goes on, so that the error lists every problem.
import { AwsError, invalidChangeBatch } from "../aws-error";
import type { Change, RecordSet } from "../types";
import { isWithin } from "./names";
import { aliasProblems, typeProblem, type ZoneIdentity } from "./placement";
import { checkRequest } from "./request-checks";
import { routingProblem, weightedTtlProblem } from "./routing";
import { compareIdentity, type StoredSet, toStoredSet, triedTo } from "./stored-set";

export type SetsByName = ReadonlyMap<string, readonly StoredSet[]>;

interface Step extends StoredSet {
  readonly action: Change["Action"];
}

function identityKey(set: RecordSet): string {
  return `${set.Type} ${set.Name} ${set.SetIdentifier ?? ""}`;
}

function findSame(sets: readonly StoredSet[] | undefined, set: RecordSet): StoredSet | undefined {
  return sets?.find((other) => compareIdentity(other.set, set) === 0);
}

class WorkingCopy {
  readonly touched = new Map<string, readonly StoredSet[]>();
  readonly problems: string[] = [];
  private readonly written: RecordSet[] = [];
  private readonly lastAction = new Map<string, Change["Action"]>();
  /** Route 53 does not find an alias's target if the batch is yet to UPSERT it. */
  private readonly upsertsAhead = new Set<string>();

  constructor(
    private readonly zone: ZoneIdentity,
    private readonly current: SetsByName,
  ) {}

  run(changes: readonly Change[]): void {
    const steps = changes.flatMap((change) => this.parse(change));
    for (const { action, set } of steps) if (action === "UPSERT") this.upsertsAhead.add(identityKey(set));
    for (const step of steps) this.problems.push(...this.take(step));
    this.checkResult();
  }

  private parse(change: Change): Step[] {
    try {
      return [{ action: change.Action, ...toStoredSet(change) }];
    } catch (error) {
      if (!(error instanceof AwsError)) throw error;
      this.problems.push(error.message);
      return [];
    }
  }

  private at(name: string): readonly StoredSet[] {
    return this.touched.get(name) ?? this.current.get(name) ?? [];
  }

  private group(name: string, type: string): RecordSet[] {
    return this.at(name)
      .map(({ set }) => set)
      .filter((set) => set.Type === type);
  }

  private take(step: Step): string[] {
    const { action, set } = step;
    const key = identityKey(set);
    const earlier = this.lastAction.get(key);
    this.lastAction.set(key, action);
    if (action === "UPSERT") this.upsertsAhead.delete(key);

    if (!isWithin(set.Name, this.zone.name)) {
      return [`RRSet with DNS name ${set.Name} is not permitted in zone ${this.zone.name}`];
    }
    if (earlier && !(earlier === "DELETE" && action === "CREATE")) {
      return [`The request contains an invalid set of changes for a resource record set '${key.trimEnd()}'`];
    }
    const existing = findSame(this.at(set.Name), set);
    const others = this.at(set.Name).filter((other) => other !== existing);
    if (action === "CREATE" && existing) return [triedTo("create", set, "it already exists")];
    if (action !== "DELETE") return this.write(step, others);

    if (!existing) return [triedTo("delete", set, "it was not found")];
    if (existing.meaning !== step.meaning) {
      return [triedTo("delete", set, "the values provided do not match the current values")];
    }
    this.touched.set(set.Name, others);
    return [];
  }

  private write({ set, meaning }: StoredSet, others: readonly StoredSet[]): string[] {
    const neighbours = others.map((other) => other.set);
    const group = neighbours.filter((other) => other.Type === set.Type);
    const misplaced = typeProblem(set, this.zone, neighbours) ?? routingProblem(set, group, this.zone.private);
    if (misplaced) return [misplaced];
    const problems = aliasProblems(set, this.zone, (name, type) =>
      this.group(name, type).filter((target) => !this.upsertsAhead.has(identityKey(target))),
    );
    if (problems.length > 0) return problems;

    // A change of spelling alone succeeds and leaves the old text in place.
    const before = findSame(this.current.get(set.Name), set);
    const sets = [...others, before?.meaning === meaning ? before : { set, meaning }];
    sets.sort((left, right) => compareIdentity(left.set, right.set));
    this.touched.set(set.Name, sets);
    this.written.push(set);
    return [];
  }

  private checkResult(): void {
    for (const set of this.written) {
      const problem = weightedTtlProblem(set, this.group(set.Name, set.Type));
      if (problem) this.problems.push(problem);
    }
    if (this.group(this.zone.name, "SOA").length === 0) {
      this.problems.push("A HostedZone must contain exactly one SOA record.");
    }
    if (this.group(this.zone.name, "NS").length === 0) {
      this.problems.push("A HostedZone must contain at least one NS record for the zone itself.");
    }
  }
}

/** The new content of each name that the batch touches. Throws Route 53's error if the batch is invalid. */
export function resultOfBatch(zone: ZoneIdentity, current: SetsByName, changes: readonly Change[]): SetsByName {
  checkRequest(changes);
  const copy = new WorkingCopy(zone, current);
  copy.run(changes);
  if (copy.problems.length > 0) throw invalidChangeBatch(copy.problems);
  return copy.touched;
}
