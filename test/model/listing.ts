// The zone as the oracle reads it, with none of the code under test.
import { NAMES } from "./history";

const plain = (name) => name.replace("\\052", "*").replace(/\.$/, "");
const markerOf = (name) => (name.startsWith("*") ? `_pulumi-owner-wildcard${name.slice(1)}` : `_pulumi-owner.${name}`);

/** The model makes the tokens, and each says which stack it was made in. */
export const tokenOf = (stack, serial) => `t${stack}x${serial}`;

export const claimedValues = ({ sets, fallback }) => [
  ...sets.flatMap(({ values, alias }) => values ?? alias.dnsName),
  ...(fallback ? [fallback.cname] : []),
];

function factsOf({ Type: type, SetIdentifier: identifier, ResourceRecords, AliasTarget }) {
  const values = ResourceRecords?.map(({ Value }) => Value.replaceAll('"', "")) ?? [plain(AliasTarget.DNSName)];
  const family = type === "TXT" ? "TXT" : "A";
  const alias = AliasTarget !== undefined;
  return values.map((value) => ({
    value,
    type,
    family,
    identifier,
    alias,
    text: `${type} ${identifier ?? "-"} ${value}`,
  }));
}

function claimsIn(marker) {
  const text = marker?.ResourceRecords.map(({ Value }) => Value.replace(/" "|^"\S+ \S+ |"$/g, "")).join("");
  const claims = text ? JSON.parse(text.replaceAll("'", '"')).claims : [];
  return claims.map((claim) => ({ ...claim, stack: Number(claim.token[1]) }));
}

/** For each name: its sets, each value as a fact, and the claims in its marker. */
export function listNames(zone, names = NAMES) {
  const all = new Map();
  for (const set of zone.recordSets()) all.set(plain(set.Name), [...(all.get(plain(set.Name)) ?? []), set]);
  const entries = names.map((name) => {
    const sets = all.get(name) ?? [];
    const [marker] = all.get(markerOf(name)) ?? [];
    let claims;
    return [name, { sets, facts: sets.flatMap(factsOf), marker, claims: () => (claims ??= claimsIn(marker)) }];
  });
  return Object.fromEntries(entries);
}
