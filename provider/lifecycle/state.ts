// What a record stores in Pulumi's state: its inputs, its outputs, and `__state`. See docs/dev/architecture.md.
import type { CheckIds } from "../dns/health-check";
import type { Zone } from "../dns/zone";
import type { Connection } from "../route53/connection";
import { omit, resourceHash, type Inputs } from "./inputs";
import type { RecordStatus } from "./status";

export const RECORD_TYPE = "pulumi-nodejs:dynamic/route53:Record";
export const STATE_VERSION = 1;

/** Where a resource's record was, and the token that it had there. */
export type Place = Pick<State, "zone" | "connection" | "token"> & { readonly name: string };

export interface State {
  readonly version: number;
  readonly token: string;
  /** A hash of the stack that the token belongs to. See `isCopied`. */
  readonly stack: string;
  /** The id that its claim was written under. See `stackIdOf`. */
  readonly stackId?: string;
  /** In which backend it was last written, and when. See home.ts. */
  readonly home?: string;
  /** A digest of this run's backend, if the state comes from another. */
  readonly importedTo?: string;
  readonly zone: Zone;
  /** The arguments ask for another zone. The record stays in this one until it has an address. */
  readonly moving?: true;
  readonly connection: Connection;
  /** Set if the marker held this resource's claim after its last write: the fingerprints of what it claimed. */
  readonly written?: readonly string[];
  /** The health checks that it was published with. It is empty where it may only be keeping some. */
  readonly checks?: CheckIds;
  /** Its last write sealed the marker. */
  readonly sealed?: true;
  /** Its last write left an interim claim that may have to be ended. See interim.ts. */
  readonly interim?: true;
  /** The places that it has moved from, where it left an interim claim. */
  readonly vacated?: readonly Place[];
  /** The change that the parent component waits for. */
  readonly changeId?: string;
  /** The name of the delegation that hides the record from resolvers. */
  readonly delegation?: string;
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

/** The inputs that a resource was last written with. */
export function inputsOf(props: object): Inputs {
  return omit(props, (key) => OUTPUT_KEYS.includes(key)) as unknown as Inputs;
}

export function stackHash({ __context: { urn, defaultOwner } }: Pick<Inputs, "__context">): string {
  return resourceHash([defaultOwner, ...urn.split("::", 2)].join(" "));
}

/** Whether the state comes from another stack, which may still hold the same token. */
export function isCopied(olds: Outputs, news: Pick<Inputs, "__context">): boolean {
  return olds.__state.importedTo !== undefined || olds.__state.stack !== stackHash(news);
}
