// What must hold after every commit, judged from the programs and the zone's listing, not by the planner.
import { FALLBACK, authorOf, familyOf, NAMES, withdraws } from "./history";

const plain = (name) => name.replace("\\052", "*").replace(/\.$/, "");
const markerOf = (name) => (name.startsWith("*") ? `_pulumi-owner-wildcard${name.slice(1)}` : `_pulumi-owner.${name}`);

/** For each name of the model: its sets, each value as a fact, and the claims in its marker. */
export function listNames(zone) {
  const all = zone.recordSets();
  const entries = NAMES.map((name) => {
    const sets = all.filter(({ Name }) => plain(Name) === name);
    const facts = sets.flatMap(({ Type, SetIdentifier, ResourceRecords, AliasTarget }) =>
      (ResourceRecords?.map(({ Value }) => Value.replaceAll('"', "")) ?? [plain(AliasTarget.DNSName)]).map((value) => ({
        value,
        family: Type === "TXT" ? "TXT" : "A",
        text: `${Type} ${SetIdentifier ?? "-"} ${value}`,
      })),
    );
    const marker = all.find(({ Name }) => plain(Name) === markerOf(name));
    const claims = () => {
      const text = marker?.ResourceRecords.map(({ Value }) => Value.replace(/" "|^"\S+ \S+ |"$/g, "")).join("");
      return text ? JSON.parse(text.replaceAll("'", '"')).claims : [];
    };
    return [name, { sets, facts, marker, claims }];
  });
  return Object.fromEntries(entries);
}

export class Oracle {
  /** By "stack name family": the resources that have published it, or are to carry it on. */
  holders = new Map();
  everDeclared = new Set();
  /** Values made by hand that no claim accounted for, as "name type identifier value". */
  foreign = new Set();
  /** By "stack name": the stacks whose values it was told to adopt there. Values made by hand go with any adoption. */
  adopted = new Map();
  /** The adoptions in each stack's latest program. */
  adoptions = new Map();
  /** As "stack name", those whose records another stack may have adopted in this round. */
  justAdopted = new Set();
  /** Names whose marker was deleted, so that their records may be left behind. */
  unmarked = new Set();
  /** Names where a shared record has adopted another owner's. It joins that set, whose values are then nobody's. */
  joined = new Set();
  /** Names edited by hand since the runs of this round began to read. */
  justEdited = new Set();
  everEdited = new Set();
  violations = [];

  mayHaveLeftovers(name) {
    return this.unmarked.has(name) || this.joined.has(name);
  }

  newRound() {
    this.justEdited.clear();
    this.justAdopted.clear();
  }

  /** `unseen` has the resources in state that the run does not target. Nothing can know what they declare by now. */
  starting(stack, program, state, unseen = []) {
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
      const givenUp = there.some((resource) => !declares(resource) && this.everDeclared.has(`${key} ${resource.id}`));
      const isKnown = ({ id }) =>
        unseen.every((old) => old.id !== id || (old.outputs.name === name && old.outputs.status === "published"));
      const heirs = there.filter(
        (resource) => declares(resource) && isKnown(resource) && (holders.has(resource.id) || isNew(resource)),
      );
      if (givenUp || heirs.length === 0) this.holders.delete(key);
      else this.holders.set(key, new Set(heirs.map(({ id }) => id)));
    }
    for (const resource of program) {
      if (!withdraws(resource)) this.everDeclared.add(`${stack} ${resource.name} ${familyOf(resource)} ${resource.id}`);
    }
  }

  written(stack, resource, { status, name }) {
    if (status !== "published" || this.justEdited.has(name) || this.justAdopted.has(`${stack} ${name}`)) return;
    const key = `${stack} ${name} ${familyOf(resource)}`;
    this.holders.set(key, new Set([...(this.holders.get(key) ?? []), resource.id]));
  }

  editedByHand(name) {
    this.justEdited.add(name);
    this.everEdited.add(name);
    for (const key of this.holders.keys()) if (key.split(" ")[1] === name) this.holders.delete(key);
  }

  /** A write by a stack that was told to adopt. What it takes is its own from then on. */
  adopting(stack, resource) {
    const { name, adopt } = resource;
    const taken = this.adopted.get(`${stack} ${name}`) ?? new Set();
    // With the marker gone, anyone's record may be unmarked.
    const sources = [0, 1, 2].filter((other) => other !== stack && (other === adopt || this.unmarked.has(name)));
    for (const source of sources) {
      for (const author of [source, ...(this.adopted.get(`${source} ${name}`) ?? [])]) taken.add(author);
      this.holders.delete(`${source} ${name} ${familyOf(resource)}`);
      this.justAdopted.add(`${source} ${name}`);
      if (resource.shared) this.joined.add(name);
    }
    this.adopted.set(`${stack} ${name}`, taken.add("by hand"));
  }

  committed(stack, before, after) {
    for (const name of NAMES) {
      const [was, is] = [before[name], after[name]];
      if (JSON.stringify(was.marker) !== JSON.stringify(is.marker)) {
        for (const resource of this.adoptions.get(stack) ?? [])
          if (resource.name === name) this.adopting(stack, resource);
      }
      // An edit that races with marking a record again, or with ending its sharing, counts as coming after, so as drift.
      const shares = ({ claims }) => claims().some(({ owner, shared }) => shared && owner === `owner${stack}`);
      const isMarkerOnly = () => JSON.stringify(was.sets) === JSON.stringify(is.sets);
      const remarks = () => (was.marker ? shares(was) && !shares(is) && isMarkerOnly() : this.unmarked.has(name));
      if (this.justEdited.has(name) && is.marker && remarks()) {
        for (const { text } of is.facts) this.foreign.delete(`${name} ${text}`);
      }
      for (const { text, value, family } of was.facts.filter(
        (fact) => !is.facts.some((kept) => kept.text === fact.text),
      )) {
        const author = authorOf(value);
        const foreign =
          author === undefined ? value !== FALLBACK && this.foreign.has(`${name} ${text}`) : author !== stack;
        if (foreign && !this.adopted.get(`${stack} ${name}`)?.has(author ?? "by hand"))
          this.violations.push(`stack ${stack} removed ${name} ${text}, which is not its own`);
        const declared = [0, 1, 2].some((owner) => this.holders.has(`${owner} ${name} ${family}`));
        if (declared && !is.facts.some((fact) => fact.family === family))
          this.violations.push(`${name} ${family} vanished while it was declared`);
      }
      const alone = ({ marker, sets }) => marker !== undefined && sets.length === 0;
      if (alone(is) && !alone(was) && !this.justEdited.has(name))
        this.violations.push(`the marker of ${name} stands alone`);
    }
  }
}
