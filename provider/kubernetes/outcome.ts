// What each record of one hostname in one zone publishes. Whatever is wrong leaves the record as it is.
import { printable } from "../base/errors";
import { setsCollide } from "../dns/record-set";
import { routingsCoexist } from "../dns/routing";
import type { RecordIdentity } from "./child-name";
import { draftRecord, Unpublishable, type Draft } from "./draft";
import { sourcesOf, type Endpoint } from "./endpoint";
import type { Placed } from "./placement";
import { contest } from "./rivals";
import type { Settings } from "./settings";
import type { Source } from "./source";
import { listed, type Problem, type Warning } from "./warning";

/** The namespace that has a record live, if any has. */
export type Holders = (record: RecordIdentity) => string | undefined;

export interface Outcome {
  /** Undefined leaves the record as it is. */
  readonly draft?: Draft;
  /** Of the source that wins. Undefined where rivals from several namespaces hold each other up, or it is secret. */
  readonly namespace?: string;
  /** Every object that has a say in the record. */
  readonly sources: readonly Source[];
  /** Whether what it publishes came from a secret. */
  readonly secret: boolean;
  readonly warnings: readonly Warning[];
}

interface Entry {
  readonly record: Placed;
  readonly contenders: readonly Endpoint[];
  readonly namespace?: string;
  /** Whether that namespace has the record live. */
  readonly isLive: boolean;
  readonly warnings: Warning[];
  readonly draft?: Draft;
}

const STAYS = "Its record stays as it is.";

function pendingProblem({ pending, source }: Endpoint): Problem {
  const fix = source.discovered
    ? "Run `pulumi up` again once it has one."
    : "Run `pulumi up --refresh` once it has one, or have Pulumi wait with the `pulumi.com/waitFor` annotation. " +
      "A CustomResource also needs `status: undefined` among its arguments.";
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
function entryFor(record: Placed, holder: string | undefined): Entry & { agreed?: Endpoint } {
  const { contenders, agreed, beaten, newcomers, idle } = contest(record.endpoints, holder);
  const lose = (endpoint: Endpoint, kind: Warning["kind"], problem: Problem): Warning =>
    warningAbout(record, [endpoint], { ...problem, kind, skipped: true });
  const holding = holder === undefined ? [] : record.endpoints.filter(({ source }) => source.namespace === holder);
  const stated = `The name is stated by ${labels(contenders)}, which beats a rule. Remove it from one of them.`;
  const taken =
    `The namespace ${printable(holder ?? "")} has this host live, and keeps it while it asks for it, as ` +
    `${labels(holding)} does. To move the host, remove it there.`;
  const warnings = [
    ...idle.flatMap((endpoint) =>
      endpoint.faults?.length
        ? endpoint.faults.map((fault) => lose(endpoint, "invalid", fault))
        : lose(endpoint, "pending", pendingProblem(endpoint)),
    ),
    ...beaten.map((endpoint) => lose(endpoint, "rival", { reason: stated })),
    ...newcomers.map((endpoint) => lose(endpoint, "newcomer", { reason: taken })),
  ];
  const namespaces = [...new Set(contenders.flatMap(({ source }) => source.namespace ?? []))].sort();
  const winner = agreed || namespaces.length === 1 ? namespaces[0] : undefined;
  const isLive = holding.length > 0;
  return { record, contenders, agreed, warnings, isLive, namespace: isLive ? holder : winner };
}

function draftFor(entry: Entry, agreed: Endpoint | undefined, settings: Settings): Draft | undefined {
  const { record, contenders, warnings } = entry;
  const warn = (endpoints: readonly Endpoint[], warning: Omit<Warning, "sources">): undefined =>
    void warnings.push(warningAbout(record, endpoints, warning));
  const hold = (endpoints: readonly Endpoint[], kind: Warning["kind"], { reason, detail }: Problem): undefined =>
    warn(endpoints, { kind, reason: `${STAYS} ${reason}`, detail, skipped: true });

  for (const endpoint of contenders) for (const fault of endpoint.faults ?? []) hold([endpoint], "invalid", fault);
  if (contenders.some(({ faults, options }) => faults?.length || options.paused)) return undefined;

  const pending = contenders.filter(({ targets }) => targets.length === 0);
  for (const endpoint of pending) warn([endpoint], { kind: "pending", ...pendingProblem(endpoint) });
  if (agreed === undefined) {
    const wanted = contenders.map(({ targets }) => targets.join(" ") || "no address");
    const reason =
      "It is wanted with different targets or options. Remove it from all sources but one, or give each a set identifier.";
    return hold(contenders, "rival", { reason, detail: `Found ${listed(wanted)}.` });
  }
  // Only a record of targets can be empty.
  if (pending.length > 0 && record.type !== undefined) return undefined;
  try {
    return draftRecord(agreed, record, settings, (warning) => warn(contenders, warning));
  } catch (error) {
    if (!(error instanceof Unpublishable)) throw error;
    return hold(contenders, "invalid", error.problem);
  }
}

function collide(a: Entry, b: Entry): boolean {
  if (a === b || !a.draft || !b.draft) return false;
  const { sets, routing } = b.draft;
  if (a.draft.sets.some((one) => sets.some((other) => setsCollide(one, other)))) return true;
  // The routing of a record with no addresses yet, or none that are known, can collide all the same.
  if (a.record.type !== b.record.type) return false;
  if (a.record.setIdentifier === undefined || b.record.setIdentifier === undefined) return true;
  return a.draft.routing !== undefined && routing !== undefined && !routingsCoexist(a.draft.routing, routing);
}

/** Of two records that collide, a live one beats another namespace's new one, and a stated name beats a rule. */
function beats(a: Entry, b: Entry): boolean {
  if (a.isLive !== b.isLive && a.namespace !== b.namespace) return a.isLive;
  const isStated = ({ contenders }: Entry): boolean => contenders.some(({ stated }) => stated);
  return isStated(a) && !isStated(b);
}

const COLLISION =
  "Its records cannot stand side by side: a CNAME allows no other type, and sets of one type need the same routing " +
  "policy, each with a region, role or location of its own. Change or remove one.";

/** One outcome for each of the records, which share a hostname and a zone. */
export function outcomesOf(records: readonly Placed[], settings: Settings, holders?: Holders): Outcome[] {
  const entries = records.map((record): Entry => {
    const { hostname, zone, type, setIdentifier } = record;
    const entry = entryFor(record, holders?.({ hostname, private: zone.private, type, setIdentifier }));
    return { ...entry, draft: draftFor(entry, entry.agreed, settings) };
  });
  return entries.map((entry) => {
    const { record, namespace, draft, warnings } = entry;
    const rivals = entries.filter((other) => collide(entry, other) && !beats(entry, other));
    if (rivals.length > 0) {
      const endpoints = [entry, ...rivals].flatMap(({ contenders }) => contenders);
      warnings.push(warningAbout(record, endpoints, { kind: "rival", reason: `${STAYS} ${COLLISION}`, skipped: true }));
    }
    const sources = [...new Set(record.endpoints.flatMap(sourcesOf))];
    const secret = [settings, ...sources].some(({ secretNames, secretValues }) => secretNames || secretValues);
    return { draft: rivals.length > 0 ? undefined : draft, namespace, sources, secret, warnings };
  });
}
