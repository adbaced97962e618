import type { Adopt } from "../dns/declaration";
import type { Change, RecordSet } from "../dns/record-set";
import type { Routing } from "../dns/routing";
import { keeping, type Claim, type Claimant, type Declared, type Want } from "./claim";

/** A create or an update, as the planner sees it. */
export interface PutRequest extends Claimant {
  readonly want: Want;
  /** As far as it concerns this name. See `adoptAt`. */
  readonly adopt?: Adopt;
  /** The resource shares its `adopt` with a component's other hosts, so advice has to name this one. */
  readonly inComponent?: true;
  /** For a pending want: the routing to give the sets that it retains under the same identifier. */
  readonly routing?: Routing;
  /** What this resource has written here before, which it may mark again. See `fingerprintsOf`. */
  readonly written?: readonly string[];
  /**
   * The resource comes from the AWS provider, which marks nothing. An unmarked set is its own if it has one of these
   * digests, or is just what it wants. See `digestOf`.
   */
  readonly former?: readonly string[];
  /** It may stand beside another owner's claim to the very same sets. They then stay until the last claim goes. */
  readonly twin?: true;
  /** The claim holds a secret that DNS would not show otherwise, so the marker has to be sealed. */
  readonly secret?: true;
  /** Its targets are secret. DNS may show them, but not while they wait in `Want.next`. */
  readonly secretTargets?: true;
  /** Rewrites the marker even if nothing changes, which gives a change id to wait for. */
  readonly touch?: boolean;
  /** It only asks whether it would be refused. */
  readonly trial?: true;
  /** The token that the resource had until now, if it is taking a new one. */
  readonly formerToken?: string;
  /** The program's other resources at this name, as far as they are known. */
  readonly declared?: readonly Declared[];
  /** Nothing will release the claim of a resource that this one succeeds, so this write has to end it. */
  readonly retained?: boolean;
}

/** What a name holds after a plan. */
export interface Outcome {
  readonly claims: readonly Claim[];
  readonly sets: ReadonlyMap<string, RecordSet>;
}

/** Where the result of a plan is not quite what was asked for. `describeWarning` has the sentences. */
export type PlanWarning =
  | { readonly kind: "fallback-displaced"; readonly cname: string; readonly by: readonly string[] }
  | { readonly kind: "fallbacks-differ"; readonly cnames: readonly string[]; readonly published: string }
  | { readonly kind: "ttl-levelled"; readonly type: string; readonly ttl?: number; readonly wanted?: number }
  | { readonly kind: "value-unmarked"; readonly type: string; readonly fix: string }
  | { readonly kind: "routing-not-applied"; readonly setIdentifier: string }
  | {
      readonly kind: "policy-waits";
      /** Left out where the marker is sealed. */
      readonly owners?: readonly string[];
      /** Some of them ask for a change too, which does not fit this one. */
      readonly opposed: boolean;
      /** The old set has the declared targets. */
      readonly follows: boolean;
    }
  | { readonly kind: "policy-agreed" }
  | { readonly kind: "left-to-stack"; readonly owner: string }
  | { readonly kind: "left-unmarked" | "left-to-claim"; readonly types: readonly string[] };

export interface Accepted {
  readonly kind: "accepted";
  /** One batch. It is empty where the name already is as it should be. */
  readonly changes: readonly Change[];
  /** Left out where the plan does not concern the name at all. */
  readonly outcome?: Outcome;
  /** The fingerprints of the resource's claim, if the marker holds one afterwards. */
  readonly written?: readonly string[];
  /** It claims sets that its batch leaves untouched and no marker held, so the swap does not vouch for them. */
  readonly unguarded?: boolean;
  /** The resource stays under its old routing policy until others agree to the new one. */
  readonly waits?: boolean;
  /** The sets of others that it takes over. */
  readonly adopted: readonly RecordSet[];
  readonly warnings: readonly PlanWarning[];
}

/** Why a plan changes nothing. refusals.ts has the sentences. */
export type Cause =
  | {
      readonly kind: "unmarked" | "unlisted-values" | "other-type" | "traffic-policy" | "unknown-fields";
      readonly set: RecordSet;
    }
  | {
      readonly kind: "other-owner" | "other-tool" | "perhaps-other-tool";
      readonly set: RecordSet;
      readonly owner: string;
    }
  | { readonly kind: "still-declared"; readonly set: RecordSet; readonly resource: string }
  | { readonly kind: "unreadable-marker" | "too-large" | "rejected" };

export interface Refused {
  readonly kind: "refused";
  readonly cause: Cause;
  readonly message: string;
}

/** Everything wanted is there already, and nobody marks it, or another stack of the same name does. */
export interface Unmanaged {
  readonly kind: "unmanaged";
  readonly message: string;
}

export type Plan = Accepted | Refused | Unmanaged;

export const NO_CHANGES: Accepted = { kind: "accepted", changes: [], adopted: [], warnings: [] };

/** What a blocked resource asks for instead. If it is a rename, the old resource's record must be able to pass to it. */
export function blockedRequest(request: PutRequest): PutRequest {
  const { owner, resource, token, formerToken, written, secret, declared } = request;
  return { owner, resource, token, formerToken, written, secret, declared, want: keeping(request.want) };
}

export function adoptAt(name: string, adopt: Adopt | undefined): Adopt | undefined {
  return typeof adopt === "object" && adopt.hosts?.includes(name) === false ? undefined : adopt;
}

/** Whether a record that nobody marks may be taken over. */
export function adoptsUnmarked(adopt: Adopt | undefined): boolean {
  return typeof adopt === "object" ? (adopt.unmarked ?? adopt.from === undefined) : adopt === true;
}

export function adoptedOwner(adopt: Adopt | undefined): string | undefined {
  return typeof adopt === "object" ? adopt.from : undefined;
}
