// Changes of routing policy. One stack's batch may carry out what another has asked for, and nothing else of that
// stack's. Stacks that all declare a new policy must reach it.
import assert from "node:assert";
import { authorOf, familyOf, NAMES, routingOf, wantedBy } from "./history";
import { listNames } from "./listing";
import { fitTogether } from "./obstacles";

const policyIn = ({ Weight, Region, GeoLocation }) =>
  Weight !== undefined ? "weight" : Region ? "region" : GeoLocation ? "geolocation" : "simple";

const policyOf = ({ weight, policy = "weight" }) => (weight === undefined ? "simple" : policy);

/** The sets at a name that hold a value of the stack's. */
function setsOf(rights, stack, name, { sets, facts }) {
  const its = facts.filter(({ value }) => rights.belongsTo(stack, name, value));
  return sets.filter((set) =>
    its.some(({ type, identifier }) => type === set.Type && identifier === set.SetIdentifier),
  );
}

function isAsDeclared(set, stack, resource) {
  const { setIdentifier, weight, region, geolocation } = routingOf(stack, resource) ?? {};
  const declared = [setIdentifier, weight, region, geolocation?.country];
  return [set.SetIdentifier, set.Weight, set.Region, set.GeoLocation?.CountryCode].join() === declared.join();
}

export class Requests {
  /** By "stack name id", the forms of a resource that a claim may stand for: the last written, and those begun since. */
  forms = new Map();

  starting(stack, program) {
    for (const resource of program) {
      const key = `${stack} ${resource.name} ${resource.id}`;
      this.forms.set(key, [...(this.forms.get(key) ?? []), resource]);
    }
  }

  written(stack, resource) {
    this.forms.set(`${stack} ${resource.name} ${resource.id}`, [resource]);
  }

  /** Whose act it is that a fact has gone in a commit by `writer`: the stack that has asked for it, or else the writer. */
  remover(rights, writer, name, fact, was, is) {
    const old = was.sets.find((set) => set.Type === fact.type && set.SetIdentifier === fact.identifier);
    const asker = [...this.forms].find(([key, forms]) => {
      const stack = Number(key[0]);
      if (key.split(" ")[1] !== name || !rights.belongsTo(stack, name, fact.value)) return false;
      return forms.some((resource) => {
        const changed = setsOf(rights, stack, name, is).filter((set) => isAsDeclared(set, stack, resource));
        const isLive = (part) => is.facts.some(({ type, value }) => type === part.type && value === part.value);
        const isNew = familyOf(resource) === fact.family && policyOf(resource) !== policyIn(old);
        return isNew && changed.length > 0 && wantedBy(stack, resource).every(isLive);
      });
    });
    return asker && !rights.mayRemove(writer, name, fact.value) ? Number(asker[0][0]) : writer;
  }
}

/** A fact's text has its set's identifier, but not its policy. */
export const isRerouted = ({ type, identifier }, was, is) =>
  new Set(
    [...was.sets, ...is.sets].filter((set) => set.Type === type && set.SetIdentifier === identifier).map(policyIn),
  ).size > 1;

/** At each name, the records of stacks that are live there under one policy, and all declare another. */
export function agreements(world, stacks) {
  const names = listNames(world.zone);
  return NAMES.flatMap((name) => {
    const { sets, facts, claims } = names[name];
    const declared = stacks.flatMap(({ index, program }) =>
      program.filter((resource) => resource.name === name).map((resource) => ({ stack: index, resource })),
    );
    const live = new Set(sets.map(policyIn));
    const isReady = ({ stack, resource }) =>
      wantedBy(stack, resource).length > 0 &&
      !live.has(policyOf(resource)) &&
      facts.some(({ value }) => authorOf(value) === stack && !world.oracle.rights.noteOn(name, value).adopters.size) &&
      [...facts, ...claims()].every(({ family }) => family === familyOf(resource)) &&
      declared.every(
        (other) =>
          other.resource === resource ||
          (other.stack !== stack && fitTogether(wantedBy(stack, resource), wantedBy(other.stack, other.resource))),
      );
    const isUndisturbed =
      !world.oracle.everEdited.has(name) &&
      !facts.some(({ value }) => world.oracle.rights.isUnclaimed(name, value)) &&
      !claims().some(({ token }) => world.unfinished.has(token));
    return declared.length > 1 && live.size === 1 && isUndisturbed && declared.every(isReady) ? declared : [];
  });
}

export function assertReached(world, agreed) {
  for (const { stack, resource } of agreed) {
    const sets = setsOf(world.oracle.rights, stack, resource.name, listNames(world.zone)[resource.name]);
    assert(
      sets.length > 0 && sets.every((set) => isAsDeclared(set, stack, resource)),
      `${resource.name} of stack ${stack} did not reach the policy that all declare`,
    );
  }
}
