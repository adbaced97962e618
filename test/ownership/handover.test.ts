// What passes from one claim to another in a create or an update.
import { describe } from "vitest";
import {
  a,
  aaaa,
  alias,
  cname,
  MAIL,
  near,
  PENDING,
  puts,
  role,
  SHARED,
  sibling,
  SORRY,
  theirs,
  txt,
  web,
  weighted,
} from "./names";

const [X, Y, Z] = ["x", "y", "z"].map((id, index) => weighted(id, a(index + 1)));
const declaring = (...more) => ({ declared: [sibling(...more)] });

// prettier-ignore
describe("a set that a resource gives up", () => puts([
  ["waits for a pending resource of its type", { claims: [web([txt("x")])] }, web([MAIL]),
    { sets: [MAIL, txt("x")], claims: { "web-for-other": [txt("x")], web: [MAIL] } }, declaring([], PENDING, { family: "TXT" })],
  ["waits for a pending resource with its identifier", { claims: [web([X])] }, web([Y]), { sets: [X, Y] }, declaring([], PENDING, { setIdentifier: "x" })],
  ["waits for a resource that wants more besides", { claims: [web([a(1)])] }, web([MAIL]), { sets: [a(1), MAIL] }, declaring([a(2), aaaa(2)])],
  ["waits together with its other family", { claims: [web([a(1), aaaa(1)])] }, web([MAIL]),
    { sets: [a(1), aaaa(1), MAIL], claims: { "web-for-other": [a(1), aaaa(1)], web: [MAIL] } }, declaring([a(2), aaaa(2)])],
  ["goes despite a pending resource of another type", { claims: [web([txt("x")])] }, web([MAIL]), { sets: [MAIL] }, declaring([], PENDING)],
  ["goes despite a pending resource with another identifier", { claims: [web([X])] }, web([Y]), { sets: [Y] }, declaring([], PENDING, { setIdentifier: "z" })],
  ["goes despite a resource that withdraws", { claims: [web([a(1)])] }, web([MAIL]), { sets: [MAIL] }, declaring([])],
  ["goes despite a resource that wants another set", { claims: [web([X])] }, web([Y]), { sets: [Y] }, declaring([Z])],
  ["goes if the resource has only lost an address family", { claims: [web([a(1), aaaa(1)])] }, web([a(1)]), { sets: [a(1)] }, declaring([], PENDING)],
  ["goes if the resource withdraws", { claims: [web([a(1)])] }, web([]), { sets: [] }, declaring([a(2)])],
  ["goes if the sibling that it displaces is withdrawing", { claims: [web([X]), sibling([Y])] }, web([weighted("y", a(1))]),
    { sets: [weighted("y", a(1))] }, declaring([])],
  ["is not handed to another owner that it comes to share with", { claims: [web([X], SHARED), theirs([Y], SHARED)] },
    web([weighted("y", a(1))], SHARED), { sets: [weighted("y", a(1, 2))] }],
  ["is not handed to a twin that it had displaced already", { claims: [sibling([a(2)]), web([a(1), aaaa(1)])] }, web([a(1)]), { sets: [a(1)] }],
]));

const left = (sets, ...more) => sibling(sets, PENDING, { token: "web-for-other" }, ...more);

// prettier-ignore
describe("the resource that a set waits for", () => puts([
  ["replaces it when it writes", { claims: [sibling([MAIL]), left([txt("x")])] }, sibling([txt("y")]), { sets: [txt("y")], claims: { other: [txt("y")] } }],
  ["keeps it while pending, under a new token too", { claims: [left([aaaa(1)]), sibling([a(2)], { token: "former" })] }, sibling([], PENDING),
    { sets: [a(2), aaaa(1)], claims: { other: [a(2), aaaa(1)] } }],
  ["keeps it apart from its own, if only one is shared", { claims: [left([aaaa(1)], SHARED), sibling([a(2)], { token: "former" })] }, sibling([], PENDING),
    { sets: [a(2), aaaa(1)], claims: { "web-for-other": [aaaa(1)], other: [a(2)] } }],
]));

const RETAINED = { retained: true };

// prettier-ignore
describe("a rename with retainOnDelete", () => puts([
  ["ends the claim of the resource that is gone", { claims: [sibling([a(2)])] }, web([a(1)]), { sets: [a(1)], claims: { web: [a(1)] } }, RETAINED],
  ["leaves one that is still declared", { claims: [sibling([a(2)])] }, web([a(1)]),
    { sets: [a(1)], claims: { other: [a(2)], web: [a(1)] } }, { ...RETAINED, ...declaring([a(2)]) }],
  ["leaves another owner's equal share", { claims: [theirs([a(1)], SHARED)] }, web([a(1)], SHARED),
    { sets: [a(1)], claims: { other: [a(1)], web: [a(1)] } }, RETAINED],
  ["leaves another contributor's equal share", { claims: [sibling([a(1)], SHARED, { contributor: "east" })] }, web([a(1)], SHARED, { contributor: "west" }),
    { sets: [a(1)], claims: { other: [a(1)], web: [a(1)] } }, RETAINED],
  ["leaves a share with other values", { claims: [sibling([a(2)], SHARED)] }, web([a(1)], SHARED), { sets: [a(1, 2)] }, RETAINED],
  ["leaves another set of the group", { claims: [sibling([Y])] }, web([X]), { sets: [X, Y] }, RETAINED],
  ["leaves everything while it is pending", { claims: [sibling([a(2)]), web([a(2)])] }, web([], PENDING),
    { sets: [a(2)], claims: { other: [a(2)], web: [a(2)] } }, RETAINED],
]));

// prettier-ignore
describe("a write", () => puts([
  ["ends every earlier claim of its resource", { claims: [web([a(2)], { token: "first" }), web([txt("x")], { token: "second" })] }, web([a(1)]),
    { sets: [a(1)], claims: { web: [a(1)] } }],
  ["becomes the last written, though the zone holds its values already", { claims: [web([a(1)]), sibling([a(2)])], live: [a(1)] }, web([a(1)]),
    { sets: [a(1)], claims: { other: [a(2)], web: [a(1)] } }],
  ["turns its own CNAME into another type", { claims: [web([cname("lb")])] }, web([txt("x")]), { sets: [txt("x")] }],
]));

const FROM_GREEN = { adopt: { from: "green" } };

// prettier-ignore
describe("adopting from another stack", () => puts([
  ["takes only its own values out of a shared set", { claims: [theirs([a(1, 2)], SHARED)] }, web([a(1)], SHARED),
    { sets: [a(1, 2)], claims: { other: [a(2)], web: [a(1)] } }, FROM_GREEN],
  ["takes a shared set whole, if it does not share", { claims: [theirs([a(1, 2)], SHARED)] }, web([a(1)]), { sets: [a(1)], claims: { web: [a(1)] } }, FROM_GREEN],
  ["never takes text for a CNAME", { claims: [theirs([txt("x")])] }, web([cname("lb")]), "other-type", FROM_GREEN],
  ["ends that stack's fallback", { claims: [theirs([], SORRY)] }, web([a(1)]), { sets: [a(1)], claims: { web: [a(1)] } }, FROM_GREEN],
  ["leaves the fallback of another family's claim", { claims: [theirs([], SORRY)] }, web([txt("x")]), "other-type", FROM_GREEN],
  ["takes nothing from its own owner", { claims: [sibling([a(2)])] }, web([a(1)]), { sets: [a(1)], claims: { other: [a(2)], web: [a(1)] } }, { adopt: { from: "blue" } }],
  ["while pending takes a claim that is not shared", { claims: [theirs([a(2)])] }, web([], PENDING, SHARED), { sets: [a(2)], claims: { web: [a(2)] } }, FROM_GREEN],
  ["while pending leaves a share that names no contributor", { claims: [theirs([a(2)], SHARED)] }, web([], PENDING, SHARED, { contributor: "east" }),
    { sets: [a(2)], claims: { other: [a(2)] } }, FROM_GREEN],
  ["while withdrawn leaves a record of another type", { claims: [theirs([txt("x")])] }, web([]), { sets: [txt("x")] }, FROM_GREEN],
  ["while withdrawn takes a simple record under any identifier", { claims: [theirs([a(2)])] }, web([], { setIdentifier: "x" }), { sets: [] }, FROM_GREEN],
]));

const [PRIMARY, SECONDARY] = ["PRIMARY", "SECONDARY"].map((failover) => (id, base) => role(id, failover, base));

// prettier-ignore
describe("the other stack gets a failover role", () => puts([
  ["in exchange for its own", { claims: [web([SECONDARY("x", a(1))]), theirs([PRIMARY("y", a(2))])] }, web([PRIMARY("x", a(1))]),
    { sets: [PRIMARY("x", a(1)), SECONDARY("y", a(2))] }, FROM_GREEN],
  ["not if it keeps its own", { claims: [web([SECONDARY("x", a(1))]), theirs([PRIMARY("y", a(2))])] }, web([SECONDARY("x", a(3))]),
    { sets: [SECONDARY("x", a(3)), PRIMARY("y", a(2))] }, FROM_GREEN],
  ["not if its very set is taken", { claims: [web([SECONDARY("x", a(1))]), theirs([PRIMARY("y", a(2))])] }, web([PRIMARY("y", a(1))]),
    { sets: [PRIMARY("y", a(1))], claims: { web: [PRIMARY("y", a(1))] } }, FROM_GREEN],
  ["not from a set of another type", { claims: [web([SECONDARY("x", aaaa(1))]), theirs([PRIMARY("y", a(2))])] }, web([PRIMARY("x", a(1))]),
    { sets: [PRIMARY("x", a(1))] }, FROM_GREEN],
  ["not from a set that had none", { claims: [theirs([PRIMARY("y", a(2))]), web([a(1)])] }, web([PRIMARY("x", a(1))]),
    { sets: [PRIMARY("x", a(1))], claims: { web: [PRIMARY("x", a(1))] } }, FROM_GREEN],
  ["not for a set that has none", { claims: [theirs([a(2)]), web([SECONDARY("x", a(1))])] }, web([PRIMARY("x", a(1))]),
    { sets: [PRIMARY("x", a(1))], claims: { web: [PRIMARY("x", a(1))] } }, FROM_GREEN],
]));

const routed = (routing) => ({ routing: { setIdentifier: "x", ...routing } });
const pendingX = web([], PENDING, { setIdentifier: "x" });
const NOT_APPLIED = ["routing-not-applied"];

// prettier-ignore
describe("a pending record's new routing", () => puts([
  ["reaches both address families", { claims: [web([X, weighted("x", aaaa(1))])] }, pendingX,
    { sets: [weighted("x", a(1), 0), weighted("x", aaaa(1), 0)] }, routed({ weight: 0 })],
  ["reaches only the sets with its identifier", { claims: [web([X, weighted("y", aaaa(1))])] }, pendingX,
    { sets: [weighted("x", a(1), 0), weighted("y", aaaa(1))] }, routed({ weight: 0 })],
  ["may change the policy of a set that stands alone", { claims: [web([X])] }, pendingX, { sets: [near("x", "us-east-1", a(1))] }, routed({ region: "us-east-1" })],
  ["may be multivalue for addresses", { claims: [web([X])] }, pendingX, { sets: [{ ...X, ...routed({ multivalue: true }) }] }, routed({ multivalue: true })],
  ["may be PRIMARY with no health check for an alias", { claims: [web([weighted("x", alias("lb"))])] }, pendingX,
    { sets: [{ ...alias("lb"), ...routed({ failover: "PRIMARY" }) }] }, routed({ failover: "PRIMARY" })],
  ["is not multivalue for an alias", { claims: [web([weighted("x", alias("lb"))])] }, pendingX,
    { sets: [weighted("x", alias("lb"))], warnings: NOT_APPLIED }, routed({ multivalue: true })],
  ["is not multivalue for a CNAME", { claims: [web([weighted("x", cname("lb"))])] }, pendingX,
    { sets: [weighted("x", cname("lb"))], warnings: NOT_APPLIED }, routed({ multivalue: true })],
  ["does not displace a foreign set", { claims: [web([X])], foreign: [Y, txt("x")] }, pendingX, { sets: [X, Y, txt("x")], warnings: NOT_APPLIED }, routed({ region: "us-east-1" })],
  ["does not displace a set that it retains too", { claims: [web([X, Y])] }, pendingX, { sets: [X, Y], warnings: NOT_APPLIED }, routed({ region: "us-east-1" })],
  ["is not given to a simple set", { claims: [web([a(1)])] }, pendingX, { sets: [a(1)] }, routed({ weight: 0 })],
]));
