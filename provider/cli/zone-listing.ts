// A hosted zone as `audit`, `import` and `release` see it: every name with its marker.
import { isDeepStrictEqual } from "node:util";
import type { z } from "zod";
import { RESERVED_LABEL } from "../dns/argument-schemas";
import { UserError } from "../base/errors";
import { parseArgument } from "../dns/parse-declaration";
import type { ListedSet } from "../dns/record-set";
import { defined } from "../dns/schema";
import { describeZone, selectorOf, type AwsOptions } from "../dns/zone";
import { awsSchema, zoneSchema } from "../dns/zone-schema";
import type { NameView } from "../ownership/name-view";
import { isMarkerName, markerName } from "../ownership/marker";
import { Accounts } from "../reconcile/account";
import { connectionWith } from "../route53/connection";
import type { ZoneRecords } from "../reconcile/zone-records";
import { counted } from "./report";
import type { Output } from "./terminal";

export interface ZoneOptions {
  readonly zone: string;
  readonly profile?: string;
  readonly roleArn?: string;
}

type Listing = ReadonlyMap<string, readonly ListedSet[]>;

export interface ListedZone {
  readonly records: ZoneRecords;
  /** Every name that has a record or a marker. Pages are no snapshot: read a name again before acting on it. */
  readonly views: readonly NameView[];
  /** The markers that are named by a hash and have no record, so that their own names cannot be told. */
  readonly nameless: Listing;
}

/** Without a terminal, progress is a line for about every so many record sets. */
const PROGRESS_STEP = 1500;
const HASHED_LABEL = new RegExp(`^${RESERVED_LABEL}-[0-9a-f]{32}$`);

/** A flag's value, checked like the argument that it stands for. */
export function parseFlag<T>(flag: string, schema: z.ZodType<T>, value: unknown): T {
  const { value: parsed, faults } = parseArgument(flag, schema, value);
  if (parsed === undefined) throw new UserError(`${flag}: ${faults.map(({ reason }) => reason).join(" ")}`);
  return parsed;
}

export function awsOptionsOf({ profile, roleArn }: ZoneOptions): AwsOptions {
  const role = roleArn === undefined ? {} : parseFlag("--role-arn", awsSchema, { assumeRole: { roleArn } });
  return defined({ ...parseFlag("--profile", awsSchema, { profile }), ...role });
}

async function listWithProgress(records: ZoneRecords, stderr: Output): Promise<Listing> {
  let [pages, reported] = [0, 0];
  try {
    return await records.listAll((sets) => {
      if (++pages === 1 || (!stderr.isTTY && reported > 0 && sets - reported < PROGRESS_STEP)) return;
      reported = sets;
      stderr.write(
        `Listing ${describeZone(records.zone)}: ${counted(sets, "record set")}${stderr.isTTY ? "\r" : "\n"}`,
      );
    });
  } finally {
    if (stderr.isTTY && reported > 0) stderr.write("\x1b[K");
  }
}

/** The name that a marker at this name would be about, unless that is hidden in a hash. */
function markedName(marker: string, zoneName: string): string | undefined {
  const rest = marker.slice(marker.indexOf(".") + 1);
  return [rest, `*.${rest}`].find((name) => isMarkerName(marker) && markerName(name, zoneName) === marker);
}

function sortOut(records: ZoneRecords, listing: Listing): ListedZone {
  const { zone } = records;
  const names = new Set([...listing.keys()].map((name) => markedName(name, zone.name) ?? name));
  const markers = new Set([...names].map((name) => markerName(name, zone.name)));
  const isHashed = (name: string): boolean => HASHED_LABEL.test(name.replace(`.${zone.name}`, ""));
  const views = [...names]
    .filter((name) => !isHashed(name))
    .map((name) => ({
      zone,
      name,
      sets: listing.get(name) ?? [],
      markerSets: listing.get(markerName(name, zone.name)) ?? [],
      elsewhere: listing,
    }));
  return { records, views, nameless: new Map([...listing].filter(([name]) => isHashed(name) && !markers.has(name))) };
}

export async function listZone(options: ZoneOptions, stderr: Output): Promise<ListedZone> {
  const selector = selectorOf(parseFlag("--zone", zoneSchema, options.zone));
  const account = await new Accounts().get(connectionWith({}, awsOptionsOf(options)));
  const records = account.records(await account.zones.find(selector));
  const first = sortOut(records, await listWithProgress(records, stderr));
  if (first.nameless.size === 0) return first;
  // Such a marker cannot be read together with its name. It is alone if it stays the same around a whole listing.
  const second = sortOut(records, await listWithProgress(records, stderr));
  const nameless = new Map<string, readonly ListedSet[]>();
  for (const [name, sets] of first.nameless) {
    if (second.nameless.has(name) && isDeepStrictEqual((await records.view(name)).sets, sets)) nameless.set(name, sets);
  }
  return { ...second, nameless };
}
