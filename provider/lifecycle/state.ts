// What a record stores in Pulumi's state: its inputs, its outputs, and `__state`. See docs/architecture.md.
import type { RecordSet } from "../dns/record-set";
import { UserError } from "../dns/errors";
import type { Zone } from "../dns/zone";
import { setsOf } from "../ownership/claim";
import type { Connection } from "../route53/connection";
import { omit, wantIn, type Inputs } from "./inputs";
import type { RecordStatus } from "./status";

export const STATE_VERSION = 1;

export interface State {
  readonly version: number;
  readonly token: string;
  readonly zone: Zone;
  readonly connection: Connection;
  /** Whether the marker held this resource's claim after its last write. */
  readonly claimed: boolean;
  /** The change that the parent component waits for. */
  readonly changeId?: string;
  /** What the program shows as a warning on the resource, in every run. */
  readonly notice?: string;
}

export type Outputs = Inputs & {
  readonly fqdn: string;
  readonly zoneId: string;
  readonly status: RecordStatus;
  /** Set by a refresh that found the zone different. It makes the next `up` an update. */
  readonly drift?: string;
  readonly __state: State;
};

const OUTPUT_KEYS = ["fqdn", "zoneId", "status", "drift", "__state", "__provider"];

export function assertKnownVersion(version: unknown, what: string): void {
  if (version === STATE_VERSION) return;
  throw new UserError(
    `The state of ${what} has format ${String(version)}, which this version does not know. Upgrade pulumi-kube-route53.`,
  );
}

export function storedOutputs(props: object): Outputs {
  const outputs = props as Outputs;
  assertKnownVersion((outputs.__state as State | undefined)?.version, outputs.name);
  return outputs;
}

/** The inputs that a resource was last written with. */
export function inputsOf(props: object): Inputs {
  return omit(props, (key) => OUTPUT_KEYS.includes(key)) as unknown as Inputs;
}

/** The sets that a resource is known to have written, or undefined if it has written none. */
export function writtenBy(outputs: Outputs): readonly RecordSet[] | undefined {
  const { status, __state: state } = outputs;
  return state.claimed && (status === "published" || status === "withdrawn")
    ? setsOf(wantIn(outputs, state.zone))
    : undefined;
}
