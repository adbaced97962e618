import type { Change, HealthCheck, HealthCheckConfig, ResourceRecordSet } from "@aws-sdk/client-route-53";
import type { Zone } from "../dns/zone";

export interface Cursor {
  readonly name: string;
  readonly type?: string;
  readonly identifier?: string;
}

export interface RecordPage {
  readonly sets: readonly ResourceRecordSet[];
  readonly next?: Cursor;
}

/** The calls on a zone's records, in Route 53's own spelling. They fail with a `Route53Error`. */
export interface RecordApi {
  listRecordSets(zoneId: string, start: Cursor | undefined): Promise<RecordPage>;
  /** Gives the change's id. */
  changeRecordSets(zoneId: string, changes: Change[], comment?: string): Promise<string>;
  /** The names of the zone's guardrails that are on. */
  guardrailsOf(zoneId: string): Promise<string[]>;
}

/** Every call that this library makes. */
export interface Route53Api extends RecordApi {
  listZones(): Promise<Zone[]>;
  getZone(id: string): Promise<Zone>;
  /** The tags of each of these zones, by id. */
  listTags(ids: readonly string[]): Promise<Map<string, Map<string, string>>>;
  isInSync(changeId: string): Promise<boolean>;
  listHealthChecks(): Promise<HealthCheck[]>;
  /** Gives the check's id. */
  createHealthCheck(reference: string, config: HealthCheckConfig): Promise<string>;
  deleteHealthCheck(id: string): Promise<void>;
  /** The last report of each checker. */
  getHealthCheckStatus(id: string): Promise<string[]>;
}
