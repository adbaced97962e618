// Records of one hostname that cannot stand side by side, and which of them gives way.
import { setsCollide } from "../../dns/record-set";
import { routingsCoexist } from "../../dns/routing";
import type { Candidate } from "./candidate";
import { suitsOtherZone, suitsZone } from "./precedence";

/** A simple record allows no other set of its type, whatever either holds. */
function excludes({ record: a }: Candidate, { record: b }: Candidate): boolean {
  return (
    a !== b &&
    a.zone === b.zone &&
    a.type === b.type &&
    (a.setIdentifier === undefined || b.setIdentifier === undefined)
  );
}

function collide(a: Candidate, b: Candidate): boolean {
  if (a === b || !a.draft || !b.draft || a.record.zone !== b.record.zone) return false;
  const { sets, routing } = b.draft;
  if (excludes(a, b) || a.draft.sets.some((one) => sets.some((other) => setsCollide(one, other)))) return true;
  // The routing of a record with no addresses yet, or none that are known, can collide all the same.
  if (a.record.type !== b.record.type) return false;
  return a.draft.routing !== undefined && routing !== undefined && !routingsCoexist(a.draft.routing, routing);
}

function isStated({ contenders }: Candidate): boolean {
  return contenders.some(({ stated }) => stated);
}

function isLiveAgainst(a: Candidate, b: Candidate): boolean {
  return a.isLive && !b.isLive && a.namespace !== b.namespace;
}

function suitsBetter(a: Candidate, b: Candidate): boolean {
  return (
    a.contenders.every((one) => suitsZone(one, a.record)) && b.contenders.every((one) => suitsOtherZone(one, b.record))
  );
}

/** Whether `b` shares the host on purpose: it is for the other zone, or a sibling that says nothing of routing. */
function succeeds(a: Candidate, b: Candidate): boolean {
  // A live one succeeds even while it is held, or a typo in it would hand its host to the other.
  if (!(a.draft || a.isLive) || !excludes(a, b) || isLiveAgainst(b, a) || suitsBetter(b, a)) return false;
  const isSilent = b.record.setIdentifier === undefined && b.contenders.every(({ says }) => says === "nothing");
  const isRouted = a.contenders.some(({ options }) => options.annotated === "routing");
  return suitsBetter(a, b) || (isSilent && isRouted && (isStated(a) || !isStated(b)));
}

/** A live record beats another namespace's new one, and a stated name beats a rule. */
function beats(a: Candidate, b: Candidate): boolean {
  return succeeds(a, b) || isLiveAgainst(a, b) || (!isLiveAgainst(b, a) && isStated(a) && !isStated(b));
}

/** The records that keep this one from being published: those that take its place, and all that it does not beat. */
export function collisionsOf(
  candidate: Candidate,
  all: readonly Candidate[],
): { successors: Candidate[]; rivals: Candidate[] } {
  return {
    successors: all.filter((other) => succeeds(other, candidate)),
    rivals: all.filter((other) => collide(candidate, other) && !beats(candidate, other)),
  };
}
