// What each record of one hostname in one zone publishes. Whatever is wrong leaves the record as it is.
import { printable, quoted } from "../../base/errors";
import { parseArgument } from "../../dns/parse-declaration";
import type { Routing } from "../../dns/routing";
import { routingSchema } from "../../dns/routing-schema";
import { toEngine, UNKNOWN } from "../../dns/unknown";
import { collisionsOf, type Entry } from "./collisions";
import { draftRecord, Unpublishable, type Draft } from "./draft";
import { sourcesOf, type Endpoint } from "../read/endpoint";
import { isExposed } from "./horizon";
import { insiderOf, isHeld, type Placed } from "./placement";
import { contest } from "./rivals";
import type { Settings } from "../settings";
import type { Source } from "../objects/source";
import { verdictOn } from "./verdict";
import { listed, type Problem, type Warning } from "../warning";

export interface Outcome {
  /** Undefined leaves the record as it is. */
  readonly draft?: Draft;
  /** For a record that is left as it is: its routing, where that is beyond doubt. A weight of 0 must not wait. */
  readonly routing?: Routing;
  /** Whether it is not to exist: another record takes its place, or its sources have nothing for this zone. */
  readonly isDropped?: boolean;
  /** Whether it is dropped with no other record in its place. */
  readonly isWithdrawn?: boolean;
  /** Whether it is as it is only because an earlier release published it so. */
  readonly isExempt?: boolean;
  /** The endpoints that have a say in it. */
  readonly heard?: readonly Endpoint[];
  /** Of the source that wins. Undefined where rivals from several namespaces hold each other up, or it is secret. */
  readonly namespace?: string;
  /** Every object that has a say in the record. */
  readonly sources: readonly Source[];
  /** Whether what it publishes came from a secret. */
  readonly secret: boolean;
  readonly warnings: readonly Warning[];
}

interface Contested extends Entry {
  readonly agreed?: Endpoint;
  readonly heard: readonly Endpoint[];
  readonly warnings: Warning[];
}

const STAYS = "Its record stays as it is.";

function pendingProblem({ pending, source }: Endpoint): Problem {
  const fix = source.discovered
    ? "Run `pulumi up` again once it has one."
    : "Run `pulumi up --refresh` once it has one, or have Pulumi wait with the `pulumi.com/waitFor` annotation.";
  return pending ?? { reason: `It has no address yet, so nothing new is published. ${fix}` };
}

function labels(endpoints: readonly Endpoint[]): string {
  return listed(endpoints.map(({ source }) => source.label));
}

function warningAbout(
  { hostname }: Placed,
  endpoints: readonly Endpoint[],
  warning: Omit<Warning, "sources" | "hostname">,
): Warning {
  return { ...warning, hostname, sources: endpoints.flatMap(sourcesOf) };
}

/** Runs the contest for a record, and tells the losers. */
function entryFor(record: Placed): Contested {
  if (record.refusal)
    return { record, contenders: record.endpoints, heard: record.endpoints, warnings: [], isLive: false };
  const { contenders, agreed, beaten, newcomers, idle, losing } = contest(record);
  const lose = (endpoint: Endpoint, kind: Warning["kind"], problem: Problem): Warning =>
    warningAbout(record, [endpoint], { ...problem, kind, skipped: true });
  const heard = record.endpoints.filter((endpoint) => !losing?.has(endpoint));
  const isInsider = insiderOf(record);
  const holding = heard.filter(isInsider);
  const stated = `The name is stated by ${labels(contenders)}, which beats a rule. Remove it from one of them.`;
  const isLive = isHeld(record);
  const holder = holding[0]?.source.namespace;
  const outside =
    `${holder === undefined ? "The program has this host" : `The namespace ${printable(holder)} has this host${isLive ? " live" : ""}`}, ` +
    `and keeps it while it asks for it, as ${labels(holding)} does. To move the host, remove it there.`;
  const taken = ({ source }: Endpoint): string =>
    holding.length > 0 && source.namespace !== holder
      ? outside
      : `The host is live for ${labels(contenders)}. To move it, remove it there.`;
  const warnings = [
    ...idle.flatMap((endpoint) =>
      endpoint.faults?.length
        ? endpoint.faults.map((fault) => lose(endpoint, "invalid", fault))
        : lose(endpoint, "pending", pendingProblem(endpoint)),
    ),
    ...beaten.map((endpoint) => lose(endpoint, "rival", { reason: stated })),
    ...newcomers.map((endpoint) => lose(endpoint, "newcomer", { reason: taken(endpoint) })),
  ];
  const leading = contenders.some(isInsider) ? contenders.filter(isInsider) : contenders;
  const namespaces = [...new Set(leading.flatMap(({ source }) => source.namespace ?? []))].sort();
  const winner = agreed || namespaces.length === 1 ? namespaces[0] : undefined;
  return { record, contenders, agreed, heard, warnings, isLive, namespace: isLive ? record.holder : winner };
}

const EXPOSED = {
  kind: "internal",
  reason:
    "Its address is internal, and its zone is public. Add a private zone for it to `zones`; " +
    "if it is meant, set `allowPrivateTargets`.",
  note: true,
} as const;

const OTHER_ZONE = "Its `aws-hosted-zone-id` annotation names another zone. Correct it, or add that zone to `zones`.";

function draftFor({ record, contenders, agreed, warnings }: Contested, settings: Settings): Draft | undefined {
  const warn = (endpoints: readonly Endpoint[], warning: Omit<Warning, "sources">): undefined =>
    void warnings.push(warningAbout(record, endpoints, warning));
  const hold = (endpoints: readonly Endpoint[], kind: Warning["kind"], { reason, detail }: Problem): undefined =>
    warn(endpoints, { kind, reason: `${STAYS} ${reason}`, detail, skipped: true });

  for (const endpoint of contenders) for (const fault of endpoint.faults ?? []) hold([endpoint], "invalid", fault);
  if (contenders.some(({ faults, options }) => faults?.length || options.paused)) return undefined;

  const misplaced = contenders.filter(({ options }) => ![undefined, UNKNOWN, record.zone.id].includes(options.zoneId));
  for (const endpoint of misplaced) {
    const problem = { reason: OTHER_ZONE, detail: `Found ${quoted(String(endpoint.options.zoneId))}.` };
    if (misplaced.length === contenders.length) hold([endpoint], "invalid", problem);
    else warn([endpoint], { kind: "ignored", note: true, ...problem });
  }
  if (misplaced.length === contenders.length) return undefined;

  const pending = contenders.filter(({ targets }) => targets.length === 0);
  for (const endpoint of pending) warn([endpoint], { kind: "pending", ...pendingProblem(endpoint) });
  if (agreed === undefined) {
    const wanted = contenders.map(({ targets }) => toEngine(targets).join(" ") || "no address");
    const reason =
      "It is wanted with different targets or options. Remove it from all sources but one, or give each a set identifier.";
    return hold(contenders, "rival", { reason, detail: `Found ${listed(wanted)}.` });
  }
  // Only a record of targets can be empty.
  if (pending.length > 0 && record.type !== undefined) return undefined;
  try {
    const draft = draftRecord(agreed, record, settings, (warning) => warn(contenders, warning));
    const isNoted = warnings.some(({ kind }) => kind === "internal");
    if (draft.sets.length > 0 && !isNoted && isExposed(agreed, record, settings)) warn(contenders, EXPOSED);
    return draft;
  } catch (error) {
    if (!(error instanceof Unpublishable)) throw error;
    return hold(contenders, "invalid", error.problem);
  }
}

function undoubtedRouting({ contenders, record }: Contested): Routing | undefined {
  const all = contenders.map(({ options }) => options);
  const isSound = all.every(({ isRoutingFaulty, paused }) => !isRoutingFaulty && !paused);
  if (!isSound || new Set(all.map(({ routing }) => JSON.stringify(toEngine(routing)))).size > 1) return undefined;
  const { value } = parseArgument("routing", routingSchema, all[0]?.routing);
  return value?.setIdentifier === record.setIdentifier ? value : undefined;
}

const COLLISION =
  "Its records cannot stand side by side: a CNAME allows no other type, and sets of one type need the same routing " +
  "policy, each with a region, role or location of its own. Change or remove one.";

/** One outcome for each of the records, which share a hostname. */
export function outcomesOf(records: readonly Placed[], settings: Settings): Outcome[] {
  const entries = records.map(entryFor).map((entry) => {
    const { record, contenders, warnings } = entry;
    const { fate, problems = [] } = verdictOn(record, contenders, settings) ?? {};
    for (const { about, reason, ...rest } of problems) {
      warnings.push(warningAbout(record, about, { ...rest, reason: fate === "held" ? `${STAYS} ${reason}` : reason }));
    }
    return { draft: fate === "held" || fate === "dropped" ? undefined : draftFor(entry, settings), fate, ...entry };
  });
  const standing = entries.filter(({ fate }) => fate !== "dropped");
  return entries.map((entry) => {
    const { record, namespace, draft, warnings, heard, fate } = entry;
    const sources = [...new Set(record.endpoints.flatMap(sourcesOf))];
    const secret = [settings, ...sources].some(({ secretNames, secretValues }) => secretNames || secretValues);
    const common = { namespace, sources, secret, heard, isExempt: fate === "exempt" || draft?.isExempt };
    if (record.refusal) return { ...common, warnings, isDropped: fate === "dropped" };
    if (fate === "dropped")
      return { ...common, warnings, routing: undoubtedRouting(entry), isDropped: true, isWithdrawn: true };
    const { rivals, successors } = collisionsOf(entry, standing);
    if (successors.length > 0) {
      // One that is pending or held cannot take over yet, so what is live has to stay.
      return {
        ...common,
        warnings: [],
        isDropped: successors.some((other) => other.draft?.args.targets === UNKNOWN || other.draft?.sets.length),
      };
    }
    if (rivals.length === 0)
      return { warnings, draft, routing: draft ? undefined : undoubtedRouting(entry), ...common };
    const endpoints = [entry, ...rivals].flatMap(({ contenders }) => contenders);
    const collision = warningAbout(record, endpoints, {
      kind: "rival",
      reason: `${STAYS} ${COLLISION}`,
      skipped: true,
    });
    return { ...common, warnings: [...warnings, collision] };
  });
}
