import type { Adopt } from "../dns/declaration";
import type { Change, RecordSet } from "../dns/record-set";
import type { Claimant, Want } from "./claim";

/** A create or an update, as the planner sees it. */
export interface PutRequest extends Claimant {
  readonly want: Want;
  readonly adopt?: Adopt;
  /** What this resource has written here before, which it may mark again. See `fingerprintsOf`. */
  readonly written?: readonly string[];
  /** Rewrites the marker even if nothing changes, which gives a change id to wait for. */
  readonly touch?: boolean;
}

export interface Accepted {
  readonly kind: "accepted";
  /** One batch. It is empty where the name already is as it should be. */
  readonly changes: readonly Change[];
  /** The fingerprints of the resource's claim, if the marker holds one afterwards. */
  readonly written?: readonly string[];
  /** It claims sets that its batch leaves untouched and no marker held, so the swap does not vouch for them. */
  readonly unguarded?: boolean;
  /** The sets of others that it takes over. */
  readonly adopted: readonly RecordSet[];
  /** Where the result is not quite what was asked for. */
  readonly notices: readonly string[];
}

export interface Refused {
  readonly kind: "refused";
  readonly message: string;
}

/** Everything wanted is there already, and nobody marks it. */
export interface Unmanaged {
  readonly kind: "unmanaged";
}

export type Plan = Accepted | Refused | Unmanaged;

export const NO_CHANGES: Accepted = { kind: "accepted", changes: [], adopted: [], notices: [] };

export function adoptedOwner(adopt: Adopt | undefined): string | undefined {
  return typeof adopt === "object" ? adopt.from : undefined;
}
