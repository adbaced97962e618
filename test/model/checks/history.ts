// Two stacks whose records at four names, in two zones, point to a few targets, so that they often share a check.
import fc from "fast-check";
import { zoneMark } from "../../../provider/ownership/check-reference";
import { inputsFor } from "../engine";

export const ZONES = [
  { id: "Z1", name: "example.com" },
  { id: "Z2", name: "example.org" },
];
const PLACES = ZONES.flatMap((zone) => ["a", "b"].map((label) => ({ zone, name: `${label}.${zone.name}` })));

const [ONE, TWO] = ["1.2.3.1", "1.2.3.2"];
/** None is a pending address. The hostname is refused beside the other stack's addresses. */
const TARGETS = [[ONE], [ONE], [TWO], [TWO], [ONE, TWO], [ONE, "2000::1"], ["lb.example.net"], []];
const CHECKS = [{}, {}, {}, { path: "/healthz" }, undefined];

const chance = (oneIn) => fc.nat(oneIn - 1).map((roll) => roll === oneIn - 1);
const option = (arbitrary, freq) => fc.option(arbitrary, { freq, nil: undefined });

/** A new `name` renames the resource. With no `record`, it is removed. */
const edit = fc.record({
  places: fc.subarray([0, 1, 2, 3], { minLength: 1 }),
  record: option(
    fc.record({
      name: fc.constantFrom("x", "x", "x", "y"),
      targets: fc.constantFrom(...TARGETS),
      healthCheck: fc.constantFrom(...CHECKS),
      weight: fc.nat(1),
      held: chance(10),
    }),
    6,
  ),
});

const run = fc.record({
  edits: fc.array(edit, { maxLength: 2 }),
  refresh: chance(4),
  faulty: chance(3),
  killAfter: option(fc.nat(14), 2),
  /** After a run that went wrong, the user changes the program instead of running it again. */
  movesOn: chance(6),
});

export const history = fc.record({
  seed: fc.nat(),
  pageSize: fc.constantFrom(3, 300),
  /** The stacks have one name, in two backends. */
  namesakes: chance(4),
  rounds: fc.array(fc.record({ runs: fc.tuple(run, run), deletedByHand: option(fc.nat(9), 2) }), {
    minLength: 2,
    maxLength: 4,
  }),
});

export const setIdentifierOf = ({ index }) => `s${index}`;

/** The resources of a stack's `records`, each with what the oracle needs of it. */
export function programOf(stack) {
  const setIdentifier = setIdentifierOf(stack);
  return PLACES.flatMap((place, index) => {
    if (!stack.records[index]) return [];
    const { name, targets, healthCheck, weight, held } = stack.records[index];
    const content = held ? { __hold: { setIdentifier }, healthCheck } : { targets, healthCheck };
    const common = { routing: { setIdentifier, weight }, onConflict: "warn" };
    const __checkZones = ZONES.map(({ id }) => zoneMark(id));
    const id = `${name}${index}`;
    return [{ id, news: inputsFor(stack, id, { ...place, ...content, ...common, __checkZones }) }];
  });
}
