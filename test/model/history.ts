// Histories: rounds in which stacks edit their programs and deploy at the same time, while someone edits the zone.
// Every value says who wrote it, so that the oracle can tell without asking the code under test.
import fc from "fast-check";

export const ZONE = { id: "ZMODEL", name: "example.com" };
export const NAMES = ["a.example.com", "*.w.example.com", "b.example.com"];
export const FALLBACK = "fallback.example.net";
const IDS = ["r0", "r1", "r2", "r3"];

export const rarely = (value, odds = 6) => fc.nat(odds).map((roll) => (roll === odds ? value : undefined));
export const sometimes = (arbitrary, odds = 2) =>
  fc.oneof({ arbitrary: fc.constant(undefined), weight: odds }, { arbitrary, weight: 1 });

const spec = fc.record({
  name: fc.constantFrom(NAMES[0], ...NAMES),
  form: fc.constantFrom("A", "A", "dual", "CNAME", "alias", "TXT", "pending", "pending", "withdraw", "fallback"),
  variant: fc.nat(1),
  ttl: fc.constantFrom(300, 60),
  weight: fc.constantFrom(undefined, undefined, undefined, 0, 10),
  warn: rarely(true, 2),
  adopt: fc.nat(40).map((roll) => [true, 0, 1][40 - roll]),
});

const edit = fc.record({
  kind: fc.constantFrom(
    "add",
    "add",
    "change",
    "retarget",
    "retarget",
    "remove",
    "rename",
    "rename+retarget",
    "replace",
    "swap",
    "exchange",
    "revert",
  ),
  index: fc.nat(2),
  spec,
  shared: rarely(true, 9),
});

/** What keeps some resources of a run from being written. `ids` are those that it spares or hits. */
const trouble = fc.record({
  kind: fc.constantFrom("upstream fails", "upstream is slow", "apply fails", "create refused", "targeted"),
  ids: fc.subarray(IDS, { minLength: 1 }),
  checksSkipped: fc.boolean(),
});

/** What can happen to any run. */
export const mishaps = {
  refresh: rarely(true, 3),
  /** The run is killed when it has made this many calls, before or after the last takes effect. */
  killAfter: sometimes(fc.nat(6)),
  faulty: rarely(true, 3),
  continueOnError: fc.boolean(),
};

const deployment = fc.record({
  stack: fc.nat(2),
  edits: fc.array(edit, { minLength: 1, maxLength: 2 }),
  ...mishaps,
  trouble: sometimes(trouble),
});

const handEdit = fc.record({
  kind: fc.constantFrom("create", "create", "add value", "overwrite", "delete", "delete marker"),
  name: fc.constantFrom(...NAMES),
  type: fc.constantFrom("A", "A", "AAAA", "CNAME", "TXT"),
  delay: fc.nat(300),
});

const anyHistory = fc.record({
  seed: fc.nat(),
  stacks: fc.constantFrom(2, 3),
  namesake: rarely(true, 3),
  pageSize: fc.constantFrom(300, 300, 2, 5),
  wildcardOrder: fc.constantFrom("escaped", "literal"),
  /** Whether records are shared, except where an edit turns it round. */
  shared: fc.boolean(),
  rounds: fc.array(
    fc.record({
      deployments: fc.array(deployment, { minLength: 1, maxLength: 3 }),
      handEdit: sometimes(handEdit, 3),
    }),
    { minLength: 2, maxLength: 6 },
  ),
});

/** The same history, but about stacks that spread one name, and that change its policy in some of the rounds. */
function spreading(drawn, policies) {
  let current = "weight";
  const rounds = drawn.rounds.map((round, index) => {
    const change = index > 0 ? policies[index] : undefined;
    current = change ?? current;
    const spread = (edit) => {
      const form = edit.spec.form === "TXT" ? "A" : edit.spec.form;
      return { ...edit, spec: underPolicy({ ...edit.spec, name: NAMES[0], form }, current) };
    };
    const deployments = round.deployments.map((one) => ({
      ...one,
      edits: [
        ...one.edits.slice(1).map(spread),
        ...(change || index === 0 ? [{ kind: "spread", policy: current }] : []),
      ],
    }));
    const first = [0, 1].map((stack) => ({ stack, edits: [{ kind: "spread", policy: current }] }));
    return { ...round, deployments: index === 0 ? [...first, ...deployments] : deployments };
  });
  return { ...drawn, rounds, lastPolicy: policies[0] ?? current };
}

const policy = fc.constantFrom("weight", "region", "geolocation", "simple");

export const history = fc
  .tuple(anyHistory, sometimes(fc.array(sometimes(policy, 1), { minLength: 6, maxLength: 6 }), 3))
  .map(([drawn, policies]) => (policies ? spreading(drawn, policies) : drawn));

/** A resource is routed if it has a weight, which under another policy only picks one of two places. */
export function underPolicy(resource, policy) {
  const isSimple = policy === "simple";
  return { ...resource, policy, weight: isSimple ? undefined : (resource.weight ?? 10), shared: isSimple };
}

/** Two stacks can ask for one region, and a change to geolocation changes the set identifier too. */
export function routingOf(stack, { weight, policy = "weight" }) {
  if (weight === undefined) return undefined;
  const region = `us-east-${weight === 0 ? 9 : stack + 1}`;
  const settings = { weight, region, geolocation: { country: ["DE", "FR", "JP"][stack] } };
  return { setIdentifier: `${policy === "geolocation" ? "near" : "stack"}${stack}`, [policy]: settings[policy] };
}

export const familyOf = ({ form }) => (form === "TXT" ? "TXT" : "A");
export const withdraws = ({ form }) => form === "withdraw" || form === "fallback";

export function valuesOf(stack, { form, variant }) {
  const [v4, v6] = [`192.0.${stack}.${variant}`, `2001:db8:${stack + 1}::${variant + 1}`];
  const label = `stack${stack}-${variant}`;
  const byForm = { A: [v4], dual: [v4, v6], CNAME: [`${label}.example.net`], TXT: [label] };
  return { ...byForm, alias: [`${label}.us-east-1.elb.amazonaws.com`] }[form] ?? [];
}

/** Each value that a resource asks for, with the set that it goes in. */
export function wantedBy(stack, resource) {
  const { form, shared } = resource;
  const values = valuesOf(stack, resource);
  const types = form === "dual" || form === "alias" ? ["A", "AAAA"] : values.map(() => form);
  const routing = routingOf(stack, resource);
  const identifier = routing?.setIdentifier;
  const set = { family: familyOf(resource), identifier, routing, shared, alias: form === "alias" };
  return types.map((type, index) => ({ ...set, type, value: values[index] ?? values[0] }));
}

/** The stack that a value comes from, if any does. */
export function authorOf(value) {
  const [, v4, v6, label] = /^192\.0\.(\d)|^2001:db8:(\d)|^stack(\d)/.exec(value) ?? [];
  return v6 === undefined ? (v4 ?? label) && Number(v4 ?? label) : v6 - 1;
}

export function argumentsOf(stack, resource) {
  const { name, form, ttl, shared, warn, adopt } = resource;
  const values = valuesOf(stack, resource);
  const content = form === "TXT" ? { type: "TXT", values } : { targets: values };
  return {
    name,
    zone: ZONE,
    ...content,
    ttl,
    shared,
    whenEmpty: { withdraw: "withdraw", fallback: { cname: FALLBACK } }[form],
    routing: routingOf(stack, resource),
    onConflict: warn && "warn",
    adopt: typeof adopt === "number" ? { from: `owner${adopt}` } : adopt,
  };
}

/** The program after an edit. `earlier` is the one deployed before the last. */
export function edited(program, { kind, index, spec, shared, policy }, earlier, sharedByDefault) {
  if (kind === "spread") {
    const first = { id: IDS[0], name: NAMES[0], form: "A", variant: 0, ttl: 300 };
    return (program.length > 0 ? program : [first]).map((resource) => underPolicy(resource, policy));
  }
  const at = index % program.length;
  const fresh = { ...spec, shared: (spec.shared ?? sharedByDefault) !== Boolean(shared) };
  const unused = IDS.filter((id) => !program.some((resource) => resource.id === id));
  const id = unused[index % unused.length];
  const change = (fields) => program.with(at, { ...program[at], ...fields });
  const retargeted = { form: spec.form, variant: spec.variant };
  if (kind === "revert") return earlier;
  if (program.length === 0 || (kind === "add" && program.length < 3)) return [...program, { ...fresh, id }];
  if (kind === "remove") return program.toSpliced(at, 1);
  if (kind === "rename") return change({ id });
  if (kind === "rename+retarget") return change({ id, ...retargeted, weight: spec.weight, policy: spec.policy });
  if (kind === "retarget") return change(retargeted);
  if (kind === "replace") return change({ replace: true });
  if (kind === "swap")
    return program.map((resource, i) => ({ ...resource, name: program[(i + 1) % program.length].name }));
  if (kind === "exchange") return program.map(({ id }, i) => ({ ...program[(i + 1) % program.length], id }));
  return change(fresh);
}
