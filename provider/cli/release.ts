// `kube-route53 release`: removes an owner's claims, and with them only the records that it is told to.
import { Option } from "commander";
import { quoted, UserError } from "../base/errors";
import { ownerSchema } from "../dns/argument-schemas";
import { describeSets } from "../dns/record-set";
import { describeZone } from "../dns/zone";
import { releaseClaims, unreadableMarkers, type Released } from "../inspect/release";
import { redacted, secretsAt, shownOwners } from "../inspect/secrets";
import { setsOf, stackIdIn, type Claim } from "../ownership/claim";
import { claimsOf } from "../ownership/marker-claims";
import { claimsInZone, type ListedZone } from "../reconcile/listing";
import { lineOf } from "./diff/lines";
import { listZone, parseFlag, RequiredOption, SHARED, type Flags, type Subcommand } from "./flags";
import { readState } from "./input";
import { asText, counted, warn, type Line } from "./report";
import { EXIT, type ExitCode, type Terminal } from "./terminal";

interface ReleaseFlags extends Flags {
  readonly owner: string;
  readonly stackId?: string;
  readonly deleteRecords?: boolean;
  readonly yes?: boolean;
}

const discreet = (text: string, { view }: Released): string => redacted(text, view.name, secretsAt(view));

function linesOf(released: Released): Line[] {
  const { name, sets } = released.view;
  const changes = released.changes.map(({ action, before, after }) =>
    lineOf({ action, name, before, after, note: before ? undefined : "another resource wants it" }),
  );
  const types = released.claims.flatMap(setsOf).map(({ type }) => type);
  const staying = sets.filter(({ type }) => types.includes(type));
  const text = staying.length > 0 ? `${name} ${describeSets(staying)} stays` : `${name} has only a marker`;
  return (changes.length > 0 ? changes : [{ text }]).map((line) => ({ ...line, text: discreet(line.text, released) }));
}

/** Throws unless the flags say which stack they mean, of those that have the owner's name. */
function assertOneStack({ owner, stackId, state }: ReleaseFlags, listed: ListedZone): void {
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

async function release(flags: ReleaseFlags, terminal: Terminal): Promise<ExitCode> {
  const { stdout, stderr } = terminal;
  const { deleteRecords = false, stackId, yes } = flags;
  const owner = parseFlag("--owner", ownerSchema, flags.owner);
  const state = await readState(flags.state, terminal);
  const listed = await listZone(flags, stderr);
  const claims = claimsInZone(listed);
  state?.assertIsOf(owner, listed.records.zone, claims);
  assertOneStack(flags, listed);
  const isGoing = (claim: Claim, name: string): boolean =>
    claim.owner === owner && (stackId === undefined || stackId === stackIdIn(claim)) && !state?.holds(claim, name);
  stderr.progress?.(yes ? "Releasing the records" : "Planning the release");
  const releases = await releaseClaims(listed, isGoing, { deleteRecords, dryRun: !yes });

  const done = releases.filter(({ failure }) => failure === undefined);
  const lines = done.flatMap(linesOf);
  const heading = describeZone(listed.records.zone);
  // To a user, a claim is one record of an owner.
  const noun = state ? "left-over record" : "record";
  const deletions = deleteRecords ? counted(lines.filter(({ mark }) => mark === "-").length, "record set") : "none";
  const what = `${counted(done.flatMap((one) => one.claims).length, noun)} of ${quoted(owner)}, deleting ${deletions}.`;
  let total = yes ? `Released ${what}` : `This would release ${what} Nothing was changed: add --yes to do it.`;
  if (releases.length === 0) {
    const others = claims.some((claim) => claim.owner === owner) ? "" : shownOwners(listed, claimsOf);
    const hint = others && ` The zone's owners are ${others}.`;
    total = `${quoted(owner)} has no ${noun}s in ${heading}, so nothing was changed.${hint}`;
  }
  stdout.write(asText([{ heading, lines }], total, stdout));

  const stays = "cannot be read, so it stays. `kube-route53 audit` says why.";
  const unreadable = unreadableMarkers(listed).map((marker) => `The marker ${marker} ${stays}`);
  const failures = releases.flatMap((one) =>
    one.failure === undefined ? [] : `${one.view.name}: ${discreet(one.failure, one).replaceAll("\n", " ")}`,
  );
  warn(stderr, unreadable);
  warn(stderr, failures, "error");
  if (failures.length > 0) return EXIT.error;
  return unreadable.length > 0 ? EXIT.findings : EXIT.fine;
}

export const RELEASE: Subcommand = {
  name: "release",
  summary: "end a stack's ownership of its records",
  description:
    "Removes an owner from the markers of a zone, so that its records stay and another tool or stack can take them. " +
    "Use it to stop using this library, or for a stack that is gone. Without --yes it only prints its plan.",
  options: [
    SHARED.zone,
    ...SHARED.account,
    new RequiredOption("--owner <owner>", "the owner, such as <organization>/<project>/<stack>"),
    new Option("--stack-id <id>", "which stack is meant, if several backends have one of that name"),
    new Option("--state <file>", "the output of `pulumi stack export`: release only the records that it has forgotten"),
    new Option("--delete-records", "also delete the records that are released"),
    new Option("--yes", "carry out the plan"),
  ],
  examples: [
    "kube-route53 release --zone example.com --owner acme/dns/prod",
    "kube-route53 release --zone example.com --owner acme/dns/prod --state stack.json --delete-records --yes",
  ],
  run: release,
};
