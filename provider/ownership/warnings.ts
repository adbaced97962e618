// Where an accepted plan gives less than was asked for.
import { quoted } from "../base/errors";
import { byKey, sameSet, setKey } from "../dns/record-set";
import { familyOf } from "../dns/record-type";
import { isSameOwner, type Claim } from "./claim";
import { isSealed } from "./marker";
import type { NameView } from "./name-view";
import type { Outcome, PlanWarning, PutRequest } from "./plan";
import { awaitedBy } from "./policy-change";
import { publishedBy } from "./published";
import { adoptAdvice } from "./refusals";
import { withRouting } from "./reroute";

/** The warnings of a create or an update that writes the claim `own`. */
export function* warningsOf(
  { name, markerSets }: NameView,
  request: PutRequest,
  own: Claim,
  { claims, sets }: Outcome,
): Generator<PlanWarning> {
  if (own.next) {
    const awaited = awaitedBy(own, claims).filter((other) => !isSameOwner(other, own));
    const owners = isSealed(markerSets) ? undefined : [...new Set(awaited.map(({ owner }) => owner))].sort();
    const follows = !own.pending || !!own.next.pending;
    const opposed = awaited.some(({ next }) => next);
    yield awaited.length > 0 ? { kind: "policy-waits", owners, opposed, follows } : { kind: "policy-agreed" };
    return;
  }
  const { routing } = request;
  const want = request.want.next ?? request.want;
  const published = publishedBy(claims);
  if (want.fallback && sets.size > 0) {
    const cnames = [...new Set(claims.flatMap(({ fallback }) => fallback?.cname ?? []))].sort();
    const [inEffect] = published.get("CNAME")?.set.values ?? [];
    if (![...published.values()].some(({ set }) => familyOf(set.type) === "A")) {
      yield { kind: "fallback-displaced", cname: want.fallback.cname, by: [...sets.keys()] };
    } else if (cnames.length > 1 && inEffect !== undefined && cnames.includes(inEffect)) {
      yield { kind: "fallbacks-differ", cnames, published: inEffect };
    }
  }
  const claimed = byKey(own.sets);
  for (const set of want.sets) {
    const key = setKey(set);
    const ttl = sets.get(key)?.ttl;
    if (set.routing && ttl !== set.ttl && ttl !== published.get(key)?.set.ttl) {
      yield { kind: "ttl-levelled", type: set.type, ttl, wanted: set.ttl };
    }
    if (claimed.get(key)?.values?.length !== set.values?.length) {
      yield { kind: "value-unmarked", type: set.type, fix: adoptAdvice(name, request) };
    }
  }
  const kept = own.sets.filter((set) => set.routing?.setIdentifier === routing?.setIdentifier);
  if (routing && kept.some((set) => !sameSet(set, withRouting(set, routing)))) {
    yield { kind: "routing-not-applied", setIdentifier: routing.setIdentifier };
  }
}

function describeWait(name: string, { owners, opposed, follows }: PlanWarning & { kind: "policy-waits" }): string {
  const whom = owners?.map(quoted).join(" and ") ?? "other owners, whom `kube-route53 explain --show-secrets` lists";
  const meanwhile = follows ? "It stays live" : "Its new targets do not fit that policy, so it keeps the old ones";
  const fix = opposed
    ? "The changes that have been asked for do not fit together. Give each set the same policy and its own identifier."
    : "Deploy the same policy there, and one batch changes all the sets.";
  return `${name} keeps its old routing policy, and waits for ${whom}. ${meanwhile}. ${fix}`;
}

export function describeWarning(name: string, warning: PlanWarning): string {
  switch (warning.kind) {
    case "fallback-displaced":
      return (
        `${name} has no CNAME to ${warning.cname}, since a CNAME cannot share its name with the ` +
        `${warning.by.join(" and ")} record there. Remove that, and run \`pulumi up --refresh\`.`
      );
    case "fallbacks-differ":
      return (
        `${name} is a CNAME to ${warning.published}, but its contributors fall back to ${warning.cnames.join(" and ")}. ` +
        "Give them all the same `whenEmpty.cname`."
      );
    case "ttl-levelled":
      return (
        `${name} ${warning.type} has TTL ${warning.ttl}, not ${warning.wanted}: weighted sets need one TTL, and another ` +
        `in this group is not ours to change. Set \`ttl: ${warning.ttl}\`, or change that set.`
      );
    case "value-unmarked":
      return (
        `${name} ${warning.type} already had a value that this resource declares, and nobody has marked it, so destroy ` +
        `leaves that value. To manage it, ${warning.fix}.`
      );
    case "routing-not-applied":
      return (
        `${name} keeps the old routing of its set ${quoted(warning.setIdentifier)}: the new one does not fit what that set ` +
        "holds, or the sets beside it. Change those and run `pulumi up --refresh`, or wait for the address."
      );
    case "policy-waits":
      return describeWait(name, warning);
    case "policy-agreed":
      return (
        `${name} gets its new routing policy once this stack's other records there have changed or gone, which a whole ` +
        "`pulumi up` sees to. The other stacks agree. If the next run still warns, `kube-route53 explain` shows what is left."
      );
    case "left-unmarked":
      return (
        `${name} ${warning.types.join(", ")} stays in the zone: its marker is gone, so nothing shows that it is still ours. ` +
        "Delete the record by hand."
      );
    case "left-to-stack":
      return (
        `${name} stays in the zone: this resource's state comes from another stack, or went to one, and that stack ` +
        `owns the record (owner ${quoted(warning.owner)}). If no stack declares it, \`kube-route53 release\` removes it.`
      );
    case "left-to-claim":
      return (
        `${name} ${warning.types.join(", ")} goes back to what an earlier resource of the same owner published. If that was ` +
        "removed with `retainOnDelete`, `kube-route53 release` ends it."
      );
  }
}
