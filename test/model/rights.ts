// Who may remove which value. A value is its author's. Every other right concerns one value, and ends with it.
import { authorOf, FALLBACK, familyOf } from "./history";
import { claimedValues } from "./listing";

export class Rights {
  /**
   * By "name value", what the value itself does not say:
   * - `byHand`: it was made by hand, and no claim accounted for it;
   * - `stray`: its claim was lost, with the marker or to a shared record that adopted its set, so it may be left behind;
   * - `adopters`: the stacks that were told to take it over.
   */
  notes = new Map();
  /** By name, the value that was made by hand in this round. */
  justMade = new Map();
  /** The names at which the edit of this round has overwritten a stray value. */
  justOverwritten = new Set();

  noteOn(name, value) {
    const key = `${name} ${value}`;
    if (!this.notes.has(key)) this.notes.set(key, { adopters: new Set() });
    return this.notes.get(key);
  }

  madeByHand(name, value) {
    this.noteOn(name, value).byHand = true;
    this.justMade.set(name, value);
  }

  markerDeleted(name, facts) {
    for (const { value } of facts) this.noteOn(name, value).stray = true;
  }

  /** A value that is gone stays adopted while its adopter claims it, since a refresh brings it back. */
  forgetGone(name, { facts, claims }) {
    for (const [key, { adopters }] of this.notes) {
      const [itsName, value] = key.split(" ");
      if (itsName !== name || facts.some((fact) => fact.value === value)) continue;
      const claimants = claims().flatMap((claim) => (claimedValues(claim).includes(value) ? claim.stack : []));
      const remaining = claimants.filter((stack) => adopters.has(stack));
      if (remaining.length > 0) this.notes.set(key, { adopters: new Set(remaining) });
      else this.notes.delete(key);
    }
  }

  isStray(name, value) {
    return this.noteOn(name, value).stray === true;
  }

  isUnclaimed(name, value) {
    return this.isStray(name, value) || this.noteOn(name, value).byHand === true;
  }

  /** Whether it is one that the stack wrote or adopted. */
  belongsTo(stack, name, value) {
    return authorOf(value) === stack || this.noteOn(name, value).adopters.has(stack);
  }

  /** A value that is nobody's is a fallback, or drift in a set that a claim has to itself. */
  mayRemove(stack, name, value) {
    const isNobodys = value === FALLBACK || (authorOf(value) === undefined && !this.noteOn(name, value).byHand);
    return isNobodys || this.belongsTo(stack, name, value);
  }

  /** A write of a resource that is to adopt: the values of the stacks in `sources`, or else those that are unclaimed. */
  adopting(stack, resource, sources, was, is) {
    const { name, adopt, shared } = resource;
    const claimed = is.claims().flatMap(claimedValues);
    const isOfFamily = ({ family }) => family === familyOf(resource);
    const live = [...was.facts, ...is.facts].filter(isOfFamily).map(({ value }) => value);
    for (const value of [...live, ...was.claims().filter(isOfFamily).flatMap(claimedValues)]) {
      const note = this.noteOn(name, value);
      const isTaken =
        adopt === true ? this.isUnclaimed(name, value) : sources.some((source) => this.belongsTo(source, name, value));
      if (!isTaken) continue;
      note.adopters.add(stack);
      if (shared && adopt !== true && !claimed.includes(value)) note.stray = true;
    }
  }

  /** An edit that races with marking a record again, or with ending its sharing, counts as coming after, so as drift. */
  excuseRace(stack, name, was, is) {
    if (!this.justMade.has(name) || !is.marker) return;
    const made = is.facts.find(({ value }) => value === this.justMade.get(name));
    const isItsSet = ({ type, routing }) => type === made?.type && routing?.setIdentifier === made.identifier;
    const shares = ({ claims }) => claims().findLast(({ sets }) => sets.some(isItsSet))?.shared;
    const isMarkerOnly = JSON.stringify(was.sets) === JSON.stringify(is.sets);
    const remarks = was.marker
      ? shares(was) && !shares(is) && isMarkerOnly
      : was.facts.some(({ value }) => this.isStray(name, value)) || (isMarkerOnly && this.justOverwritten.has(name));
    const typesOf = ({ sets, fallback }) => (fallback ? ["CNAME"] : sets.map(({ type }) => type));
    const isInItsSet = is.claims().some((claim) => claim.stack === stack && typesOf(claim).includes(made?.type));
    if (remarks && isInItsSet) this.noteOn(name, this.justMade.get(name)).byHand = false;
  }

  /** Ends the rights that a commit has used up. */
  committed(stack, name, is) {
    this.forgetGone(name, is);
    const claimed = is.claims().flatMap(claimedValues);
    const hasLeft = !is.claims().some((claim) => claim.stack === stack);
    for (const { value } of is.facts) {
      const note = this.noteOn(name, value);
      if (claimed.includes(value)) note.stray = false;
      if (hasLeft && !note.stray) note.adopters.delete(stack);
    }
  }
}
