// What the engine hands the provider: a record's arguments, and hidden inputs from the program beside them.
import { createHash } from "node:crypto";
import { quoted } from "../base/errors";
import type { Declaration } from "../dns/declaration";
import { withChecks, type CheckIds } from "../dns/health-check";
import { familyOf } from "../dns/record-type";
import { SAME_CHECK, type Routing } from "../dns/routing";
import { defined } from "../base/defined";
import { containsUnknown } from "../dns/unknown";
import { selectorOf, type Zone } from "../dns/zone";
import { inStack, keeping, wantOf, type Claimant, type Slot, type Want } from "../ownership/claim";
import { adoptAt, type PutRequest } from "../ownership/plan";
import { connectionWith, type Connection } from "../route53/connection";
import type { SettingKey } from "../route53/stack-settings";

export interface Context {
  readonly urn: string;
  /** The owner, unless the arguments name one. */
  readonly defaultOwner: string;
  /** Which inputs are secret. The engine does not say. */
  readonly secrets?: readonly string[];
  readonly contributor?: string;
  /** The parent component waits for INSYNC, so the record must keep its change's id. */
  readonly syncedByParent?: boolean;
  /** The watcher has published these inputs. Only it can tell when the checks that they let go of may be deleted. */
  readonly sweptByWatcher?: true;
  /** What the program found wrong with the account settings. `check` reports it with the other faults. */
  readonly accountFault?: string;
  /** The names of the stack's settings that the record depends on. They never reach state either. */
  readonly stackKeys?: readonly SettingKey[];
  readonly run?: RunContext;
}

/** What holds for one run. `check` takes it out of the inputs, so it never reaches state or makes a difference. */
export interface RunContext {
  /** The inputs that are unknown although this is no preview. The engine hands `check` nothing in their place. */
  readonly unknown?: readonly string[];
  readonly retainOnDelete?: true;
  /** See `stackIdOf`. */
  readonly stackId?: string;
  /** The paths in `ignoreChanges` that address a position in a list. */
  readonly ignoredPositions?: readonly string[];
  /** The paths whose old values `check` keeps. */
  readonly ignored?: readonly string[];
  /** The program's other records at the same name, or at the alias's target. */
  readonly neighbours?: readonly Identity[];
}

/** Which record a resource is about, as far as that is known. */
export interface Identity extends Partial<Pick<Inputs, "name" | "zone" | "aws" | "__aws" | "owner">> {
  readonly urn: string;
  readonly slot: Partial<Slot>;
}

/** A component's word that it could not tell what the record should be, so the record stays as it is. */
interface Hold {
  readonly type?: string;
  readonly setIdentifier?: string;
}

export interface HiddenInputs {
  readonly __context: Context;
  /** The stack's `aws:` configuration, which the provider cannot read for itself. */
  readonly __aws?: Connection;
  readonly __hold?: Hold;
  /** The component only remembers this record. In state, it marks a resource that stands for no record at all. */
  readonly __keep?: true;
  /** Publishes an alias of type A as AAAA too. */
  readonly __dualStack?: boolean;
  /** The marks of the zones whose records share their health checks with this one. See `scopeOf`. */
  readonly __checkZones?: readonly string[];
  /** See `PutRequest.twin`. */
  readonly __twin?: boolean;
  /** Set by `check` on the way from the AWS provider, and stored while that is blocked. See `PutRequest.former`. */
  readonly __former?: readonly string[];
}

/** A resource's inputs or outputs, as the engine passes them. In a preview they may hold unknowns. */
export type Props = Readonly<Record<string, unknown>> & HiddenInputs;

/** Inputs that have passed `check`, with nothing unknown. */
export type Inputs = Declaration & HiddenInputs;

/** The arguments that say what is published, as against where and how. */
export const CONTENT_KEYS: readonly string[] = ["type", "values", "alias", "targets", "ttl", "routing", "healthCheck"];

export function omit(props: object, drop: (key: string) => boolean): Record<string, unknown> {
  return Object.fromEntries(Object.entries(props).filter(([key]) => !drop(key)));
}

export function connectionOf(inputs: Pick<Inputs, "aws" | "zone" | "__aws">): Connection {
  return connectionWith(inputs.__aws ?? {}, inputs.aws, selectorOf(inputs.zone).aws);
}

export function resourceHash(urn: string): string {
  return createHash("sha256").update(urn).digest("hex").slice(0, 16);
}

/**
 * What tells a stack from one of the same name in another backend. It comes from the id of the stack's dynamic provider,
 * which is random, is in state before the first write, and moves with the state. A first preview does not know that id,
 * and the digest of an unknown rightly matches no claim.
 */
export function stackIdOf(providerId: string): string {
  return resourceHash(providerId).slice(0, 8);
}

export function slotOf({ __hold: hold, __context: { contributor }, type, routing }: Inputs): Slot {
  const { setIdentifier } = hold ?? routing ?? {};
  return defined({ family: familyOf((hold ? hold.type : type) ?? "A"), setIdentifier, contributor });
}

/** Whether the resource leaves its record as it is: it is held, or has no address yet. */
export function isPending({ __hold: hold, targets, whenEmpty }: Inputs): boolean {
  return hold ? !containsUnknown(hold) : targets?.length === 0 && whenEmpty === undefined;
}

/** Inputs, or the outputs that they became. */
type Written = Inputs & { readonly __state?: { readonly stackId?: string; readonly checks?: CheckIds } };

/** The sets of inputs that have not been written yet name no health check of their own. */
export function wantIn(inputs: Written, zone: Zone): Want {
  if (inputs.__hold) return keeping(slotOf(inputs));
  const want = wantOf(inputs, zone, inputs.__context.contributor);
  const isDualStack = inputs.__dualStack && inputs.type === "A" && inputs.alias;
  const sets = isDualStack ? want.sets.flatMap((set) => [set, { ...set, type: "AAAA" }]) : want.sets;
  return { ...want, sets: withChecks(sets, inputs.__state?.checks) };
}

export function claimantOf(inputs: Written, token: string, stackId = inputs.__state?.stackId): Claimant {
  const { owner, __context: context } = inputs;
  // An explicit owner is the same owner in whichever stack names it.
  const resource = inStack(resourceHash(context.urn), owner === undefined ? stackId : undefined);
  return { owner: owner ?? context.defaultOwner, resource, token };
}

function hasSecret(inputs: Inputs, ...keys: (keyof Inputs)[]): boolean {
  return keys.some((key) => inputs[key] !== undefined && inputs.__context.secrets?.includes(key));
}

const hasSecretTargets = (inputs: Inputs): boolean => hasSecret(inputs, "values", "alias", "targets", "whenEmpty");

/** Whether a claim would give away more of a secret argument than a query for its record does. */
function holdsSecret(inputs: Inputs, zone: Zone, { sets, contributor }: Want): boolean {
  // With no sets of its own, a claim keeps or inherits others, or waits with a fallback.
  const isAllInDns = sets.length > 0 && !contributor && sets.every(({ values, routing }) => values && !routing);
  return (
    hasSecret(inputs, "owner", "routing", "healthCheck", "__hold") ||
    (!isAllInDns && hasSecretTargets(inputs)) ||
    (hasSecret(inputs, "zone") && sets.some(({ alias }) => alias?.hostedZoneId === zone.id))
  );
}

/** A component is the parent's type in the URN of its records. */
const COMPONENT = /:(KubernetesDns|FederatedDns)\$/;

/** See `PutRequest.routing`. A hold says nothing of a health check, so that stays too. */
function pendingRouting({ routing, healthCheck, __hold: hold }: Inputs, want: Want): Routing | undefined {
  if (!want.pending || !routing || routing.setIdentifier !== want.setIdentifier) return undefined;
  return (healthCheck ?? hold) ? { healthCheckId: SAME_CHECK, ...routing } : routing;
}

export function requestOf(inputs: Written, zone: Zone, token: string, stackId?: string): PutRequest {
  const want = wantIn(inputs, zone);
  return defined({
    ...claimantOf(inputs, token, stackId),
    want,
    adopt: adoptAt(inputs.name, inputs.adopt),
    former: inputs.__former,
    twin: inputs.__twin || undefined,
    inComponent: COMPONENT.test(inputs.__context.urn) || undefined,
    secret: holdsSecret(inputs, zone, want) || undefined,
    secretTargets: hasSecretTargets(inputs) || undefined,
    routing: pendingRouting(inputs, want),
  });
}

/** A resource's name, and the type of its parent if it has one. */
export function describeResource(urn: string): string {
  const [, , type = "", ...name] = urn.split("::");
  const parent = type.split("$").at(-2);
  return quoted(name.join("::")) + (parent ? ` (in ${parent})` : "");
}
