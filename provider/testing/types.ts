/** A record set, in the shape that the AWS SDK sends and receives. */
export interface RecordSet {
  Name: string;
  Type: string;
  SetIdentifier?: string;
  Weight?: number;
  Region?: string;
  GeoLocation?: { ContinentCode?: string; CountryCode?: string; SubdivisionCode?: string };
  Failover?: string;
  MultiValueAnswer?: boolean;
  TTL?: number;
  ResourceRecords?: { Value: string }[];
  AliasTarget?: { HostedZoneId: string; DNSName: string; EvaluateTargetHealth: boolean };
  HealthCheckId?: string;
  CidrRoutingConfig?: { CollectionId: string; LocationName: string };
  GeoProximityLocation?: {
    AWSRegion?: string;
    LocalZoneGroup?: string;
    Coordinates?: { Latitude: string; Longitude: string };
    Bias?: number;
  };
  AZAffinity?: { LocationType?: string; LocationId?: string };
}

/** One change of a batch, in the shape that the AWS SDK sends. */
export interface Change {
  Action: "CREATE" | "DELETE" | "UPSERT";
  ResourceRecordSet: RecordSet;
}

/** A hosted zone for the emulator to hold. */
export interface ZoneOptions {
  /** The zone's domain. Several zones may have the same. */
  name: string;
  /** Default: a new id. */
  id?: string;
  /** Default: false. */
  private?: boolean;
  /** Default: none. */
  tags?: Record<string, string>;
  /** What the zone holds at first, besides NS and SOA. Validated like any change. */
  records?: readonly RecordSet[];
  /** Only credentials from a role of this account see the zone. Default: the emulator's `account`. */
  account?: string;
}

/** How the emulator behaves. All of it can change while it runs. */
export interface EmulatorSettings {
  /** Time added to each request, half before it takes effect and half after. Default: 0. */
  latencyMs?: number;
  /** Throttle each account as AWS does, by requests and by record changes. Default: false. */
  rateLimits?: boolean;
  /** How long `GetChange` answers PENDING; may be `Infinity`. Default: 0. */
  syncDelayMs?: number;
  /** How long after a batch its zone answers further ones with `PriorRequestNotComplete`. Default: 0. */
  zoneLockMs?: number;
  /** The most record sets on a page. Default and maximum: 300. */
  pageSize?: number;
  /** The most zones on a page. Default and maximum: 100. */
  zonePageSize?: number;
  /** Whether a wildcard is listed where `\052` sorts or where `*` does; AWS documents both. Default: `"escaped"`. */
  wildcardOrder?: "escaped" | "literal";
  /** The quota of record sets in a zone. Default: 10,000. */
  recordSetLimit?: number;
  /** The roles that `AssumeRole` grants, each with the external id it demands. Default: any role. */
  roles?: readonly { roleArn: string; externalId?: string }[];
  /** The health checks that a record may name, besides those that were created through the API. Default: any id. */
  healthCheckIds?: readonly string[];
  /** Whether every zone has the guardrail NS_OCCLUSION_CHECK, which allows no record below a delegation. Default: false. */
  occlusionCheck?: boolean;
  /** The names and types that no batch may change. Default: none. */
  protections?: readonly { name: string; type: string; comment?: string }[];
}

/** What `startEmulator` takes. */
export interface EmulatorOptions extends EmulatorSettings {
  /** The zones to start with. Default: none. */
  zones?: readonly ZoneOptions[];
  /** The port on 127.0.0.1. Default: a free one. */
  port?: number;
}

/** A failure to inject. */
export interface Fault {
  /**
   * - `lost-reply`: the request succeeds, then the connection drops.
   * - `server-error`, `denied`, `throttled`, `prior-request`: AWS's error of that kind; nothing changes.
   * - `hang`: no answer ever; nothing changes.
   * - `rejected`: `InvalidChangeBatch` with `message`, as from a guardrail or a protection.
   */
  kind: "lost-reply" | "server-error" | "denied" | "throttled" | "prior-request" | "hang" | "rejected";
  /**
   * The API action to hit, such as `"GetChange"` or `"AssumeRole"`. Default: `"ChangeResourceRecordSets"` for
   * `lost-reply`, `prior-request` and `rejected`, and every Route 53 action for the other kinds.
   */
  action?: string;
  /** Hit only batches that touch this record name. Default: any request. */
  name?: string;
  /** How many requests to hit; may be `Infinity`. Default: 1. */
  times?: number;
  /** The text of a `rejected` fault, without the brackets. Default: a guardrail's refusal. */
  message?: string;
}

/** One request that reached the emulator. */
export interface LoggedRequest {
  /** Such as `"ChangeResourceRecordSets"` or `"AssumeRole"`. */
  action: string;
  /** The zone that the request was about. */
  zoneId?: string;
  /** The HTTP status, even if the reply was then lost; 0 for a request left hanging. */
  status: number;
  /** AWS's error code. */
  error?: string;
  /** The injected fault that hit the request. */
  fault?: Fault["kind"];
  /** The batch as it was sent, committed or not. */
  changes?: Change[];
  /** The batch's comment. */
  comment?: string;
  /** The key that signed the request. */
  accessKeyId: string;
  /** When it arrived, as `Date.now()`. */
  time: number;
  /** `AssumeRole` only: the role asked for. */
  roleArn?: string;
  /** `AssumeRole` only: the external id sent. */
  externalId?: string;
  /** `AssumeRole` only: the session name sent. */
  sessionName?: string;
  /** `AssumeRole` only: the credentials handed out. */
  issued?: { accessKeyId: string; secretAccessKey: string; sessionToken: string };
}

/** A batch that took effect. */
export interface Commit {
  /** The zone that changed. */
  zoneId: string;
  /** The batch as it was sent. */
  changes: readonly Change[];
  /** Whether it came from `change()` rather than over HTTP. */
  byHand: boolean;
}

/** What a health check probes, in the words of Route 53's API. */
export interface HealthCheckConfig {
  /** A calculated check probes nothing, and counts its healthy children. */
  Type: "HTTP" | "HTTPS" | "TCP" | "CALCULATED";
  IPAddress?: string;
  /** With an address, the host header. With none, what is probed. */
  FullyQualifiedDomainName?: string;
  Port?: number;
  ResourcePath?: string;
  RequestInterval?: number;
  FailureThreshold?: number;
  EnableSNI?: boolean;
  MeasureLatency?: boolean;
  Inverted?: boolean;
  Disabled?: boolean;
  ChildHealthChecks?: string[];
  HealthThreshold?: number;
}

/** A health check, as Route 53 lists it. */
export interface HealthCheck {
  Id: string;
  CallerReference: string;
  HealthCheckConfig: HealthCheckConfig;
  HealthCheckVersion: number;
}

/** A running emulator of Route 53, and of the part of STS that assumes roles. */
export interface Route53Emulator {
  /** `http://127.0.0.1:PORT`. */
  readonly endpoint: string;
  /** Variables that point an AWS client here, with dummy credentials. Spread them into a child's environment. */
  readonly env: Readonly<Record<string, string>>;
  /** The account of every caller that has assumed no role: `123456789012`. */
  readonly account: string;
  /** Every request since the start or `clearRequests()`, in the order in which they were handled. */
  readonly requests: readonly LoggedRequest[];
  /** Changes the given settings and keeps the others. `undefined` restores a default. */
  configure(settings: EmulatorSettings): void;
  /** Adds a zone and returns its id, without `/hostedzone/`. */
  createZone(zone: ZoneOptions): string;
  /** Removes a zone, even one that holds records. */
  deleteZone(zoneIdOrName: string): void;
  /** Every record set of a zone, in listing order. */
  recordSets(zoneIdOrName: string): RecordSet[];
  /** Edits a zone by hand: validated like any batch, but not logged, and free of faults and rate limits. */
  change(zoneIdOrName: string, changes: readonly Change[]): void;
  /** The health checks of every account, the oldest first. */
  healthChecks(): HealthCheck[];
  /** Deletes a health check by hand, even one that a record set names. */
  deleteHealthCheck(id: string): void;
  /** Makes the health checks of an address or a hostname fail, or pass again. Nothing is ever really probed. */
  setHealthy(target: string, healthy: boolean): void;
  /** Starts a new `requests` log. */
  clearRequests(): void;
  /**
   * Calls `listener` after each commit. An HTTP reply waits for the promise that it returns. What it throws does not
   * reach the client: `close()` rejects with it. Returns a function that unsubscribes.
   */
  onCommit(listener: (commit: Commit) => unknown): () => void;
  /** Injects a fault. Where several match a request, the one added first hits. */
  addFault(fault: Fault): void;
  /** Drops the faults that are not used up. */
  clearFaults(): void;
  /** Stops the server and ends all connections, hanging ones too. */
  close(): Promise<void>;
}
