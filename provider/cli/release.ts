// `kube-route53 release`: removes an owner's claims, and with them only the records that it is told to.
import { quoted, UserError } from "../base/errors";
import { ownerSchema } from "../dns/argument-schemas";
import { describeSets } from "../dns/record-set";
import { describeZone } from "../dns/zone";
import { setsOf, stackIdIn, type Claim } from "../ownership/claim";
import { isMarkerName } from "../ownership/marker";
import { claimsOf, ownersOf } from "../reconcile/holders";
import { claimsInZone, type ListedZone } from "../reconcile/listing";
import { releaseClaims, unreadableMarkers, type Released } from "../inspect/release";
import { lineOf } from "./diff/lines";
import { asText, counted, type Line } from "./report";
import { EXIT, report, type ExitCode, type Terminal } from "./terminal";
import { listZone, parseFlag, type ZoneFlags } from "./zone-listing";
import { examples, inZone, requiring, type DefineCommand } from "./flags";
import { readState } from "./json-input";
import { redacted, secretsAt } from "../inspect/secrets";

interface ReleaseOptions extends ZoneFlags {
  readonly owner: string;
  readonly stackId?: string;
  readonly state?: string;
  readonly deleteRecords?: boolean;
  readonly yes?: boolean;
}

function linesOf({ view: { name, sets }, claims, changes }: Released): Line[] {
  const lines = changes.map(({ action, before, after }) =>
    lineOf(action, { name, before, after, note: before ? undefined : "another resource wants it" }),
  );
  if (lines.length > 0) return lines;
  const types = claims.flatMap(setsOf).map(({ type }) => type);
  const staying = sets.filter(({ type }) => types.includes(type) && !isMarkerName(name));
  const text = staying.length > 0 ? `${name} ${describeSets(staying)} stays` : `${name} has only a marker`;
  return [{ noun: "record", text }];
}

function discreetLinesOf(released: Released): Line[] {
  const secrets = secretsAt(released.view);
  return linesOf(released).map((line) => ({ ...line, text: redacted(line.text, released.view.name, secrets) }));
}

/** To a user, a claim is one record of an owner. */
const claimNoun = ({ state }: ReleaseOptions): string => (state === undefined ? "record" : "left-over record");

function totalOf(options: ReleaseOptions, claims: number, lines: readonly Line[]): string {
  const deletions = counted(lines.filter(({ mark }) => mark === "-").length, "record set");
  const effect = options.deleteRecords ? `deleting ${deletions}` : "deleting none";
  const what = `${counted(claims, claimNoun(options))} of ${quoted(options.owner)}, ${effect}.`;
  return options.yes ? `Released ${what}` : `This would release ${what} Nothing was changed: add --yes to do it.`;
}

function nothingToRelease(options: ReleaseOptions, where: string, claims: readonly Claim[]): string {
  const owners = ownersOf(claims);
  const hint =
    owners.length === 0 || owners.includes(options.owner)
      ? ""
      : ` The zone's owners are ${owners.map(quoted).join(", ")}.`;
  return `${quoted(options.owner)} has no ${claimNoun(options)}s in ${where}, so nothing was changed.${hint}`;
}

/** Throws unless the options say which stack they mean, of those that have the owner's name. */
function assertOneStack({ owner, stackId, state }: ReleaseOptions, listed: ListedZone): void {
  const idsIn = (claims: readonly Claim[]): string[] =>
    claims.flatMap((claim) => (claim.owner === owner ? (stackIdIn(claim) ?? []) : []));
  const ids = [...new Set(idsIn(claimsInZone(listed)))].sort();
  if (stackId === undefined ? state !== undefined || ids.length < 2 : ids.includes(stackId)) return;
  const stacks = ids.map((id) => {
    const example = listed.views.find((view) => idsIn(claimsOf(view)).includes(id));
    return example ? `${id} (at ${example.name})` : id;
  });
  throw new UserError(
    `The stacks named ${quoted(owner)} that own records in ${describeZone(listed.records.zone)} are: ` +
      `${stacks.join(", ") || "none with an id"}.\nNothing was changed. Give one of these ids in --stack-id.`,
  );
}

async function release(options: ReleaseOptions, terminal: Terminal): Promise<ExitCode> {
  const { stdout, stderr } = terminal;
  const owner = parseFlag("--owner", ownerSchema, options.owner);
  const state = await readState(options.state, terminal);
  const listed = await listZone(options, stderr);
  const { records } = listed;
  const claims = claimsInZone(listed);
  state?.assertIsOf(owner, records.zone, claims);
  assertOneStack(options, listed);
  const { deleteRecords = false, stackId, yes } = options;
  const isGoing = (claim: Claim, name?: string): boolean =>
    claim.owner === owner && (stackId === undefined || stackId === stackIdIn(claim)) && !state?.holds(claim, name);
  stderr.progress?.(yes ? "Releasing the records" : "Planning the release");
  const releases = await releaseClaims(listed, isGoing, { deleteRecords, dryRun: !yes });

  const done = releases.filter(({ failure }) => failure === undefined);
  const lines = done.flatMap(discreetLinesOf);
  const released = done.flatMap((work) => work.claims);
  const failures = releases.flatMap(({ view, failure }) =>
    failure === undefined ? [] : `${view.name}: ${failure.replaceAll("\n", " ")}`,
  );
  const heading = describeZone(records.zone);
  const total =
    releases.length > 0 ? totalOf(options, released.length, lines) : nothingToRelease(options, heading, claims);
  stdout.write(asText({ sections: [{ heading, lines }], total }, stdout));

  const unreadable = unreadableMarkers(listed);
  const stays = (marker: string): string =>
    `The marker ${marker} cannot be read, so it stays. \`kube-route53 audit\` says why.`;
  report(stderr, "warning", unreadable.map(stays));
  report(stderr, "error", failures);
  if (failures.length > 0) return EXIT.error;
  return unreadable.length > 0 ? EXIT.findings : EXIT.fine;
}

export const defineRelease: DefineCommand = (program, terminal, finish) => {
  requiring(
    inZone(program.command("release")),
    "--owner <owner>",
    "the owner, such as <organization>/<project>/<stack>",
  )
    .summary("end a stack's ownership of its records")
    .description(
      "Removes an owner from the markers of a zone, so that its records stay and another tool or stack can take them. " +
        "Use it to stop using this library, or for a stack that is gone. Without --yes it only prints its plan.",
    )
    .option("--stack-id <id>", "which stack is meant, if several backends have one of that name")
    .option("--state <file>", "the output of `pulumi stack export`: release only the records that it has forgotten")
    .option("--delete-records", "also delete the records that are released")
    .option("--yes", "carry out the plan")
    .addHelpText(
      "after",
      examples(
        "kube-route53 release --zone example.com --owner acme/dns/prod",
        "kube-route53 release --zone example.com --owner acme/dns/prod --state stack.json --delete-records --yes",
      ),
    )
    .action(async (options: ReleaseOptions) => finish(await release(options, terminal)));
};
