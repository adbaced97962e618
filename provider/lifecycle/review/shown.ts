// A record resource as a preview shows it, and what it wants, with placeholders for the rest.
import { unlessInvalid } from "../../base/errors";
import { familyOf } from "../../dns/record-type";
import { defined } from "../../dns/schema";
import { UNKNOWN } from "../../dns/unknown";
import type { Zone } from "../../dns/zone";
import { keeping, setsOf, type Want } from "../../ownership/claim";
import * as placeholders from "../../reconcile/placeholders";
import { HIDDEN } from "../../reconcile/tag";
import { wantIn, type Inputs } from "../inputs";
import type { Outputs } from "../state";

const { hasPlaceholder, NO_TTL, SECRET } = placeholders;

export interface ShownResource {
  readonly urn: string;
  readonly id?: string;
  readonly inputs: Readonly<Record<string, unknown>>;
  readonly outputs: Readonly<Record<string, unknown>>;
  readonly retainOnDelete?: boolean;
}

function mapStrings<T>(value: T, change: (text: string) => string): T {
  if (typeof value === "string") return change(value) as T;
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((item: unknown) => mapStrings(item, change)) as T;
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, mapStrings(field, change)])) as T;
}

/** The inputs with every secret replaced, even where `--show-secrets` has printed it. */
export function shownInputs({ urn, inputs }: ShownResource): Inputs {
  const { __context: context } = inputs as Partial<Inputs>;
  const shown = Object.entries(inputs).map(([key, value]) => [
    key,
    context?.secrets?.includes(key) ? SECRET : mapStrings(value, (text) => (text === HIDDEN ? SECRET : text)),
  ]);
  return { ...Object.fromEntries(shown), __context: { urn, ...context } } as Inputs;
}

/** `serial` tells this want's placeholders from all others. */
export function shownWant(given: Inputs, zone: Zone, serial: number): Want {
  /** An argument with its placeholders numbered. `whole` gives it its shape where all of it is one. */
  const shaped = <T>(argument: T, whole: (placeholder: string) => T): T => {
    const value = mapStrings(argument, (text) => (hasPlaceholder(text) ? placeholders.numbered(text, serial) : text));
    return typeof value === "string" ? whole(value) : value;
  };
  const alias = shaped(given.alias, (dnsName) => ({ dnsName }));
  const inputs = defined({
    ...given,
    ttl: typeof given.ttl === "string" ? placeholders.ttlPlaceholder(given.ttl, serial) : given.ttl,
    values: shaped(given.values, (value) => [value]),
    targets: shaped(given.targets, (target) => [target]),
    alias: alias && hasPlaceholder(alias.dnsName) ? { hostedZoneId: alias.dnsName, ...alias } : alias,
    routing: shaped(given.routing, (setIdentifier) => ({ setIdentifier })),
    // An unknown hold may turn out to be none.
    __hold:
      (given.__hold as unknown) === SECRET ? {} : (given.__hold as unknown) === UNKNOWN ? undefined : given.__hold,
  });
  const { type = "A", targets, ttl = NO_TTL, routing, shared } = inputs;
  // A placeholder among the targets would pass for a hostname. Drift may show arguments that no program could give.
  const want = hasPlaceholder(targets) && !inputs.__hold ? undefined : unlessInvalid(() => wantIn(inputs, zone));
  if (want) return { ...want, sets: want.sets.filter((set) => set.values ?? set.alias) };
  const { contributor } = inputs.__context;
  const slot = defined({ family: familyOf(type), setIdentifier: routing?.setIdentifier, contributor, shared });
  const values =
    targets?.map((target) => (hasPlaceholder(target) ? placeholders.targetsPlaceholder(target) : target)) ??
    inputs.values;
  const set = values ? defined({ type, ttl, routing, values }) : placeholders.unlistedSet(slot, routing, serial);
  return { ...slot, sets: [set] };
}

/** What a resource in state has in the zone. After a refresh that found drift, its inputs show what is live. */
export function standingWant(inputs: Inputs, outputs: Partial<Outputs>, zone: Zone, serial: number): Want {
  const { status, __state: state } = outputs;
  const want = shownWant(inputs, zone, serial);
  // A secret `__state` does not say whether there is a claim. Assuming one shows a deletion rather than hiding it.
  if (typeof state === "object" && state.written === undefined && status !== "unmanaged") {
    return status === "withdrawn" ? { ...want, sets: [], fallback: undefined } : keeping(want);
  }
  if (status !== "pending" && status !== "blocked") return want;
  // The inputs of a held record are those that it last published.
  const last = inputs.__hold ? shownWant({ ...inputs, __hold: undefined }, zone, serial) : want;
  const isHeld = inputs.__hold && status === "pending" && setsOf(last).length > 0;
  // Those of a blocked record were never written, so its weight or role may be another.
  const { setIdentifier } = want;
  const routing = status === "blocked" && setIdentifier !== undefined ? { setIdentifier } : inputs.routing;
  const sets = isHeld ? last.sets : [placeholders.unlistedSet(want, routing, serial)];
  return defined({
    ...keeping(want),
    shared: last.shared ?? inputs.shared,
    sets,
    fallback: isHeld ? last.fallback : undefined,
  });
}
