// A record resource as a preview shows it, with placeholders for what it does not.
import { defined } from "../../dns/schema";
import { fromEngine, UNKNOWN } from "../../dns/unknown";
import { asTargets, hasPlaceholder, hasSecret, HIDDEN, LATER, LATER_TTL, SECRET, SECRET_TTL } from "../placeholders";
import { CONTENT_KEYS, type Inputs, type RunContext } from "../../lifecycle/inputs";
import type { Outputs } from "../../lifecycle/state";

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
