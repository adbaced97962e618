// What one record would publish if it were alone at its name, and what its sources are told.
import { printable, quoted } from "../../base/errors";
import { toEngine, UNKNOWN } from "../../dns/unknown";
import { allAlike, preferring } from "../lists";
import { isSound, type Endpoint } from "../read/endpoint";
import type { Settings } from "../settings";
import { listed, type Notice, type Problem, type Warning } from "../warning";
import { draftRecord, Unpublishable, type Draft } from "./draft";
import { isExposed } from "./horizon";
import { insiderOf, isHeld, type Placed } from "./placement";
import { contest, type Contest } from "./rivals";
import { fateOf, INTERNAL, Notices, type Fate } from "./verdict";

export interface Candidate extends Pick<Contest, "contenders" | "heard"> {
  readonly record: Placed;
  /** Of the source that wins. Undefined where rivals from several namespaces hold each other up, or it is secret. */
  readonly namespace?: string;
  /** Whether that namespace has the record live. */
  readonly isLive?: boolean;
  readonly fate?: Fate;
  readonly draft?: Draft;
  readonly notices: Notices;
}

function pendingNotice({ pending, source }: Endpoint): Notice {
  const fix = source.discovered
    ? "Once it has one, the watcher or the next `pulumi up` publishes it."
    : "Run `pulumi up --refresh` once it has one, or have Pulumi wait with the `pulumi.com/waitFor` annotation.";
  return { kind: "pending", reason: `It has no address yet, so nothing new is published. ${fix}`, ...pending };
}

const labels = (endpoints: readonly Endpoint[]): string => listed(endpoints.map(({ source }) => source.label));

function tellLosers(record: Placed, { contenders, heard, idle, beaten, newcomers }: Contest, notices: Notices): void {
  const lose = (endpoint: Endpoint, notice: Notice): void => notices.warn([endpoint], { ...notice, skipped: true });
  for (const endpoint of idle) {
    for (const fault of endpoint.faults ?? []) lose(endpoint, { kind: "invalid", ...fault });
    if (!endpoint.faults?.length) lose(endpoint, pendingNotice(endpoint));
  }
  if (beaten.length + newcomers.length === 0) return;

  const stated = `The name is stated by ${labels(contenders)}, which beats a rule. Remove it from one of them.`;
  for (const endpoint of beaten) lose(endpoint, { kind: "rival", reason: stated });

  const holding = heard.filter(insiderOf(record));
  const holder = holding[0]?.source.namespace;
  const who = holder === undefined ? "The program" : `The namespace ${printable(holder)}`;
  const outside = `${who} has this host${isHeld(record) ? " live" : ""}, and keeps it while it asks for it, as ${labels(holding)} does. To move the host, remove it there.`;
  const inside = `The host is live for ${labels(contenders)}. To move it, remove it there.`;
  for (const endpoint of newcomers) {
    const isOutside = holding.length > 0 && endpoint.source.namespace !== holder;
    lose(endpoint, { kind: "newcomer", reason: isOutside ? outside : inside });
  }
}

/** The namespace that is to have a record which none has live. */
function winnerOf(record: Placed, { contenders, agreed }: Contest): string | undefined {
  const namespaces = preferring(contenders, insiderOf(record)).flatMap(({ source }) => source.namespace ?? []);
  return agreed || allAlike(namespaces, String) ? namespaces.sort()[0] : undefined;
}

const EXPOSED = `${INTERNAL} Add a private zone for it to \`zones\`; if it is meant, set \`allowPrivateTargets\`.`;
const OTHER_ZONE = "Its `aws-hosted-zone-id` annotation names another zone. Correct it, or add that zone to `zones`.";
const DISAGREEMENT =
  "It is wanted with different targets or options. Remove it from all objects but one, or give each a set identifier.";

function draftFor(
  record: Placed,
  { contenders, agreed }: Contest,
  settings: Settings,
  notices: Notices,
): Draft | undefined {
  const hold = (about: readonly Endpoint[], kind: Warning["kind"], { reason, detail }: Problem): undefined =>
    void notices.rule("held", about, { kind, reason, detail });

  for (const endpoint of contenders) for (const fault of endpoint.faults ?? []) hold([endpoint], "invalid", fault);
  if (!contenders.every(isSound)) return undefined;

  const misplaced = contenders.filter(({ options }) => ![undefined, UNKNOWN, record.zone.id].includes(options.zoneId));
  for (const endpoint of misplaced) {
    const problem = { reason: OTHER_ZONE, detail: `Found ${quoted(String(endpoint.options.zoneId))}.` };
    if (misplaced.length === contenders.length) hold([endpoint], "invalid", problem);
    else notices.warn([endpoint], { kind: "ignored", note: true, ...problem });
  }
  if (misplaced.length === contenders.length) return undefined;

  const pending = contenders.filter(({ targets }) => targets.length === 0);
  for (const endpoint of pending) notices.warn([endpoint], pendingNotice(endpoint));
  if (agreed === undefined) {
    const wanted = contenders.map(({ targets }) => toEngine(targets).join(" ") || "no address");
    return hold(contenders, "rival", { reason: DISAGREEMENT, detail: `Found ${listed(wanted)}.` });
  }
  // Only a record of targets can be empty.
  if (pending.length > 0 && record.type !== undefined) return undefined;
  try {
    const draft = draftRecord(agreed, record, settings, (notice) => notices.warn(contenders, notice));
    const isNoted = notices.warnings.some(({ kind }) => kind === "internal");
    if (draft.sets.length > 0 && !isNoted && isExposed(agreed, record, settings)) {
      notices.warn(contenders, { kind: "internal", reason: EXPOSED, note: true });
    }
    return draft;
  } catch (error) {
    if (!(error instanceof Unpublishable)) throw error;
    return hold(contenders, "invalid", error);
  }
}

export function candidateFor(record: Placed, settings: Settings): Candidate {
  const { endpoints, refusal } = record;
  const notices = new Notices(record);
  if (refusal) {
    const { keeps, ...notice } = refusal;
    const fate = keeps ? "held" : "dropped";
    for (const endpoint of endpoints) notices.rule(fate, [endpoint], notice);
    return { record, contenders: endpoints, heard: endpoints, fate, notices };
  }
  const result = contest(record);
  const { contenders, heard } = result;
  tellLosers(record, result, notices);
  const fate = fateOf(record, contenders, settings, notices);
  const draft = fate === "held" || fate === "dropped" ? undefined : draftFor(record, result, settings, notices);
  const isLive = isHeld(record);
  return {
    record,
    contenders,
    heard,
    namespace: isLive ? record.holder : winnerOf(record, result),
    isLive,
    fate,
    draft,
    notices,
  };
}
