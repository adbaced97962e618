import { randomBytes } from "node:crypto";
import { HostedZone } from "./hosted-zone";
import type { FullSettings } from "./settings";
import type { ZoneOptions } from "./types";
import { storedName } from "./zone/names";

export const DEFAULT_ACCOUNT = "123456789012";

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

export function newId(prefix: string): string {
  return prefix + randomBytes(8).toString("hex").toUpperCase();
}

export function bareZoneId(id: string): string {
  return id.replace(/^\/?hostedzone\//, "");
}

/** The zones of all accounts, in the order of their creation. */
export class ZoneStore {
  readonly byId = new Map<string, ZoneEntry>();

  create(options: ZoneOptions, settings: FullSettings): ZoneEntry {
    const { wildcardOrder, recordSetLimit } = settings;
    const id = bareZoneId(options.id ?? newId("Z"));
    if (this.byId.has(id)) throw new Error(`The emulator already has a zone ${id}. Give ${options.name} another id.`);
    const hosted = new HostedZone({ id, name: options.name, private: options.private, wildcardOrder, recordSetLimit });

    // One at a time, because no batch can hold a large zone; aliases last, because they need their targets.
    const records = options.records ?? [];
    for (const set of [...records.filter((set) => !set.AliasTarget), ...records.filter((set) => set.AliasTarget)]) {
      const replacesDefault = ["NS", "SOA"].includes(set.Type) && storedName(set.Name) === hosted.name;
      hosted.apply([{ Action: replacesDefault ? "UPSERT" : "CREATE", ResourceRecordSet: set }]);
    }
    // Protections and guardrails concern only what comes after these records.
    hosted.configure(settings);
    const zone: ZoneEntry = {
      hosted,
      account: options.account ?? DEFAULT_ACCOUNT,
      tags: new Map(Object.entries(options.tags ?? {})),
      callerReference: id,
      lastBatchAt: -Infinity,
    };
    this.byId.set(id, zone);
    return zone;
  }

  ofAccount(account: string): ZoneEntry[] {
    return [...this.byId.values()].filter((zone) => zone.account === account);
  }

  /** The zone that a test means, in whichever account. */
  find(idOrName: string): HostedZone {
    const exact = this.byId.get(bareZoneId(idOrName));
    if (exact) return exact.hosted;
    const all = [...this.byId.values()].map((zone) => zone.hosted);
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
}
