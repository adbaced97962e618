// A preview does not show everything: some inputs are unknown, some secret, and state does not list what a pending
// record retains. Each stands in a record set as a placeholder, until the set is shown.
import { unlessInvalid } from "../../base/errors";
import { describeData, describeRouting, type RecordSet } from "../../dns/record-set";
import { familyOf } from "../../dns/record-type";
import { defined } from "../../dns/schema";
import { UNKNOWN } from "../../dns/unknown";
import type { Zone } from "../../dns/zone";
import { wantIn, type Inputs } from "../../lifecycle/inputs";
import type { Want } from "../../ownership/claim";

export const SECRET = "9f0b6c1e-secret-4d7a-b3c8-52e1a7d90f46";
const UNLISTED = "9f0b6c1e-unlisted-4d7a-b3c8-52e1a7d90f46";
const LABELS = new Map([
  [UNKNOWN, "(known after apply)"],
  [SECRET, "[secret]"],
  [UNLISTED, "(what is there now)"],
]);
const PLACEHOLDER = new RegExp(`("?)(${[...LABELS.keys()].join("|")})\\1`, "g");

/** The type of a set whose targets are not shown. */
const ANY_ADDRESS = "A/AAAA/CNAME";

/** A TTL has to stay a number. These two outlast taking the lowest of several. */
const VEILED_TTLS = new Map<unknown, number>([
  [UNKNOWN, NaN],
  [SECRET, -Infinity],
]);
/** For a set that may be an alias. It lowers no other set's TTL. */
const NO_TTL = Infinity;

export function isVeiled(value: unknown): boolean {
  if (typeof value === "object" && value !== null) return Object.values(value).some(isVeiled);
  return typeof value === "number" ? !Number.isFinite(value) : LABELS.has(value as string);
}

/** Whether two sets may be of one family of types. */
export function mayShareFamily(a: RecordSet, b: RecordSet): boolean {
  const family = ({ type }: RecordSet): string => (type === ANY_ADDRESS ? "A" : familyOf(type));
  return family(a) === family(b) || isVeiled([a.type, b.type]);
}

export const hasVagueType = ({ type }: RecordSet): boolean => type === ANY_ADDRESS || isVeiled(type);

/** The inputs with every secret replaced, even where `--show-secrets` has printed it. */
export function withoutSecrets(inputs: Readonly<Record<string, unknown>>): Inputs {
  const secrets = (inputs as Partial<Inputs>).__context?.secrets ?? [];
  const veiled = Object.entries(inputs).map(([key, value]) => [
    key,
    value === "[secret]" || secrets.includes(key) ? SECRET : value,
  ]);
  return { __context: {}, ...Object.fromEntries(veiled) } as Inputs;
}

/** A set in the slot of a want, whose content state does not tell. */
export function unlistedSet({ family, setIdentifier }: Want): RecordSet {
  const routing = setIdentifier === undefined ? undefined : { setIdentifier };
  return defined({ type: family === "A" ? ANY_ADDRESS : family, routing, ttl: NO_TTL, values: [UNLISTED] });
}

/** What a resource wants, with placeholders for what the preview does not show. */
export function veiledWant(given: Inputs, zone: Zone): Want {
  const spread = <T>(value: T, whole: (placeholder: string) => T): T =>
    typeof value === "string" ? whole(value) : value;
  const alias = spread(given.alias, (dnsName) => ({ dnsName }));
  const inputs = defined({
    ...given,
    ttl: VEILED_TTLS.get(given.ttl) ?? given.ttl,
    values: spread(given.values, (value) => [value]),
    targets: spread(given.targets, (target) => [target]),
    alias: alias && isVeiled(alias.dnsName) ? { hostedZoneId: alias.dnsName, ...alias } : alias,
    routing: spread(given.routing, (setIdentifier) => ({ setIdentifier })),
    // An unknown hold may turn out to be none.
    __hold: given.__hold === (SECRET as unknown) ? {} : spread(given.__hold, () => undefined),
  });
  const { type, targets, values, ttl = NO_TTL, routing, shared } = inputs;
  // A placeholder among the targets would pass for a hostname. Drift may show arguments that no program could give.
  const want = isVeiled(targets) && !inputs.__hold ? undefined : unlessInvalid(() => wantIn(inputs, zone));
  if (want) return { ...want, sets: want.sets.filter((set) => set.values ?? set.alias) };
  const set = defined({ type: type ?? ANY_ADDRESS, ttl, routing, values: targets ?? values ?? [UNLISTED] });
  const { contributor } = inputs.__context;
  return defined({
    family: familyOf(type ?? "A"),
    setIdentifier: routing?.setIdentifier,
    contributor,
    shared,
    sets: [set],
  });
}

export function unveil(text: string): string {
  return text.replace(PLACEHOLDER, (_, __, placeholder: string) => LABELS.get(placeholder) ?? "");
}

/** The set for a reader, with a label wherever a placeholder stood, in place of a TTL too. */
export function shownSet(set: RecordSet): RecordSet {
  const label = (_: string, value: unknown): unknown => {
    if (value === NO_TTL) return undefined;
    const placeholder = [...VEILED_TTLS].find(([, ttl]) => Object.is(ttl, value))?.[0] ?? value;
    return LABELS.get(placeholder as string) ?? value;
  };
  return JSON.parse(JSON.stringify(set, label)) as RecordSet;
}

export function describeVeiled(set: RecordSet): string {
  const { values = [], routing } = set;
  if (set.ttl !== NO_TTL && !values.includes(UNLISTED)) return unveil(describeData({ ...set, ttl: shownSet(set).ttl }));
  return unveil(values.join(", ") + (routing ? ` (${describeRouting(routing)})` : ""));
}
