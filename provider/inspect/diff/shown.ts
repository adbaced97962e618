// A record resource as a preview shows it, with placeholders for what it does not, and what that says by itself.
import { unlessInvalid } from "../../base/errors";
import type { RecordSet } from "../../dns/record-set";
import { defined } from "../../base/defined";
import { fromEngine, UNKNOWN } from "../../dns/unknown";
import { selectorOf, type Zone } from "../../dns/zone";
import { CONTENT_KEYS, isPending, slotOf, wantIn, type Inputs, type RunContext } from "../../lifecycle/inputs";
import type { Withheld } from "../../lifecycle/phrases";
import type { Outputs } from "../../lifecycle/state";
import { assumedZone } from "../../lifecycle/zone-hints";
import { setsOf } from "../../ownership/claim";
import type { NameView } from "../../ownership/name-view";
import { changesBetween, ownPart, type RecordChange } from "../changes";
import { asListed } from "../offline";
import {
  asTargets,
  hasPlaceholder,
  hasSecret,
  HIDDEN,
  LATER,
  LATER_TTL,
  SECRET,
  SECRET_TTL,
  UNLISTED,
} from "../placeholders";

/** Inputs, or the outputs in state. Any secret input hides `__state`. */
export type Shown = Inputs & Partial<Outputs>;

/** A create, an update, a delete, or a resource that `stays`. A replacement is a create and a delete. */
export interface Step {
  readonly id?: string;
  readonly old?: Shown;
  readonly next?: Shown;
  readonly stays?: boolean;
  /** The program's warning that the record will be refused or blocked, or is likely to. It has seen the secrets. */
  readonly refusal?: string;
}

export const latestOf = ({ old, next }: Step): Shown => (next ?? old) as Shown;

/** A record's properties with a placeholder for each unknown, and for each secret that Pulumi has blanked out. */
export function withPlaceholders(props: object): Shown {
  const marked = JSON.stringify(fromEngine(props), (key, value: unknown) => {
    if (value !== HIDDEN && value !== UNKNOWN) return value;
    const placeholder = value === HIDDEN ? SECRET : LATER;
    // Each argument keeps the shape that the planners need.
    if (key === "ttl") return value === HIDDEN ? SECRET_TTL : LATER_TTL;
    if (key === "values" || key === "targets") return [placeholder];
    if (key === "alias") return { dnsName: placeholder };
    if (key === "routing") return { setIdentifier: placeholder };
    if (key === "healthCheck") return { protocol: placeholder };
    if (key === "__checkZones") return undefined;
    // An unknown hold may turn out to be none.
    return key === "__state" || (key === "__hold" && value === UNKNOWN) ? undefined : placeholder;
  });
  const given = JSON.parse(marked) as Shown;
  const { targets = [], alias, healthCheck, ttl = LATER_TTL } = given;
  return defined({
    ...given,
    // A placeholder among the targets would pass for a hostname.
    ...(hasPlaceholder(targets) && { targets: undefined, type: "A", values: targets.map(asTargets), ttl }),
    // Nor must it pass for one that cannot have a host header.
    ...(healthCheck && hasPlaceholder([targets, given.values]) && { healthCheck: { ...healthCheck, host: undefined } }),
    ...(alias && hasPlaceholder(alias.dnsName) && { alias: { hostedZoneId: alias.dnsName, ...alias } }),
  }) as Shown;
}

/** `run` is what `check` has taken out of the inputs. */
export function shown(props: Partial<Shown>, urn: string, run: RunContext): Shown {
  const secrets = (props.__context?.secrets ?? []).filter((key) => key in props).map((key) => [key, HIDDEN]);
  return withPlaceholders({ ...props, ...Object.fromEntries(secrets), __context: { urn, ...props.__context, run } });
}

const WORDS: Record<string, string> = { aws: "account", __aws: "account", __hold: "hold", __dualStack: "type" };

/** Why one of these arguments is not shown, if one is not. */
function hiddenAmong(inputs: Readonly<Record<string, unknown>>, keys: readonly string[]): string | undefined {
  const key = keys.find((one) => hasPlaceholder(inputs[one]));
  if (key === undefined) return undefined;
  return hasSecret(inputs[key]) ? `secret ${WORDS[key] ?? key}` : `${WORDS[key] ?? key} known after apply`;
}

/** Why the preview does not tell what a record is to hold. */
export const hiddenContent = (inputs: Inputs): string | undefined => hiddenAmong({ ...inputs }, CONTENT_KEYS);

/** Why it does not even tell where the record stands, whose it is or which sets it has, so that nothing can be planned. */
export function hiddenPlace(inputs: Inputs): string | undefined {
  const place = ["name", "zone", "aws", "__aws", "owner", "adopt", "shared", "type", "routing", "__hold"];
  const shape = hasPlaceholder([inputs.values, inputs.alias]) ? [] : ["ipv6", "preferCname", "__dualStack"];
  const emptiness = inputs.targets?.length === 0 ? ["whenEmpty"] : [];
  return hiddenAmong({ ...inputs, routing: inputs.routing?.setIdentifier }, [...place, ...shape, ...emptiness]);
}

/** A line of a report. */
export interface Row extends Omit<Partial<RecordChange>, "action">, Partial<Pick<Withheld, "type" | "withheld">> {
  readonly action: RecordChange["action"] | "refused" | "withheld";
  /** It is `missing` if the account has no such zone. */
  readonly zone: Partial<Zone> & { readonly missing?: boolean };
  readonly name: string;
  /** The resource, where the name is not shown. */
  readonly urn?: string;
}

/** As much as the preview tells of where a record is. */
export function placeOf({ name, zone, zoneId, __state: state, __context }: Shown): Omit<Row, "action"> {
  const { id = zoneId, name: zoneName, private: isPrivate } = state?.zone ?? selectorOf(zone);
  const known = <T>(value: T): T | undefined => (hasPlaceholder(value) ? undefined : value);
  const where = defined({ id: known(id), name: known(zoneName), private: known(isPrivate) });
  return { zone: where, name, urn: hasPlaceholder(name) ? __context.urn : undefined };
}

/** The sets that a resource asks for. What a pending or blocked one keeps is not in its arguments. */
export function statedSets(resource: Shown): readonly RecordSet[] {
  const { name, zone, status } = resource;
  const assumed = assumedZone(hasPlaceholder([name, zone]) ? { name } : resource);
  const keeps = isPending(resource) || status === "blocked";
  const want = !keeps && unlessInvalid(() => wantIn({ ...resource, __state: undefined }, assumed));
  const { family: type, setIdentifier } = slotOf(resource);
  const routing = setIdentifier === undefined ? undefined : { setIdentifier };
  return want ? setsOf(want) : [defined({ type, routing, ttl: LATER_TTL, values: [UNLISTED] })];
}

/** The changes of a step, if the zone holds just what state says. `always` lists an update that looks like none too. */
export function statedChanges(step: Step, always = hasPlaceholder(step.next)): Row[] {
  const { old, next, stays } = step;
  if (stays || (next && isPending(next))) return [];
  const hasWritten = old && old.status !== "unmanaged" && (!old.__state || old.__state.written);
  const [before, after] = [hasWritten ? statedSets(old) : [], next ? statedSets(next) : []];
  const place = placeOf(old ?? latestOf(step));
  const empty = { name: place.name, zone: assumedZone({ name: place.name }), markerSets: [] };
  const holding = (sets: readonly RecordSet[]): NameView => ({ ...empty, sets: sets.map(asListed) });
  const shared = !!latestOf(step).shared;
  const changes = changesBetween(holding(before), holding(after)).map((change) => ownPart({ ...change, shared }));
  const rewritten = after.map((set) => ({ action: "update" as const, before: set, after: set, shared }));
  return (changes.length === 0 && always ? rewritten : changes).map((change) => ({ ...place, ...change }));
}
