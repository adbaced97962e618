// What the engine hands the provider: a record's arguments, and hidden inputs from the program beside them.
import { createHash } from "node:crypto";
import type { Declaration } from "../dns/declaration";
import { familyOf } from "../dns/record-type";
import { defined } from "../dns/schema";
import { selectorOf, type Zone } from "../dns/zone";
import { keeping, wantOf, type Want } from "../ownership/claim";
import type { PutRequest } from "../ownership/plan";
import { connectionWith, type Connection } from "../route53/connection";

export interface Context {
  readonly urn: string;
  /** The owner, unless the arguments name one. */
  readonly defaultOwner: string;
  /** Which inputs are secret. The engine does not say. */
  readonly secrets?: readonly string[];
  readonly contributor?: string;
  /** The parent component waits for INSYNC, so the record must keep its change's id. */
  readonly syncedByParent?: boolean;
  /** What the program found wrong with the account settings. `check` reports it with the other faults. */
  readonly accountFault?: string;
}

/** A component's word that it could not tell what the record should be, so the record stays as it is. */
export interface Hold {
  readonly type?: string;
  readonly setIdentifier?: string;
}

export interface HiddenInputs {
  readonly __context: Context;
  /** The stack's `aws:` configuration, which the provider cannot read for itself. */
  readonly __aws?: Connection;
  readonly __hold?: Hold;
  /** Publishes an alias of type A as AAAA too. */
  readonly __dualStack?: boolean;
}

/** A resource's inputs or outputs, as the engine passes them. In a preview they may hold unknowns. */
export type Props = Readonly<Record<string, unknown>> & HiddenInputs;

/** Inputs that have passed `check`, with nothing unknown. */
export type Inputs = Declaration & HiddenInputs;

/** The arguments that say what is published, as against where and how. */
export const CONTENT_KEYS: readonly string[] = ["type", "values", "alias", "targets", "ttl", "routing"];

export function omit(props: object, drop: (key: string) => boolean): Record<string, unknown> {
  return Object.fromEntries(Object.entries(props).filter(([key]) => !drop(key)));
}

export function argumentsOf(props: object): Record<string, unknown> {
  return omit(props, (key) => key.startsWith("__"));
}

export function connectionOf(inputs: Pick<Inputs, "aws" | "zone" | "__aws">): Connection {
  return connectionWith(inputs.__aws ?? {}, inputs.aws, selectorOf(inputs.zone).aws);
}

export function resourceHash(urn: string): string {
  return createHash("sha256").update(urn).digest("hex").slice(0, 16);
}

export function wantIn(inputs: Inputs, zone: Zone): Want {
  const { __hold: hold, __context: context } = inputs;
  const { contributor } = context;
  if (hold) return keeping({ family: familyOf(hold.type ?? "A"), setIdentifier: hold.setIdentifier, contributor });
  const want = wantOf(inputs, zone, contributor);
  if (!inputs.__dualStack || inputs.type !== "A" || !inputs.alias) return want;
  return { ...want, sets: want.sets.flatMap((set) => [set, { ...set, type: "AAAA" }]) };
}

export function requestOf(inputs: Inputs, zone: Zone, token: string): PutRequest {
  return defined({
    owner: inputs.owner ?? inputs.__context.defaultOwner,
    resource: resourceHash(inputs.__context.urn),
    token,
    want: wantIn(inputs, zone),
    adopt: inputs.adopt,
  });
}
