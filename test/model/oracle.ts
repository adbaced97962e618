// What must hold after every commit, judged from the programs and the zone's listing, not by the planner.
import { familyOf, NAMES, routingOf, wantedBy, withdraws } from "./history";
import { contradicts } from "./obstacles";
import { isRerouted, Requests } from "./policies";
import { Rights } from "./rights";

/** What a value keeps alive: its family, its type, its set and itself. */
const partsOf = ({ family, type, identifier, value }) => [
  family + " family",
  type,
  `${type} ${identifier ?? "-"}`,
  `${type} ${identifier ?? "-"} ${value}`,
];

const sharesSet = (stack, a, b) =>
  a.shared && b.shared && routingOf(stack, a)?.setIdentifier === routingOf(stack, b)?.setIdentifier;

export class Oracle {
  /** By "stack name family": the resources that have published it, or are to carry it on, and the parts that each needs. */
  holders = new Map();
  everDeclared = new Set();
  everCname = new Set();
  rights = new Rights();
  requests = new Requests();
  /** The adoptions in each stack's latest program. */
  adoptions = new Map();
  /** As "stack name", those whose records another stack may have adopted in this round. */
  justAdopted = new Set();
  /** Names edited by hand since the runs of this round began to read. */
  justEdited = new Set();
  everEdited = new Set();
  violations = [];
  names = NAMES;

  /** The name of each stack, which is its records' owner. */
  constructor(stackNames) {
    this.stackNames = stackNames;
  }

  newRound() {
    this.justEdited.clear();
    this.justAdopted.clear();
    this.rights.justMade.clear();
    this.rights.justOverwritten.clear();
  }

  /** `isLate` tells the resources whose values do not come in time. An `apply` that fails does not even make them. */
  starting(stack, program, state, { isLate = () => false, applyFails = false } = {}) {
    const unmade = applyFails ? program.filter(isLate).map(({ id }) => id) : [];
    this.requests.starting(stack, program);
    this.adoptions.set(
      stack,
      program.filter(({ adopt }) => adopt !== undefined),
    );
    for (const [key, holders] of this.holders) {
      const [owner, name, family] = key.split(" ");
      if (Number(owner) !== stack) continue;
      const there = program.filter((resource) => resource.name === name);
      const declares = (resource) => familyOf(resource) === family && !withdraws(resource);
      const isNew = ({ id }) => !state.some((old) => old.id === id && !old.replaced && old.outputs.name === name);
      // A resource may take its record with it when it withdraws, or turns into one that cannot stand beside it.
      const isOrWasCname = ({ id, form }) => form === "CNAME" || this.everCname.has(`${stack} ${name} ${id}`);
      const endsIt = (resource) => withdraws(resource) || (!declares(resource) && isOrWasCname(resource));
      const givenUp = there.some((resource) => endsIt(resource) && this.everDeclared.has(`${key} ${resource.id}`));
      // An update is carried out before anyone can know of the failure, and it cannot hand a set to what is never made.
      const isUpdated = there.some((resource) => !isNew(resource) && !unmade.includes(resource.id));
      const isPublished = ({ id }) =>
        state.some((old) => old.id === id && old.outputs.name === name && old.outputs.status === "published");
      const isKnown = (resource) => !unmade.includes(resource.id) || !isUpdated || isPublished(resource);
      const heirs = there.filter(
        (resource) => declares(resource) && isKnown(resource) && (holders.has(resource.id) || isNew(resource)),
      );
      // An address that a resource gives up may be a stranger's next. It must not stay for a sharer whose values are unknown.
      const leftFor = (heir, [id, parts]) => {
        const sharer = there.find(
          (one) => one.id === id && declares(one) && !isLate(one) && sharesSet(stack, one, heir),
        );
        const kept = sharer && isLate(heir) ? wantedBy(stack, sharer).flatMap(partsOf) : [];
        return kept.length > 0 ? parts.filter((part) => kept.includes(part)) : parts;
      };
      const needsOf = (heir) => {
        const had = holders.has(heir.id) ? [holders.get(heir.id)] : [...holders].map((held) => leftFor(heir, held));
        const wanted = wantedBy(stack, heir).flatMap(partsOf);
        if (there.some((other) => contradicts(stack, heir, other))) return [family + " family"];
        if (wanted.length > 0) return wanted.filter((part) => had.flat().includes(part));
        // A pending resource keeps all that it had, unless another one displaces that.
        const isAlone = there.every((other) => other === heir || !declares(other));
        // One whose create was killed has values of its own, and inherits none beside them.
        const isReturning = !holders.has(heir.id) && this.everDeclared.has(`${key} ${heir.id}`);
        return isAlone && !isReturning
          ? had[0].filter((part) => had.every((parts) => parts.includes(part)))
          : [family + " family"];
      };
      if (givenUp || heirs.length === 0) this.holders.delete(key);
      else this.holders.set(key, new Map(heirs.map((heir) => [heir.id, needsOf(heir)])));
    }
    for (const resource of program) {
      if (resource.form === "CNAME") this.everCname.add(`${stack} ${resource.name} ${resource.id}`);
      if (!withdraws(resource)) this.everDeclared.add(`${stack} ${resource.name} ${familyOf(resource)} ${resource.id}`);
    }
  }

  written(stack, resource, { status, name }) {
    this.requests.written(stack, resource);
    if (status !== "published" || this.justEdited.has(name) || this.justAdopted.has(`${stack} ${name}`)) return;
    const key = `${stack} ${name} ${familyOf(resource)}`;
    this.holders.set(key, new Map(this.holders.get(key)).set(resource.id, wantedBy(stack, resource).flatMap(partsOf)));
  }

  editedByHand(name) {
    this.justEdited.add(name);
    this.everEdited.add(name);
    for (const key of this.holders.keys()) if (key.split(" ")[1] === name) this.holders.delete(key);
  }

  committed(stack, before, after) {
    for (const name of NAMES) {
      const [was, is] = [before[name], after[name]];
      const remarked = JSON.stringify(was.marker) !== JSON.stringify(is.marker);
      if (!remarked && JSON.stringify(was.sets) === JSON.stringify(is.sets)) continue;
      for (const resource of this.adoptions.get(stack) ?? []) {
        if (resource.name !== name || !remarked) continue;
        const named = [...this.stackNames.keys()].filter((other) => this.stackNames[other] === resource.adopt);
        const sources = named.filter((other) => other !== stack);
        this.rights.adopting(stack, resource, sources, was, is);
        for (const source of sources) {
          this.holders.delete(`${source} ${name} ${familyOf(resource)}`);
          this.justAdopted.add(`${source} ${name}`);
        }
      }
      this.rights.excuseRace(stack, name, was, is);
      for (const fact of was.facts) {
        const { text, value } = fact;
        if (is.facts.some((kept) => kept.text === text) && !isRerouted(fact, was, is)) continue;
        if (!this.rights.mayRemove(this.requests.remover(this.rights, stack, name, fact, was, is), name, value))
          this.violations.push(`stack ${stack} removed ${name} ${text}, which is not its own`);
      }
      this.checkHolders(name, was, is);
      const alone = ({ marker, sets }) => marker !== undefined && sets.length === 0;
      if (alone(is) && !alone(was) && !this.justEdited.has(name))
        this.violations.push(`the marker of ${name} stands alone`);
      this.rights.committed(stack, name, is);
    }
  }

  /** Only a stack's own values stand in for its record. Another stack's can go at any time. */
  checkHolders(name, was, is) {
    for (const [key, holders] of this.holders) {
      const [stack, itsName] = key.split(" ");
      if (itsName !== name) continue;
      const [had, has] = [was, is].map(({ facts }) =>
        facts.filter(({ value }) => this.rights.belongsTo(Number(stack), name, value)).flatMap(partsOf),
      );
      const lost = [...holders.values()].flat().find((part) => had.includes(part) && !has.includes(part));
      if (lost) this.violations.push(`${name} ${lost} of stack ${stack} vanished while it was declared`);
    }
  }
}
