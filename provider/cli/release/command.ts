// `kube-route53 release`: removes an owner's claims, and with them only the records that it is told to.
import { ownerSchema } from "../../dns/argument-schemas";
import { printable, quoted } from "../../base/errors";
import { describeSets, type Change } from "../../dns/record-set";
import { describeZone } from "../../dns/zone";
import { setsOf, type Claim } from "../../ownership/claim";
import { decodeMarker, isMarkerName, markerName } from "../../ownership/marker";
import { claimsInZone, ownersOf } from "../../reconcile/holders";
import { asText, counted, type Line } from "../report";
import { StackExport } from "../stack-export";
import { EXIT, type ExitCode, type Terminal } from "../terminal";
import type { ListedZone } from "../../reconcile/listing";
import { listZone, parseFlag, type ZoneOptions } from "../zone-listing";
import { carryOut, releasesIn, type Release } from "../../reconcile/release";

export interface ReleaseOptions extends ZoneOptions {
  readonly owner: string;
  readonly state?: string;
  readonly deleteRecords?: boolean;
  readonly yes?: boolean;
}

function linesOf({ view: { name, sets }, claims }: Release, changes: readonly Change[]): Line[] {
  const records = changes.filter((change) => !isMarkerName(change.name));
  const replaced = records.flatMap((change) => (change.action === "CREATE" && change.replaces) || []);
  const lines = records.flatMap((change): Line[] => {
    const text = `${name} ${describeSets([change.set])}`;
    if (change.action === "DELETE") return replaced.includes(change.set) ? [] : [{ mark: "-", noun: "deletion", text }];
    if (!change.replaces) return [{ mark: "+", noun: "creation", text: `${text}, which another claim publishes` }];
    return [
      {
        mark: "~",
        noun: "change",
        text: `${name} ${describeSets([change.replaces])} -> ${describeSets([change.set])}`,
      },
    ];
  });
  if (lines.length > 0) return lines;
  const types = claims.flatMap(setsOf).map(({ type }) => type);
  const staying = sets.filter(({ type }) => types.includes(type) && !isMarkerName(name));
  return [
    {
      noun: "claim",
      text: staying.length > 0 ? `${name} ${describeSets(staying)} stays` : `${name} has a claim and no record`,
    },
  ];
}

function unreadableMarkers({ records, views, nameless }: ListedZone): string[] {
  const markers = [
    ...views.map(({ name, markerSets }) => [markerName(name, records.zone.name), markerSets] as const),
    ...nameless,
  ];
  return markers.filter(([, sets]) => !["absent", "valid"].includes(decodeMarker(sets).kind)).map(([name]) => name);
}

const claimNoun = ({ state }: ReleaseOptions): string => (state === undefined ? "claim" : "orphaned claim");

function totalOf(options: ReleaseOptions, claims: number, lines: readonly Line[]): string {
  const deletions = counted(lines.filter(({ mark }) => mark === "-").length, "record set");
  const effect = options.deleteRecords ? `deleting ${deletions}` : "keeping every record";
  const what = `${counted(claims, claimNoun(options))} of ${quoted(options.owner)}, ${effect}.`;
  return options.yes ? `Released ${what}` : `This would release ${what} Nothing was changed: add --yes to do it.`;
}

function nothingToRelease(options: ReleaseOptions, where: string, claims: readonly Claim[]): string {
  const owners = ownersOf(claims);
  const hint =
    owners.length === 0 || owners.includes(options.owner) ? "" : ` Its owners are ${owners.map(quoted).join(", ")}.`;
  return `${quoted(options.owner)} has no ${claimNoun(options)}s in ${where}.${hint}`;
}

export async function release(options: ReleaseOptions, terminal: Terminal): Promise<ExitCode> {
  const { stdout, stderr } = terminal;
  const owner = parseFlag("--owner", ownerSchema, options.owner);
  const state = options.state === undefined ? undefined : await StackExport.read(options.state, terminal);
  const listed = await listZone(options, stderr);
  const { records } = listed;
  const claims = claimsInZone(listed);
  state?.assertIsOf(owner, records.zone, claims);
  const releases = await releasesIn(
    listed,
    (claim, name) => claim.owner === owner && !state?.holds(claim, name),
    options.deleteRecords ?? false,
  );

  // All at once, so that the names share batches.
  const outcomes = await Promise.all(
    releases.map(async (work) => ({
      work,
      plan: options.yes ? await carryOut(records, work) : work.plan(work.view, "plan", false),
    })),
  );
  const lines = outcomes.flatMap(({ work, plan }) => (plan.kind === "accepted" ? linesOf(work, plan.changes) : []));
  const released = outcomes.flatMap(({ work, plan }) => (plan.kind === "accepted" ? work.claims : []));
  const failures = outcomes.flatMap(({ work, plan }) =>
    plan.kind === "refused" ? `${work.view.name}: ${plan.message}` : [],
  );
  const heading = describeZone(records.zone);
  const total =
    releases.length > 0 ? totalOf(options, released.length, lines) : nothingToRelease(options, heading, claims);
  stdout.write(asText({ sections: [{ heading, lines }], total }, stdout));

  const unreadable = unreadableMarkers(listed);
  for (const marker of unreadable) {
    stderr.write(`warning: The marker ${marker} cannot be read, so it stays. \`kube-route53 audit\` says why.\n`);
  }
  for (const failure of failures) stderr.write(`error: ${printable(failure.replaceAll("\n", " "))}\n`);
  if (failures.length > 0) return EXIT.error;
  return unreadable.length > 0 ? EXIT.findings : EXIT.fine;
}
