// Zones and records for `check` and `diff`. The engine calls those one resource at a time, and a preview may have no access
// or come before the zone exists, so here a zone that cannot be found is no error and is not asked for twice.
import { UserError } from "../base/errors";
import { containsUnknown } from "../dns/unknown";
import { selectorOf, statedZone, type Zone } from "../dns/zone";
import type { NameView } from "../ownership/name-view";
import type { Account, Accounts } from "../reconcile/account";
import { previewDeadlineMs, within } from "../base/deadlines";
import { connectionKey, type Connection } from "../route53/connection";
import { AmbiguousZoneError, NoSuchZoneError } from "../route53/zone-directory";
import { connectionOf, type Inputs } from "./inputs";
import type { Outputs } from "./state";

export type Located = Pick<Inputs, "name" | "zone" | "aws" | "__aws">;

export const whereabouts = ({ name, zone, aws, __aws }: Partial<Located>): unknown[] => [name, zone, aws, __aws];

export class ZoneHints {
  private readonly unreachable = new Set<string>();

  constructor(private readonly accounts: Pick<Accounts, "get">) {}

  /** The record's zone, or undefined if it cannot be told now. */
  async find(inputs: Located): Promise<Zone | undefined> {
    const found = await this.search(inputs);
    return found instanceof AmbiguousZoneError ? undefined : found;
  }

  /** The same, or the error that says there are several. */
  async search(inputs: Located): Promise<Zone | AmbiguousZoneError | undefined> {
    if (containsUnknown(whereabouts(inputs))) return undefined;
    const selector = selectorOf(inputs.zone);
    const find = ({ zones }: Account): Promise<Zone | AmbiguousZoneError> =>
      zones.find(selector, inputs, false).catch((error: unknown) => {
        if (error instanceof AmbiguousZoneError) return error;
        throw error;
      });
    return statedZone(selector) ?? this.ask(connectionOf(inputs), `zone ${selector.id}`, find);
  }

  /** What stands at a deployed record's name, or undefined if it cannot be told now. */
  viewOf({ name, __state: { connection, zone } }: Outputs): Promise<NameView | undefined> {
    return this.ask(connection, `records ${zone.id}`, (account) => account.records(zone).view(name));
  }

  /** The answer to a question, or undefined if there is none now. One failure stands for all of its topic. */
  async ask<T>(
    connection: Connection,
    topic: string,
    question: (account: Account) => Promise<T>,
  ): Promise<T | undefined> {
    const key = `${connectionKey(connection)} ${topic}`;
    if (this.unreachable.has(key)) return undefined;
    try {
      const answer = async (): Promise<T> => question(await this.accounts.get(connection));
      return await within(previewDeadlineMs(), answer, () => new UserError("No answer in time."));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      if (!(error instanceof NoSuchZoneError)) this.unreachable.add(key);
      return undefined;
    }
  }
}

/** A stand-in for a zone that is not known, under which only what is wrong in any zone is an error. */
export function assumedZone({ name, zone }: Located): Zone {
  const selector = selectorOf(zone);
  const stated = containsUnknown(selector.name) ? undefined : selector.name;
  return { id: "Z", name: stated ?? name.slice(name.lastIndexOf(".") + 1), private: selector.private === true };
}
