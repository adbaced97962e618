// `kube-route53 explain`: one name, for the person on call.
import { Argument, Option } from "commander";
import { quoted } from "../base/errors";
import { parseName } from "../dns/name";
import { describeSets } from "../dns/record-set";
import { assertInZone, describeZone, type Zone } from "../dns/zone";
import { isHazard } from "../inspect/audit";
import { explain, type Answer, type ExplainedClaim, type Explanation } from "../inspect/explain";
import { healthOf, type CheckHealth } from "../inspect/health";
import { withoutSecrets } from "../inspect/secrets";
import { ownersOf } from "../reconcile/holders";
import { Route53Error } from "../route53/errors";
import { describeHolders, withoutChecks } from "./audit";
import { accountOf, namingOf, SHARED, withFlagAdvice, zoneFlag, type Flags, type Subcommand } from "./flags";
import { asJson, asText, joined, warn, type Line, type Section } from "./report";
import { EXIT, type ExitCode, type Terminal } from "./terminal";

type Shown = Omit<Explanation, "secrets"> & { readonly healthChecks: readonly CheckHealth[] };

const STATUSES = {
  published: "wants",
  // The marker does not say why: there may be no address, a fault in the source, a conflict or a pause.
  pending: "has nothing to publish at present, and keeps",
  withdrawn: "has withdrawn, and falls back to",
  displaced: "has given way to a later resource, and wants",
};
const ROLES = {
  "private-zone": "which answers in its VPCs",
  "public-zone": "which answers outside this zone's VPCs",
  "parent-zone": "which does not delegate this zone",
};
const TO_MANAGE =
  "No stack manages this name. To take it over, declare it and run `pulumi preview`, " +
  "which gives the `adopt` for this name alone.";

function describeAnswer(answer: Answer): string {
  if ("name" in answer) return `The ${answer.kind} ${answer.name}: ${describeSets(answer.recordSets)}`;
  const { kind, zone, recordSets, via } = answer;
  const has = recordSets?.length ? joined([`has ${describeSets(recordSets)}`, via], " at ") : "has no record";
  return `The ${describeZone(zone)}, ${ROLES[kind]}, ${recordSets ? has : "may not be read"}.`;
}

/** A private zone beside a public one, or the reverse. Each answers for clients of its own. */
const isTwin = ({ kind }: Answer): boolean => kind === "private-zone" || kind === "public-zone";

function describeClaim({ owner, contributor, shared, status, wants, waitsFor }: ExplainedClaim): string {
  const who = joined([quoted(owner), contributor && quoted(contributor)], " for ");
  const until = ", until the other owners agree to a new routing policy.";
  const change = waitsFor ? `${until} Then it gets ${describeSets(waitsFor)}` : "";
  return `${who} ${STATUSES[status]} ${describeSets(wants)}${shared ? "  [shared]" : ""}${change}`;
}

function healthLine({ healthCheckId, status, description, detail }: CheckHealth): Line {
  const text = `${healthCheckId} is ${status}${description ? `: ${description}` : ""}${detail ? ` (${detail})` : ""}`;
  return { mark: status === "unhealthy" || status === "missing" ? "!" : undefined, text };
}

/** The text as one word of a POSIX shell. */
const word = (text: string): string => (/^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

function nextSteps(shown: Shown): string[] {
  const { name, zone, recordSets, answeredBy, childZones, claims, findings, healthChecks } = shown;
  const again = (other: string, { id }: Zone): string => `kube-route53 explain ${word(other)} --zone ${id}`;
  const inStacks = (owners: readonly string[], command: string, purpose: string): string[] =>
    owners.map((owner) => `pulumi ${command}  # in the stack of ${quoted(owner)}, ${purpose}`);
  const stale = findings.flatMap((finding) => (isHazard(finding) ? [] : finding.owners));
  const lone = findings.flatMap(({ kind, owners }) => (kind === "lone-marker" ? owners : []));
  const pending = ownersOf(claims.filter(({ status }) => status === "pending"));
  const lost = healthChecks.flatMap(({ status, healthCheckId }) => (status === "missing" ? healthCheckId : []));
  const unchecked = recordSets.filter(({ routing }) => lost.includes(routing?.healthCheckId ?? ""));
  const isUnanswered = recordSets.length === 0 && answeredBy.every(isTwin);
  const steps = [
    ...inStacks(ownersOf(unchecked.flatMap(({ owners }) => owners)), "up", "for a new health check"),
    ...inStacks(stale, "up --refresh", "to repair it"),
    ...lone.map((owner) => `kube-route53 release --zone ${zone.id} --owner ${word(owner)}  # if that stack is gone`),
    ...inStacks(pending, "preview --refresh", "to see what it waits for"),
    ...answeredBy.flatMap((answer) => {
      // A twin is worth a look only for what this zone lacks, so that two never send the reader to each other.
      if (isTwin(answer) && !(isUnanswered && answer.recordSets?.length)) return [];
      if ("zone" in answer) return again(name, answer.zone);
      return answer.kind === "wildcard" ? again(answer.name, zone) : childZones.map((child) => again(name, child));
    }),
  ];
  if (!isUnanswered || steps.length > 0) return [...new Set(steps)];
  const purpose = "to look for the name in the warnings";
  if (claims.length > 0) return inStacks(ownersOf(claims), "preview", purpose);
  return [`pulumi preview  # in the stack that should publish it, ${purpose}`];
}

/** The last words, where there is nothing to run. */
function verdictOn({ recordSets, claims, findings, healthChecks }: Shown): string {
  const isSound = findings.length === 0 && healthChecks.every((check) => !healthLine(check).mark);
  const isForeign = claims.length === 0 && recordSets.length > 0;
  return joined([isSound && "Nothing is amiss in this zone.", isForeign && TO_MANAGE]);
}

function sectionsOf(shown: Shown, next: readonly string[]): Section[] {
  const { name, zone, recordSets, answeredBy, hiddenWildcard, claims, findings, healthChecks } = shown;
  const lines = (texts: readonly string[]): Line[] => texts.map((text) => ({ text }));
  const live = recordSets.map((set) => `${describeSets([set])}, owned by ${describeHolders(set)}`);
  const why = hiddenWildcard && `A marker or another name below it keeps ${hiddenWildcard} from answering.`;
  return [
    { heading: `${name} in ${describeZone(zone)}`, lines: lines(live[0] ? live : [joined(["No record.", why])]) },
    { heading: "health checks", lines: healthChecks.map(healthLine) },
    { heading: "answered instead by", lines: lines(answeredBy.filter((one) => !isTwin(one)).map(describeAnswer)) },
    { heading: "other zones", lines: lines(answeredBy.filter(isTwin).map(describeAnswer)) },
    { heading: "owners", lines: lines(claims.map(describeClaim)) },
    { heading: "findings", lines: findings.map(({ message }) => ({ mark: "!", text: message })) },
    { heading: "run next", lines: lines(next) },
  ];
}

async function explainName(flags: Flags, { stdout, stderr }: Terminal, given: string): Promise<ExitCode> {
  const name = parseName(given);
  const naming = namingOf(flags);
  const selector = flags.zone === undefined ? undefined : zoneFlag(flags.zone);
  const account = await accountOf(flags);
  const zones = await account.zones.holding(name).catch((error: unknown) => {
    // Given the zone's id, a role needs no right to list the account's zones.
    if (!(error instanceof Route53Error) || selector?.id === undefined) throw error;
    warn(stderr, [`Other zones are not considered. ${error.message}`]);
    return [];
  });
  const closest = zones.some((other) => !other.private) ? { private: false } : {};
  const zone = await account.zones.find(selector ?? closest, { name }, false).catch(withFlagAdvice);
  assertInZone(name, zone);

  const { secrets, ...found } = await explain(account, { zone, name }, zones, naming, flags.showSecrets);
  const ids = found.recordSets.flatMap(({ routing }) => routing?.healthCheckId ?? []);
  const health = await healthOf(account.checks, ids).catch((error: unknown) => withoutChecks(stderr, error));
  // What a check probes, and so what its checkers report, may be the secret.
  const discreet = health.map(({ healthCheckId, status }) => ({ healthCheckId, status }));
  const shown = withoutSecrets({ ...found, healthChecks: secrets.length > 0 ? discreet : health }, secrets);
  const next = nextSteps(shown);
  if (flags.format === "json") stdout.write(asJson({ ...shown, next }));
  else stdout.write(asText(sectionsOf(shown, next), next.length === 0 ? verdictOn(shown) : "", stdout));
  return shown.findings.every(isHazard) ? EXIT.fine : EXIT.findings;
}

export const EXPLAIN: Subcommand = {
  name: "explain",
  summary: "find out why a name has the records that it has, or none",
  description:
    "Shows what Route 53 holds for one name, who owns it, what answers in its place, and which command to run " +
    "next. It changes nothing. It exits with 1 if the name is not as its owner left it.",
  argument: new Argument("<name>", "a full DNS name"),
  options: [
    new Option("--zone <zone>", "the hosted zone's id or name (default: the closest, a public one first)"),
    ...SHARED.account,
    ...SHARED.naming,
    SHARED.showSecrets,
    SHARED.plainFormat,
  ],
  examples: [
    "kube-route53 explain shop.example.com",
    "kube-route53 explain '*.apps.example.com' --zone Z0123456789ABC --format json",
  ],
  run: explainName,
};
