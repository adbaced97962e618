// A record resource as a preview shows it, with placeholders for what it does not.
import { defined } from "../../dns/schema";
import { UNKNOWN } from "../../dns/unknown";
import * as placeholders from "../../reconcile/placeholders";
import { CONTENT_KEYS, type Inputs } from "../inputs";
import type { Outputs } from "../state";

const { hasPlaceholder, HIDDEN, NO_TTL, SECRET } = placeholders;

export interface StoredResource {
  readonly urn: string;
  readonly id?: string;
  readonly inputs: Readonly<Record<string, unknown>>;
  readonly outputs: Readonly<Record<string, unknown>>;
  readonly retainOnDelete?: boolean;
  /** See `stackIdOf`. */
  readonly stackId?: string;
}

export interface Shown extends Pick<StoredResource, "urn" | "id" | "retainOnDelete" | "stackId"> {
  readonly inputs: Inputs;
  /** Of a resource in state. Any secret input hides its `__state`. */
  readonly outputs: Inputs & Partial<Outputs>;
}

/** One record resource's part in a deployment. */
export interface Step<Resource = Shown> {
  readonly op: "same" | "create" | "update" | "replace" | "delete";
  readonly old?: Resource;
  readonly next?: Resource;
  /** The program, which sees secrets, has warned that the record will be refused or blocked. */
  readonly refused?: boolean;
}

function mapStrings<T>(value: T, change: (text: string) => string): T {
  if (typeof value === "string") return change(value) as T;
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((item: unknown) => mapStrings(item, change)) as T;
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, mapStrings(field, change)])) as T;
}

/** Gives each argument that is not shown the shape that the planners need. */
function shaped(given: Inputs, serial: number): Inputs {
  const whole = <T>(value: T, shape: (placeholder: string) => T): T =>
    typeof value === "string" ? shape(value) : value;
  const alias = whole(given.alias, (dnsName) => ({ dnsName }));
  const targets = whole(given.targets, (target) => [target]);
  // A placeholder among the targets would pass for a hostname.
  const asValues = hasPlaceholder(targets) && {
    targets: undefined,
    type: "A",
    values: targets?.map((target) => (hasPlaceholder(target) ? placeholders.targetsPlaceholder(target) : target)),
    ttl: NO_TTL,
  };
  return defined({
    ...given,
    values: whole(given.values, (value) => [value]),
    targets,
    alias: alias && hasPlaceholder(alias.dnsName) ? { hostedZoneId: alias.dnsName, ...alias } : alias,
    routing: whole(given.routing, (setIdentifier) => ({ setIdentifier })),
    ...asValues,
    ...(given.ttl !== undefined && { ttl: whole(given.ttl, (ttl) => placeholders.ttlPlaceholder(ttl, serial)) }),
  }) as Inputs;
}

/** `serial` tells this resource's placeholders from all others. */
function shownProps({ urn, inputs }: StoredResource, props: object, serial: number): Inputs {
  const { __context: context } = inputs as Partial<Inputs>;
  const mark = (text: string): string =>
    text === HIDDEN || text === UNKNOWN ? placeholders.numbered(text === HIDDEN ? SECRET : text, serial) : text;
  const entries = Object.entries(props)
    .map(([key, value]: [string, unknown]) => [key, context?.secrets?.includes(key) ? HIDDEN : value] as const)
    // An unknown hold may turn out to be none.
    .filter(([key, value]) => !(key === "__hold" && value === UNKNOWN) && !(key === "__state" && value === HIDDEN));
  const shown = mapStrings(Object.fromEntries(entries), mark);
  return shaped({ ...shown, __context: { urn, ...(shown.__context as object) } } as Inputs, serial);
}

export function shownSteps(steps: readonly Step<StoredResource>[]): Step[] {
  const show = (resource: StoredResource | undefined, serial: number): Shown | undefined =>
    resource && {
      ...resource,
      inputs: shownProps(resource, resource.inputs, serial),
      outputs: shownProps(resource, { ...resource.inputs, ...resource.outputs }, serial),
    };
  return steps.map((step, index) => ({
    ...step,
    old: show(step.old, 2 * index),
    next: show(step.next, 2 * index + 1),
  }));
}

const LABELS: Record<string, string> = { aws: "account", __aws: "account", __hold: "hold", __dualStack: "type" };

/** Why one of these arguments is not shown, if one is not. */
function hiddenAmong(inputs: object, keys: readonly string[]): string | undefined {
  const [key, value] = Object.entries(inputs).find(([one, field]) => keys.includes(one) && hasPlaceholder(field)) ?? [];
  if (key === undefined) return undefined;
  const label = LABELS[key] ?? key;
  return placeholders.isSecret(value) ? `secret ${label}` : `${label} known after apply`;
}

/** Why the preview does not tell what a record is to hold. */
export const hiddenContent = (inputs: Inputs): string | undefined =>
  hiddenAmong({ values: inputs.values, ...inputs }, CONTENT_KEYS);

/** Why it does not even tell where the record stands, whose it is or which sets it has, so that nothing can be planned. */
export function hiddenPlace(inputs: Inputs): string | undefined {
  const place = ["name", "zone", "aws", "__aws", "owner", "adopt", "shared", "type", "routing", "__hold"];
  const shape = hasPlaceholder([inputs.values, inputs.alias]) ? [] : ["ipv6", "preferCname", "__dualStack"];
  const emptiness = inputs.targets?.length === 0 ? ["whenEmpty"] : [];
  return hiddenAmong({ ...inputs, routing: inputs.routing?.setIdentifier }, [...place, ...shape, ...emptiness]);
}
