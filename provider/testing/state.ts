// Everything that one emulator remembers.
import { randomBytes } from "node:crypto";
import { type Faults, RateLimits } from "./faults";
import { HealthCheckStore } from "./health-checks";
import { HostedZone, MAX_PAGE_SIZE } from "./hosted-zone";
import type { Commit, EmulatorSettings, LoggedRequest, ZoneOptions } from "./types";
import { storedName } from "./zone/names";

export const DEFAULT_ACCOUNT = "123456789012";

type Lists = "roles" | "healthCheckIds";

const DEFAULTS: Required<Omit<EmulatorSettings, Lists>> & Pick<EmulatorSettings, Lists> = {
  latencyMs: 0,
  rateLimits: false,
  syncDelayMs: 0,
  zoneLockMs: 0,
  pageSize: MAX_PAGE_SIZE,
  zonePageSize: 100,
  wildcardOrder: "escaped",
  recordSetLimit: 10_000,
  occlusionCheck: false,
  protections: [],
  roles: undefined,
  healthCheckIds: undefined,
};

const RANGES = [
  ["latencyMs", 0, 2 ** 31],
  ["syncDelayMs", 0, Infinity],
  ["zoneLockMs", 0, Infinity],
  ["pageSize", 1, DEFAULTS.pageSize],
  ["zonePageSize", 1, DEFAULTS.zonePageSize],
  ["recordSetLimit", 2, Infinity],
] as const;

export interface Caller {
  account: string;
  arn: string;
  userId: string;
}

/** A hosted zone with what the account knows about it. */
export interface ZoneEntry {
  readonly hosted: HostedZone;
  readonly account: string;
  readonly tags: Map<string, string>;
  callerReference: string;
  comment?: string;
  vpc?: { VPCRegion?: string; VPCId?: string };
  lastBatchAt: number;
}

export const newId = (prefix: string): string => prefix + randomBytes(8).toString("hex").toUpperCase();

export const bareZoneId = (id: string): string => id.replace(/^\/?hostedzone\//, "");

export class EmulatorState {
  settings = DEFAULTS;
  /** The zones of all accounts by id, in the order of their creation. */
  readonly zones = new Map<string, ZoneEntry>();
  readonly healthChecks = new HealthCheckStore();
  readonly rateLimits = new RateLimits();
  /** Submitted changes, by id. */
  readonly changes = new Map<string, { submittedAt: number; comment?: string; inSync: boolean }>();
  /** Assumed roles, by the access key that was issued for each. */
  readonly sessions = new Map<string, Caller & { sessionToken: string }>();
  readonly listeners = new Set<(commit: Commit) => unknown>();
  readonly listenerErrors: unknown[] = [];
  requests: LoggedRequest[] = [];

  constructor(readonly faults: Faults) {}

  /** Refuses a mistyped setting, since a test that silently runs without it proves nothing. */
  configure(changes: EmulatorSettings): void {
    const settings = { ...this.settings };
    for (const key of Object.keys(changes) as (keyof EmulatorSettings)[]) {
      if (!(key in DEFAULTS)) {
        throw new Error(`The emulator has no setting "${key}". Use one of: ${Object.keys(DEFAULTS).join(", ")}.`);
      }
      Object.assign(settings, { [key]: changes[key] ?? DEFAULTS[key] });
    }
    for (const [key, min, max] of RANGES) {
      if (!(settings[key] >= min && settings[key] <= max)) {
        throw new Error(`The emulator's ${key} is ${settings[key]}. Give a number from ${min} to ${max}.`);
      }
    }
    if (!["escaped", "literal"].includes(settings.wildcardOrder)) {
      throw new Error(`The emulator's wildcardOrder is "${settings.wildcardOrder}". Give "escaped" or "literal".`);
    }
    this.settings = settings;
    for (const { hosted } of this.zones.values()) hosted.configure(settings);
  }

  createZone({ name, records = [], account = DEFAULT_ACCOUNT, tags = {}, ...options }: ZoneOptions): ZoneEntry {
    const id = bareZoneId(options.id ?? newId("Z"));
    if (this.zones.has(id)) throw new Error(`The emulator already has a zone ${id}. Give ${name} another id.`);
    const hosted = new HostedZone({ id, name, private: options.private, recordSetLimit: this.settings.recordSetLimit });

    // One at a time, because no batch can hold a large zone; aliases last, because they need their targets.
    for (const set of [...records.filter((set) => !set.AliasTarget), ...records.filter((set) => set.AliasTarget)]) {
      const replacesDefault = ["NS", "SOA"].includes(set.Type) && storedName(set.Name) === hosted.name;
      hosted.apply([{ Action: replacesDefault ? "UPSERT" : "CREATE", ResourceRecordSet: set }]);
    }
    // Protections and guardrails concern only what comes after these records.
    hosted.configure(this.settings);
    const zone = { hosted, account, tags: new Map(Object.entries(tags)), callerReference: id, lastBatchAt: -Infinity };
    this.zones.set(id, zone);
    return zone;
  }

  /** The zone that a test means, in whichever account. */
  findZone(idOrName: string): HostedZone {
    const exact = this.zones.get(bareZoneId(idOrName));
    if (exact) return exact.hosted;
    const all = [...this.zones.values()].map((zone) => zone.hosted);
    const name = storedName(idOrName);
    const named = all.filter((zone) => zone.name === name);
    if (named.length > 1) {
      const ids = named.map((zone) => zone.id).join(", ");
      throw new Error(`The emulator has several zones named ${idOrName}. Use one of their ids: ${ids}.`);
    }
    if (named[0]) return named[0];
    const known = all.map((zone) => `${zone.name} (${zone.id})`).join(", ");
    throw new Error(`The emulator has no zone ${idOrName}. It has: ${known || "none"}.`);
  }

  /** Starts every listener at once, so that each sees the zone as this commit left it. Never rejects. */
  async announce(commit: Commit): Promise<void> {
    const calls = [...this.listeners].map(async (listener) => listener(commit));
    await Promise.all(calls.map((call) => call.catch((error: unknown) => this.listenerErrors.push(error))));
  }
}
