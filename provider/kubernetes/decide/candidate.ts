// What one record would publish if it were alone at its name, and what its sources are told.
import { printable, quoted } from "../../base/errors";
import { toEngine, UNKNOWN } from "../../dns/unknown";
import type { Endpoint } from "../read/endpoint";
import type { Settings } from "../settings";
import { listed, type Problem, type Warning } from "../warning";
import { draftRecord, Unpublishable, type Draft } from "./draft";
import { isExposed } from "./horizon";
import { insiderOf, isHeld, warningAbout, type Placed } from "./placement";
import { contest, type Contest } from "./rivals";
import { refused, staying, verdictOn, type Verdict } from "./verdict";

export interface Candidate {
  readonly record: Placed;
  readonly contenders: readonly Endpoint[];
  /** The endpoints that have a say in it. */
  readonly heard: readonly Endpoint[];
  readonly namespace?: string;
  /** Whether that namespace has the record live. */
  readonly isLive: boolean;
  readonly fate?: Verdict["fate"];
  readonly draft?: Draft;
  readonly warnings: readonly Warning[];
}

function pendingProblem({ pending, source }: Endpoint): Problem {
  const fix = source.discovered
    ? "Once it has one, the watcher or the next `pulumi up` publishes it."
    : "Run `pulumi up --refresh` once it has one, or have Pulumi wait with the `pulumi.com/waitFor` annotation.";
  return pending ?? { reason: `It has no address yet, so nothing new is published. ${fix}` };
}

function labels(endpoints: readonly Endpoint[]): string {
  return listed(endpoints.map(({ source }) => source.label));
}

/** Gives the reason why a newcomer does not get the record. */
function newcomerReason(
  record: Placed,
  contenders: readonly Endpoint[],
  holding: readonly Endpoint[],
): (newcomer: Endpoint) => string {
  const holder = holding[0]?.source.namespace;
  const who =
    holder === undefined
      ? "The program has this host"
      : `The namespace ${printable(holder)} has this host${isHeld(record) ? " live" : ""}`;
  const outside = `${who}, and keeps it while it asks for it, as ${labels(holding)} does. To move the host, remove it there.`;
  const inside = `The host is live for ${labels(contenders)}. To move it, remove it there.`;
  return ({ source }) => (holding.length > 0 && source.namespace !== holder ? outside : inside);
}

function losersWarnings(record: Placed, { contenders, heard, idle, beaten, newcomers }: Contest): Warning[] {
  const lose = (endpoint: Endpoint, kind: Warning["kind"], problem: Problem): Warning =>
    warningAbout(record, [endpoint], { ...problem, kind, skipped: true });
  const stated = `The name is stated by ${labels(contenders)}, which beats a rule. Remove it from one of them.`;
  const reasonFor = newcomerReason(record, contenders, heard.filter(insiderOf(record)));
  return [
    ...idle.flatMap((endpoint) =>
      endpoint.faults?.length
        ? endpoint.faults.map((fault) => lose(endpoint, "invalid", fault))
        : lose(endpoint, "pending", pendingProblem(endpoint)),
    ),
    ...beaten.map((endpoint) => lose(endpoint, "rival", { reason: stated })),
    ...newcomers.map((endpoint) => lose(endpoint, "newcomer", { reason: reasonFor(endpoint) })),
  ];
}

/** The namespace that is to have a record which none has live. */
function winnerOf(record: Placed, { contenders, agreed }: Contest): string | undefined {
  const insiders = contenders.filter(insiderOf(record));
  const leading = insiders.length > 0 ? insiders : contenders;
  const namespaces = [...new Set(leading.flatMap(({ source }) => source.namespace ?? []))].sort();
  return agreed || namespaces.length === 1 ? namespaces[0] : undefined;
}

const EXPOSED = {
  kind: "internal",
  reason:
    "Its address is internal, and its zone is public. Add a private zone for it to `zones`; " +
    "if it is meant, set `allowPrivateTargets`.",
  note: true,
} as const;

const OTHER_ZONE = "Its `aws-hosted-zone-id` annotation names another zone. Correct it, or add that zone to `zones`.";

/** It adds to `warnings`. */
function draftFor(
  record: Placed,
  { contenders, agreed }: Contest,
  settings: Settings,
  warnings: Warning[],
): Draft | undefined {
  const warn = (endpoints: readonly Endpoint[], warning: Omit<Warning, "sources">): undefined =>
    void warnings.push(warningAbout(record, endpoints, warning));
  const hold = (endpoints: readonly Endpoint[], kind: Warning["kind"], { reason, detail }: Problem): undefined =>
    warn(endpoints, { kind, reason: `${staying(record)} ${reason}`, detail, skipped: true });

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
      "It is wanted with different targets or options. Remove it from all objects but one, or give each a set identifier.";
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

export function candidateFor(record: Placed, settings: Settings): Candidate {
  if (record.refusal) {
    const { endpoints } = record;
    return { record, contenders: endpoints, heard: endpoints, isLive: false, ...refused(record, record.refusal) };
  }
  const result = contest(record);
  const { contenders, heard } = result;
  const verdict = verdictOn(record, contenders, settings);
  const fate = verdict?.fate;
  const warnings = [...losersWarnings(record, result), ...(verdict?.warnings ?? [])];
  const draft = fate === "held" || fate === "dropped" ? undefined : draftFor(record, result, settings, warnings);
  const isLive = isHeld(record);
  const namespace = isLive ? record.holder : winnerOf(record, result);
  return { record, contenders, heard, namespace, isLive, fate, draft, warnings };
}
