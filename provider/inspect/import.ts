// From record sets to the arguments that publish them as they are. An adoption is tried on the real planner.
import { quoted, reasonOf, UserError } from "../base/errors";
import type { Adopt, Declaration, ExternalDnsNaming } from "../dns/declaration";
import { describeFaults, parseDeclaration } from "../dns/parse-declaration";
import { byKey, sameSet, setKey, type ListedSet, type RecordSet } from "../dns/record-set";
import { familyOf } from "../dns/record-type";
import { defined } from "../base/defined";
import { asArgument } from "../dns/value-arguments";
import { valueSet } from "../dns/values";
import type { FileSet } from "../dns/zone-file/read";
import { wantOf } from "../ownership/claim";
import { isSealed } from "../ownership/marker";
import type { NameView } from "../ownership/name-view";
import { markerValuesIn, toolMarkerNames } from "../ownership/other-tools";
import { planPut } from "../ownership/plan-put";
import { isShared, isUnion } from "../ownership/published";
import { adviceOf } from "../ownership/refusals";
import { assertSwappable } from "../ownership/size";
import { holdersOf, ownershipAt, toolMarkersIn, type Holder } from "../reconcile/holders";
import { afterPlan } from "./offline";
import { redacted, secretsAt } from "./secrets";

interface Adoption {
  readonly from?: string;
  readonly naming?: ExternalDnsNaming;
}

/** A set's arguments, or a sentence that says why it has none. It is `missed` if the program is not whole without it. */
export type Imported = { readonly args: Declaration } | { readonly skipped: string; readonly missed: boolean };

/** The set is not for this program to declare, so the program is whole without it. */
class NotOurs extends UserError {}

/** As long as the ids of a real claim, and longer than most owners, so that what fits here fits then. */
const STAND_IN = "0".repeat(16);
const IMPORTER = STAND_IN.repeat(4);

/** A set less the marker that another tool may keep in it. */
function ownPart(view: NameView, set: ListedSet): RecordSet {
  const marks = toolMarkersIn(view, set).flatMap(({ values }) => values);
  return { ...set, values: set.values?.filter((value) => !marks.includes(value)) };
}

/** The arguments for a set. It throws the reason if there are none. */
function argumentsFor(view: NameView, set: ListedSet, { from, naming }: Adoption): Declaration {
  const { name, zone } = view;
  if (name === zone.name && (set.type === "SOA" || set.type === "NS"))
    throw new NotOurs("It belongs to the zone itself.");
  const own = ownPart(view, set);
  const markers = toolMarkersIn(view, set);
  if (markers[0] && own.values?.length === 0) throw new NotOurs(`It is a marker of ${markers[0].tool}.`);

  const holders = holdersOf(view, set, naming);
  const published = ownershipAt(view).published.get(setKey(set));
  const contributions = published && isShared(published) ? published.claims.filter(({ owner }) => owner === from) : [];
  const isMarker = ({ tool, owner }: Holder): boolean =>
    markers.some((one) => one.tool === tool && one.owner === owner);
  const rival = holders.find((holder) => holder.owner !== undefined && holder.owner !== from && !isMarker(holder));
  if (rival?.owner !== undefined && contributions.length === 0) {
    throw new NotOurs(`Its owner is ${quoted(rival.owner)} (${rival.tool}). To take it over, name that in --from.`);
  }
  if (published && isSealed(view.markerSets)) {
    throw new UserError("It may hold a Pulumi secret. Copy its declaration from its stack, and add `adopt: { from }`.");
  }
  // Of a shared set, only the former owner's values are taken; and sharing a set leaves a marker in it alone.
  const contributed = contributions.flatMap(({ sets }) => byKey(sets).get(setKey(set))?.values ?? []);
  const values = contributions.length > 0 && isUnion(set) ? valueSet(contributed) : own.values;
  const shared = contributions.length > 0 || markers.some(({ owner }) => owner !== from) || undefined;
  const former = holders.find(({ owner }) => owner !== undefined && owner === from);
  // One marker of another tool may speak for several sets, and the first of their records to be adopted removes it.
  const unmarked = former?.tool !== "pulumi-kube-route53" || undefined;
  const adopt: Adopt = !former && !naming ? true : defined({ from: former?.owner, unmarked, externalDns: naming });

  const { type, ttl, alias, routing } = set;
  return declarationOf({ name, type, values, alias, ttl, routing, shared, adopt });
}

/** The arguments that publish these canonical values. It throws the reason if there are none. */
function declarationOf(args: Omit<Declaration, "type"> & { readonly type: string }): Declaration {
  const values = args.values?.map((value) => asArgument(args.type, value));
  const { declaration, faults } = parseDeclaration({ ...args, values });
  if (!declaration) throw new UserError(`DnsRecord cannot express it. ${describeFaults(faults)}`);
  return declaration;
}

/** The name once the record is adopted. It throws the reason if that would fail, or change any record. */
function afterAdopting(view: NameView, args: Declaration, token: string): NameView {
  const want = wantOf(args, view.zone);
  assertSwappable(view, want, IMPORTER);
  const plan = planPut(view, { owner: IMPORTER, resource: token, token, want, adopt: args.adopt }, STAND_IN);
  if (plan.kind === "refused") throw new UserError(adviceOf(plan));
  const after = afterPlan(view, plan);
  const records = (of: NameView): RecordSet[] =>
    of.sets.map((set) => ownPart(of, set)).filter(({ values }) => values?.length !== 0);
  const [old, next] = [records(view), records(after)];
  if (old.length === next.length && old.every((set) => next.some((other) => sameSet(set, other)))) return after;
  throw new UserError(
    "Adopting it would change a record: the sets of a routed name must have one TTL, and a shared set the values of all its owners.",
  );
}

function attempt(name: string, set: Pick<RecordSet, "type" | "routing">, declare: () => Declaration): Imported {
  try {
    return { args: declare() };
  } catch (error) {
    const which = set.routing ? `${set.type} ${JSON.stringify(set.routing.setIdentifier)}` : set.type;
    return { skipped: `Skipped ${name} ${which}: ${reasonOf(error)}`, missed: !(error instanceof NotOurs) };
  }
}

export function importAt(view: NameView, adoption: Adoption): Imported[] {
  // The planner goes through all of `elsewhere`, which in a listing is the whole zone.
  const consulted = view.sets.flatMap(({ type }) => toolMarkerNames(view, familyOf(type), adoption.naming));
  const elsewhere = new Map(consulted.map((other) => [other, view.elsewhere?.get(other) ?? []]));
  // Each record meets the name as the ones before it have left it.
  let current: NameView = { ...view, elsewhere };
  return view.sets.map((set, index) => {
    const one = attempt(view.name, set, () => {
      const args = argumentsFor(view, set, adoption);
      current = afterAdopting(current, args, String(index).padStart(STAND_IN.length, "0"));
      return args;
    });
    return "args" in one ? one : { ...one, skipped: redacted(one.skipped, view.name, secretsAt(view)) };
  });
}

/** A set of a zone file. Another tool's marker is about the old zone, so it is not carried over. */
export function importFromFile({ name, type, ttl, values: all, alias, routing }: FileSet, zoneName: string): Imported {
  return attempt(name, { type, routing }, () => {
    const markers = new Set(markerValuesIn(name, { type, values: all }));
    const values = all?.filter((value) => !markers.has(value));
    if (values?.length === 0) throw new NotOurs("It is an ownership marker.");
    const args = declarationOf({ name, type, values, alias, ttl, routing });
    const zone = { id: "", name: zoneName, private: false };
    assertSwappable({ zone, name }, wantOf(args, zone));
    return args;
  });
}
