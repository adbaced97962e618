// The zone holds more than a report may print: the values of secret records, and those of other contributors.
import type { RecordSet } from "../../dns/record-set";
import { familyOf } from "../../dns/record-type";
import { defined } from "../../base/defined";
import { slotOf } from "../../lifecycle/inputs";
import { setsOf } from "../../ownership/claim";
import { isSealed } from "../../ownership/marker";
import { claimsOf } from "../../ownership/marker-claims";
import type { NameView } from "../../ownership/name-view";
import type { Refused } from "../../ownership/plan";
import type { RecordChange } from "../changes";
import { hasPlaceholder, hasSecret, OTHERS, SECRET, SECRET_TTL } from "../placeholders";
import { withoutValues } from "../preview";
import type { Step } from "./shown";

const dataOf = (set: RecordSet | undefined): readonly string[] =>
  set?.alias ? [set.alias.dnsName] : (set?.values ?? []);

/** A refusal names what is in the way only if anyone can look that up, and it is nobody's and can be no secret. */
export function maskedRefusal(plan: Refused, view: NameView, steps: readonly Step[]): string {
  const isOpen = plan.cause.kind === "unmarked" && !view.zone.private;
  return isOpen && !isSealed(view.markerSets) && !hasSecret(steps) ? plan.message : withoutValues(plan, view);
}

/** A change with only the values that the preview shows anyway, and those that go and are no secret or contribution. */
export function masked(change: RecordChange, start: NameView, steps: readonly Step[]): RecordChange {
  const inputs = steps.flatMap(({ old, next }) => [old ?? [], next ?? []].flat());
  const fallbacks = inputs.map(({ whenEmpty }) => typeof whenEmpty === "object" && whenEmpty.cname);
  const stated = inputs.flatMap(({ values = [], targets = [], alias }) => [...values, ...targets, alias?.dnsName]);
  const declared = new Set([...stated, ...fallbacks]);
  const tokens = steps.map(({ id, old }) => old?.__state?.token ?? id);
  const contributions = claimsOf(start).filter(({ shared, token }) => shared && !tokens.includes(token));
  const contributed = contributions.flatMap(setsOf).flatMap(dataOf);

  function mask(set: RecordSet, isGoing: (value: string) => boolean): RecordSet {
    const kin = inputs.filter((one) => slotOf(one).family === familyOf(set.type));
    // A sealed marker says that some claim has a secret, which a pending resource may have inherited.
    const secret =
      isSealed(start.markerSets) || kin.some(({ values, alias, whenEmpty }) => hasSecret([values, alias, whenEmpty]));
    const shown = (value: string): string => {
      if (declared.has(value) || hasPlaceholder(value)) return value;
      if (secret) return SECRET;
      return isGoing(value) && !contributed.includes(value) ? value : OTHERS;
    };
    const values = [...new Set(dataOf(set).map(shown))];
    // DNS does not show a set's identifier, so another stack's may be a secret.
    const { setIdentifier } = set.routing ?? {};
    const isHidden = values[0] === OTHERS || (isSealed(start.markerSets) && !hasPlaceholder(setIdentifier));
    const isForeign = isHidden && !kin.some(({ routing }) => routing?.setIdentifier === setIdentifier);
    return defined({
      ...set,
      ...(set.alias && values[0] === set.alias.dnsName ? {} : { values, alias: undefined }),
      ...(set.ttl !== undefined && kin.some(({ ttl }) => hasSecret(ttl)) && { ttl: SECRET_TTL }),
      ...(set.routing && isForeign && { routing: { setIdentifier: OTHERS } }),
    });
  }

  const { before, after } = change;
  return {
    ...change,
    before: before && mask(before, (value) => !dataOf(after).includes(value)),
    after: after && mask(after, () => false),
  };
}
