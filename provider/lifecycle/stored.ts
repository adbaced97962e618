// The one door for what a stack has stored. It turns the shape that each release wrote into today's, and no other code
// knows an older one. Markers have their formats in ownership/marker.ts, since every one of them is still written.
import { UserError } from "../base/errors";
import type { NameView } from "../ownership/name-view";
import { omit } from "./inputs";
import { holdsInterimClaim } from "./interim";
import { stackHash, STATE_VERSION, type Outputs, type State } from "./state";

export function assertKnownVersion(version: unknown, what: string): void {
  if (version === STATE_VERSION) return;
  throw new UserError(
    `The state of ${what} has format ${String(version)}, which this version does not know. Upgrade pulumi-kube-route53.`,
  );
}

/** A record's outputs. */
export function storedOutputs(props: object): Outputs {
  if (!("__state" in props))
    throw new UserError("A DnsRecord cannot be imported or read by id. To take a record over, set `adopt`.");
  // Version 0.2 marked each text with `__boundaries`.
  const outputs = omit(props, (key) => key === "__boundaries") as unknown as Outputs;
  const state: Omit<State, "stack"> = outputs.__state;
  assertKnownVersion(state.version, outputs.name);
  // Version 0.1 did not store whose token it was.
  return { ...outputs, __state: { stack: stackHash(outputs), ...state } };
}

/** Whether 0.1 or 0.2 wrote the record's claim under the default owner, so that any stack of that name could take it. */
export function hasAnonymousClaim({ owner, __state: state }: Outputs): boolean {
  return !state.stackId && state.written !== undefined && owner === undefined;
}

/** `State.interim`. Versions 0.1 and 0.2, which stored no stack id, did not note it: only the zone tells. */
export function interimIn(state: State, view: NameView): true | undefined {
  return state.interim ?? ((!state.stackId && holdsInterimClaim(view, state.token)) || undefined);
}

/** A component's memory, from its outputs. Version 0.1 kept none. */
export function storedMemory(outputs: Readonly<Record<string, unknown>>, component: string): object | undefined {
  const memory = outputs.__memory as Readonly<Record<string, unknown>> | undefined;
  if (!memory?.records) return undefined;
  assertKnownVersion(memory.version, component);
  // Version 0.2 stored a word for a cluster that it did not know.
  return omit(memory, (key) => key === "cluster" && typeof memory.cluster === "string");
}
