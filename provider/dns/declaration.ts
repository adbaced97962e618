import type { HealthCheck } from "./health-check";
import type { RecordType } from "./record-type";
import type { Routing } from "./routing";
import type { AwsOptions, ZoneSelector } from "./zone";

export const DEFAULT_TTL = 300;
export const MAX_TTL = 2147483647;

/** Where external-dns put its markers: the values of its flags of the same names. */
export interface ExternalDnsNaming {
  readonly txtPrefix?: string;
  readonly txtSuffix?: string;
  readonly txtWildcardReplacement?: string;
}

export type Adopt =
  | true
  | {
      readonly from?: string;
      /** Whether records that nobody marks are taken. Left out, they are unless there is a `from`. */
      readonly unmarked?: boolean;
      /** Nothing is taken at any other name. */
      readonly hosts?: readonly string[];
      readonly externalDns?: ExternalDnsNaming;
    };

/**
 * The arguments of one `DnsRecord`, valid and canonical. An argument at its default is left out, except the TTL.
 * It has `targets`, or a `type` with `values` or an `alias`.
 */
export interface Declaration {
  readonly name: string;
  readonly zone?: string | ZoneSelector;
  readonly type?: RecordType;
  readonly values?: readonly string[];
  readonly alias?: {
    readonly dnsName: string;
    readonly hostedZoneId?: string;
    readonly evaluateTargetHealth?: boolean;
  };
  readonly targets?: readonly string[];
  readonly ipv6?: false;
  readonly preferCname?: true;
  readonly whenEmpty?: "withdraw" | { readonly cname: string };
  readonly ttl?: number;
  readonly routing?: Routing;
  readonly healthCheck?: HealthCheck;
  readonly shared?: true;
  readonly owner?: string;
  readonly adopt?: Adopt;
  readonly onConflict?: "warn";
  readonly waitForSync?: true;
  readonly aws?: AwsOptions;
}
