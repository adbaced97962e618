import { listNames } from "./listing";

const VALUES = {
  A: (serial) => `198.51.100.${serial}`,
  AAAA: (serial) => `2001:db8:ffff::${serial}`,
  CNAME: (serial) => `hand${serial}.example.net`,
  TXT: (serial) => `"hand${serial}"`,
};

/** Makes an edit as someone at the console would, if Route 53 takes it, and tells the oracle whose the result is. */
export function editByHand(zone, oracle, { kind, name, type }, round) {
  const { sets, facts, marker, claims } = listNames(zone)[name];
  const old = kind === "create" ? undefined : (sets.find((set) => set.Type === type) ?? sets[0]);
  const victim = kind === "delete marker" ? marker : old;
  if (kind !== "create" && !victim) return;
  const base = old ?? { Name: name, Type: type, TTL: 300 };
  const Value = VALUES[base.Type](round + 1);
  const kept = kind === "add value" ? (base.ResourceRecords ?? []) : [];
  const { AliasTarget, ...plain } = base;
  const change = kind.startsWith("delete")
    ? { Action: "DELETE", ResourceRecordSet: victim }
    : {
        Action: old ? "UPSERT" : "CREATE",
        ResourceRecordSet: { TTL: 300, ...plain, ResourceRecords: [...kept, { Value }] },
      };
  try {
    zone.apply([change]);
  } catch (error) {
    if (error.name === "InvalidChangeBatch") return;
    throw error;
  }
  oracle.editedByHand(name);
  if (kind === "delete marker") oracle.rights.markerDeleted(name, facts);
  if (kind === "overwrite" && facts.some(({ value }) => oracle.rights.isStray(name, value)))
    oracle.rights.justOverwritten.add(name);
  oracle.rights.forgetGone(name, listNames(zone)[name]);
  if (kind.startsWith("delete")) return;
  // In a set that a claim has to itself, a new value is drift. Anywhere else it is its author's.
  const isDrift = claims().some(
    (claim) =>
      (claim.fallback && base.Type === "CNAME" && claims().every((other) => other.sets.length === 0)) ||
      claim.sets.some(
        (set) =>
          set.type === base.Type &&
          set.routing?.setIdentifier === base.SetIdentifier &&
          (!claim.shared || set.alias || set.type === "CNAME"),
      ),
  );
  if (!isDrift) oracle.rights.madeByHand(name, Value.replaceAll('"', ""));
}
