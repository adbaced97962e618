// What a create or an update may be written beside.
import { describe } from "vitest";
import { fingerprintsOf } from "../../provider/ownership/lost-claim";
import {
  a,
  aaaa,
  alias,
  claim,
  cname,
  heritage,
  near,
  PENDING,
  puts,
  SHARED,
  SORRY,
  theirs,
  ttl,
  txt,
  web,
  weighted,
} from "./names";

const ADOPT = { adopt: true };

// prettier-ignore
describe("a fallback", () => puts([
  ["keeps another owner's addresses out", { claims: [theirs([], SORRY)] }, web([a(1)]), "other-owner"],
  ["is refused beside another owner's addresses", { claims: [theirs([a(2)])] }, web([], SORRY), "other-owner"],
  ["gives way where both share the name", { claims: [theirs([], SORRY, SHARED)] }, web([a(1)], SHARED), { sets: [a(1)] }],
  ["is no obstacle to a record with no address yet", { claims: [theirs([], SORRY)] }, web([], PENDING), { sets: [cname("sorry")] }],
  ["is not kept out by a claim that publishes nothing", { claims: [theirs([], PENDING)] }, web([], SORRY), { sets: [cname("sorry")] }],
  ["holds only its own set identifier", { claims: [theirs([], SORRY, { setIdentifier: "y" })] }, web([weighted("x", a(1))]),
    { sets: [weighted("x", a(1))] }],
  ["is not displaced by another type", { claims: [claim("blue/other", [], SORRY)] }, web([txt("x")]), "other-type"],
  ["ends when its own resource changes type", { claims: [web([], SORRY)] }, web([txt("x")]), { sets: [txt("x")] }],
  ["stays against that, while another contributor wants it", { claims: [web([], SORRY, SHARED), theirs([], SORRY, SHARED)] },
    web([txt("x")]), "other-type"],
  ["that changes wins over an older one", { claims: [web([], SORRY, SHARED), theirs([], SORRY, SHARED)] },
    web([], SHARED, { fallback: { cname: "new.example.net", ttl: 300 } }), { sets: [cname("new")], warnings: ["fallbacks-differ"] }],
  ["has the lowest TTL of those that agree", { claims: [theirs([], SHARED, { fallback: ttl(60, SORRY.fallback) })] },
    web([], SORRY, SHARED), { sets: [ttl(60, cname("sorry"))] }],
  ["yields to another claim's text, and says so", { claims: [theirs([txt("x")])] }, web([], SORRY),
    { sets: [txt("x")], warnings: ["fallback-displaced"] }],
]));

const byPolicy = (base) => ({ ...base, trafficPolicy: true });

// prettier-ignore
describe("beside foreign sets, a record", () => puts([
  ["never adopts what a traffic policy manages", { foreign: [byPolicy(a(9)), txt("x")] }, web([a(1)]), "traffic-policy", ADOPT],
  ["adopts its own type beside a traffic policy's", { foreign: [a(9), byPolicy(txt("x"))] }, web([a(1)]), { sets: [a(1), txt("x")] }, ADOPT],
  ["is unmanaged where all its sets are there", { foreign: [a(1), aaaa(1)] }, web([a(1), aaaa(1)]), "unmanaged"],
  ["is refused, not unmanaged, once it holds a claim", { claims: [web([a(1)])], foreign: [aaaa(1)] }, web([aaaa(1)]), "unmarked"],
  ["is unmanaged beside another resource's claim", { claims: [theirs([txt("x")])], foreign: [a(1)] }, web([a(1)]), "unmanaged"],
  ["is not held up by what stands in another claim's way", { claims: [theirs([weighted("y", aaaa(2))])], live: [aaaa(9)] }, web([a(1)]), { sets: [a(1), aaaa(9)] }],
  ["joins one of its two sets, and keeps the values there", { foreign: [a(9)] }, web([a(1), aaaa(1)], SHARED), { sets: [a(1, 9), aaaa(1)] }, ADOPT],
  ["does not join a simple set with a weighted one", { foreign: [a(9)] }, web([weighted("x", a(1))], SHARED), { sets: [weighted("x", a(1))] }, ADOPT],
  ["does not join an alias", { foreign: [alias("lb")] }, web([a(1)], SHARED), { sets: [a(1)] }, ADOPT],
  ["cannot stop sharing over values that no claim lists", { claims: [web([a(1)], SHARED)], live: [a(1, 9)] }, web([a(1)]), "unlisted-values"],
  ["holds no place in a set that it leaves empty", { claims: [web([a(1), aaaa(1)], SHARED)], live: [a(1, 9), aaaa(1)] },
    web([a(1)], SHARED), { sets: [a(1, 9)], claims: { web: [a(1)] } }],
  ["holds no place once it shares nothing", { claims: [web([a(1), aaaa(1)], SHARED)], live: [a(1, 9), aaaa(1)] },
    web([aaaa(1)]), { sets: [a(9), aaaa(1)], claims: { web: [aaaa(1)] } }],
  ["leaves the TTL of values that it only stood beside", { claims: [web([a(1)], SHARED)], live: [ttl(60, a(1, 9))] },
    web([], SHARED), { sets: [ttl(60, a(9))] }],
]));

const wrote = (...sets) => ({ written: fingerprintsOf({ sets }) });

// prettier-ignore
describe("after its marker is lost, a record", () => puts([
  ["takes back the alias that it wrote", { foreign: [alias("lb")] }, web([a(1)]), { sets: [a(1)] }, wrote(alias("lb"))],
  ["leaves an alias that points elsewhere", { foreign: [alias("theirs")] }, web([a(1)]), "unmarked", wrote(alias("lb"))],
  ["leaves a set that has gained a value", { foreign: [a(1, 9)] }, web([a(2)]), "unmarked", wrote(a(1))],
  ["leaves a shared set with none of its values", { foreign: [a(9)] }, web([a(1)], SHARED), "unmarked", wrote(a(1))],
  ["leaves its values under another set identifier", { foreign: [weighted("y", a(1))] }, web([a(2)]), "unmarked", wrote(weighted("x", a(1)))],
  ["leaves what it wrote as another type", { foreign: [txt("x")] }, web([a(1)]), { sets: [a(1), txt("x")] }, wrote(txt("x"))],
  ["takes back a shared alias whole", { foreign: [alias("lb")] }, web([], PENDING, SHARED),
    { sets: [alias("lb")], claims: { web: [alias("lb")] } }, wrote(alias("lb"))],
  ["takes back a set that is as it wants it", { foreign: [a(2)] }, web([a(2), aaaa(2)]), { sets: [a(2), aaaa(2)] }, wrote(a(1))],
  ["leaves what external-dns has marked since", { foreign: [a(1)], elsewhere: { "a-www": [txt(heritage("prod"))] } },
    web([a(2)]), "other-tool", wrote(a(1))],
]));

// prettier-ignore
describe("one TTL", () => puts([
  ["is not forced on latency sets", { foreign: [ttl(60, near("y", "eu-west-1", a(9)))] }, web([near("x", "us-east-1", a(1))]),
    { sets: [near("x", "us-east-1", a(1)), ttl(60, near("y", "eu-west-1", a(9)))] }],
  ["is not taken from another type", { foreign: [ttl(60, weighted("y", txt("x")))] }, web([weighted("x", a(1))]),
    { sets: [weighted("x", a(1)), ttl(60, weighted("y", txt("x")))] }],
  ["is not taken from an alias", { foreign: [weighted("y", alias("lb"))] }, web([weighted("x", a(1))]),
    { sets: [weighted("x", a(1)), weighted("y", alias("lb"))] }],
  ["is not set by writing an alias", { claims: [theirs([weighted("y", a(9))])] }, web([weighted("x", alias("lb"))]),
    { sets: [weighted("x", alias("lb")), weighted("y", a(9))] }],
  ["is the lowest that is claimed for the type", { claims: [theirs([ttl(60, weighted("y", a(9)))]), claim("red/text", [ttl(5, weighted("y", txt("x")))])] },
    web([weighted("x", a(1))]), { sets: [ttl(60, weighted("x", a(1))), ttl(60, weighted("y", a(9))), ttl(5, weighted("y", txt("x")))] }],
  ["is not lowered by a claim that only holds a place", { claims: [theirs([ttl(5, a())], SHARED)], live: [a(9)] }, web([a(1)], SHARED), { sets: [a(1, 9)] }],
]));
