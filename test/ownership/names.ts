// One name in memory, for tables that try the planners on it. A claim is written `owner/resource`.
import { expect, test } from "vitest";
import { describeSets } from "../../provider/dns/record-set";
import { familyOf } from "../../provider/dns/record-type";
import { defined } from "../../provider/base/defined";
import { encodeMarker } from "../../provider/ownership/marker";
import { planPut } from "../../provider/ownership/plan-put";
import { publishedBy } from "../../provider/ownership/published";
import { claimsIn } from "../../provider/ownership/marker-claims";
import { afterPlan, asListed } from "../../provider/inspect/offline";

export const ZONE = { id: "Z1", name: "example.com", private: false };
export const WWW = "www.example.com";
export const SHARED = { shared: true };
export const PENDING = { pending: true };
export const SORRY = { fallback: { cname: "sorry.example.net", ttl: 300 } };

export const set = (type, ...values) => ({ type, ttl: 300, values });
export const a = (...hosts) => set("A", ...hosts.map((host) => `192.0.2.${host}`));
export const aaaa = (host) => set("AAAA", `2001:db8::${host}`);
export const cname = (label) => set("CNAME", `${label}.example.net`);
export const txt = (...values) => set("TXT", ...values);
export const alias = (label, type = "A") => ({
  type,
  alias: { dnsName: `${label}.example.net`, hostedZoneId: "Z2", evaluateTargetHealth: true },
});
export const many = (count) => set("A", ...Array.from({ length: count }, (_, n) => `10.0.${n >> 8}.${n & 255}`));
export const MAIL = set("MX", "10 mail.example.net");
export const heritage = (owner) => `heritage=external-dns,external-dns/owner=${owner}`;

export const ttl = (seconds, base) => ({ ...base, ttl: seconds });
export const weighted = (setIdentifier, base, weight = 1) => ({ ...base, routing: { setIdentifier, weight } });
export const near = (setIdentifier, region, base) => ({ ...base, routing: { setIdentifier, region } });
export const role = (setIdentifier, failover, base) => ({
  ...base,
  routing: { setIdentifier, failover, healthCheckId: "abcdef11-2222-3333-4444-555555fedcba" },
});

export function claim(who, sets = [], ...more) {
  const [owner, resource] = who.split("/");
  const slot = { family: familyOf(sets[0]?.type ?? "A"), setIdentifier: sets[0]?.routing?.setIdentifier };
  return defined(Object.assign({ owner, resource, token: resource, ...slot, sets }, ...more));
}

export const web = (sets, ...more) => claim("blue/web", sets, ...more);
export const sibling = (sets, ...more) => claim("blue/other", sets, ...more);
export const theirs = (sets, ...more) => claim("green/other", sets, ...more);

/** What a resource asks for, to end up with this claim. */
export const asking = ({ owner, resource, token, ...want }, more = {}) => ({ owner, resource, token, want, ...more });

/** The name holds what the claims publish and the `foreign` sets, or else just the `live` ones. */
export function nameHolding({ claims = [], foreign = [], live, elsewhere, ...more }) {
  const sets = live ?? [...[...publishedBy(claims).values()].map((published) => published.set), ...foreign];
  const others = Object.entries(elsewhere ?? {}).map(([label, there]) => [`${label}.example.com`, there.map(asListed)]);
  return {
    zone: ZONE,
    name: WWW,
    sets: sets.map(asListed),
    markerSets: claims.length > 0 ? [asListed(encodeMarker({ revision: "1", claims }))] : [],
    elsewhere: elsewhere && new Map(others),
    ...more,
  };
}

export const described = (sets) => sets.map((one) => describeSets([one])).sort();

/**
 * Compares a plan with what is expected: a refusal's cause, "unmanaged", or the `sets` afterwards. Left out, `warnings`
 * are none, and `claims` (each token's sets, as the marker lists them) and `elsewhere` (the changes there) are not compared.
 */
export function expectPlan(view, plan, expected) {
  const verdict = plan.kind === "refused" ? plan.cause.kind : plan.kind;
  expect(verdict).toBe(typeof expected === "string" ? expected : "accepted");
  if (plan.kind !== "accepted") return;
  const after = afterPlan(view, plan);
  expect(described(after.sets)).toEqual(described(expected.sets));
  expect(plan.warnings.map(({ kind }) => kind)).toEqual(expected.warnings ?? []);
  if (expected.claims) {
    expect(claimsIn(after.markerSets).map(({ token, sets }) => [token, described(sets)])).toEqual(
      Object.entries(expected.claims).map(([token, sets]) => [token, described(sets)]),
    );
  }
  if (expected.elsewhere) {
    const changes = plan.changes.filter(({ name }) => name !== view.name && !name.startsWith("_pulumi-owner"));
    expect(changes.map(({ action, name }) => `${action} ${name.replace(".example.com", "")}`)).toEqual(
      expected.elsewhere,
    );
  }
}

/** Each row has a title, the name, the claim that is asked for, what is expected, and the rest of the request. */
export function puts(rows) {
  test.each(rows)("%s", (_, name, wanted, expected, more = {}) => {
    const view = nameHolding(name);
    expectPlan(view, planPut(view, asking(wanted, more), "2"), expected);
  });
}
