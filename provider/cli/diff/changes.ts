// The net effect on DNS at one name: what its claims publish before, against what they publish after.
import { sameSet, setKey, setsCollide, type RecordSet } from "../../dns/record-set";
import { isShared, isUnion, publishedBy, type Published } from "../../ownership/published";
import type { NameClaims } from "./claims";
import { MAY_BE_UNCHANGED } from "./doubts";
import { hasVagueType, isVeiled, mayShareFamily } from "./veiled";

export interface RecordChange {
  readonly action: "delete" | "update" | "create";
  readonly name: string;
  readonly before?: RecordSet;
  readonly after?: RecordSet;
  /** The sets hold only this stack's part of a shared set. */
  readonly shared: boolean;
  readonly note?: string;
}

type Sides = Pick<RecordChange, "before" | "after">;

const isFallback = ({ claims }: Published): boolean => claims.every(({ sets }) => sets.length === 0);

/** Whether one set takes the place of another that has a different key, as on a change of type or routing. */
function succeeds(next: Published, old: Published): boolean {
  if (isFallback(next) || !mayShareFamily(old.set, next.set)) return false;
  const vague = hasVagueType(old.set) || hasVagueType(next.set);
  if (!vague) return setsCollide(old.set, next.set);
  const [a, b] = [old.set.routing?.setIdentifier, next.set.routing?.setIdentifier];
  return a === b || a === undefined || b === undefined || isVeiled([a, b]);
}

/** Of a shared set, only the values that come or go. A placeholder stays if the claim that it is from does. */
function ownPart(old: Published, next: Published): Sides {
  const [before, after] = [old.set, next.set];
  const comparable = setKey(before) === setKey(after) && sameSet({ ...before, values: after.values }, after);
  if (!comparable || !isShared(old) || !isShared(next) || !isUnion(before)) return { before, after };
  const only = (side: Published, other: Published): RecordSet | undefined => {
    const moving = side.claims.filter((claim) => !other.claims.includes(claim)).flatMap(({ sets }) => sets);
    const values = side.set.values?.filter((value) =>
      isVeiled(value) ? moving.some((set) => set.values?.includes(value)) : !other.set.values?.includes(value),
    );
    return values?.length ? { ...side.set, values } : undefined;
  };
  const sides = { before: only(old, next), after: only(next, old) };
  return (sides.before ?? sides.after) ? sides : { before, after };
}

function changeOf(at: NameClaims, old: Published | undefined, next: Published | undefined): RecordChange[] {
  let note = next?.claims.map((claim) => at.doubts.get(claim)).find(Boolean);
  if (note === MAY_BE_UNCHANGED && !sameSet(old?.set, next?.set)) note = undefined;
  if (old && next) {
    const untouched = old.claims.length === next.claims.length && old.claims.every((c) => next.claims.includes(c));
    const alike = sameSet(old.set, next.set);
    // Two placeholders that look alike may stand for different things.
    const surelyAlike =
      alike && (!isVeiled(next.set) || old.claims.every(({ sets }) => sets.some((s) => at.found.has(s))));
    if (!note && (surelyAlike || (untouched && (alike || isVeiled(next.set))))) return [];
    if (alike) note ??= MAY_BE_UNCHANGED;
  }
  const shared = [old, next].every((side) => !side || isShared(side));
  if (shared && next && isFallback(next)) note ??= "while nobody else contributes";
  const { before, after } = old && next ? ownPart(old, next) : { before: old?.set, after: next?.set };
  return [{ action: before ? (after ? "update" : "delete") : "create", name: at.name, before, after, shared, note }];
}

export function changesAt(at: NameClaims): RecordChange[] {
  const [before, after] = [publishedBy(at.before), publishedBy(at.after)];
  const going = [...before].filter(([key]) => !after.has(key)).map(([, old]) => old);
  const coming = [...after].filter(([key]) => !before.has(key)).map(([, next]) => next);
  const changes = [
    ...[...before].filter(([key]) => after.has(key)).flatMap(([key, old]) => changeOf(at, old, after.get(key))),
    ...going.flatMap((old) => {
      const successors = coming.filter((next) => succeeds(next, old));
      return (successors.length > 0 ? successors : [undefined]).flatMap((next) => changeOf(at, old, next));
    }),
    ...coming
      .filter((next) => !going.some((old) => succeeds(next, old)))
      .flatMap((next) => changeOf(at, undefined, next)),
  ];
  // A doubt is about a whole claim. Where one of its sets shows a difference, the others need no line.
  const visible = changes.filter((change) => !sameSet(change.before, change.after) || isVeiled(change.after));
  return visible.length > 0 ? visible : changes;
}
