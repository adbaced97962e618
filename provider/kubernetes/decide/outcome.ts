// What each record of one hostname in one zone publishes. Whatever is wrong leaves the record as it is.
import { parseArgument } from "../../dns/parse-declaration";
import { setsCollide } from "../../dns/record-set";
import { routingsCoexist, type Routing } from "../../dns/routing";
import { routingSchema } from "../../dns/routing-schema";
import { defined } from "../../base/defined";
import { toEngine, UNKNOWN } from "../../dns/unknown";
import { childName } from "../guard/child-name";
import { takesPlaceOf, type Remembered } from "../guard/remembered";
import { allAlike, preferring } from "../lists";
import type { Source } from "../objects/source";
import { sourcesOf } from "../read/endpoint";
import type { Settings } from "../settings";
import { discreet, type Warning } from "../warning";
import { candidateFor, type Candidate } from "./candidate";
import type { Draft } from "./draft";
import { suitsOtherZone, suitsZone } from "./horizon";
import { insiderOf, type Placed } from "./placement";

export interface RecordOutcome {
  /** Undefined leaves the record as it is. */
  readonly draft?: Draft;
  /** For a record that is left as it is: its routing, where that is beyond doubt. A weight of 0 must not wait. */
  readonly routing?: Routing;
  /** For a record that is left as it is: the settings of the checks that it keeps. */
  readonly healthCheck?: Settings["healthCheck"];
  /** Set if it is not to exist: its sources may not have it, another takes its place, or they have nothing for its zone. */
  readonly dropped?: "refused" | "succeeded" | "withdrawn";
  /** Left out for one that the program holds. */
  readonly candidate?: Candidate;
  /** Every object that has a say in the record. */
  readonly sources: readonly Source[];
  /** Whether what it publishes came from a secret. */
  readonly secret: boolean;
  readonly warnings: readonly Warning[];
}

/** A record with its outcome. */
export interface Decided extends Placed {
  /** Whether its hostname or set identifier came from a secret. */
  readonly secretName: boolean;
  /** A promise only where a statement asks for its hostname. */
  readonly outcome: RecordOutcome | Promise<RecordOutcome>;
}

function undoubtedRouting({ contenders, record }: Candidate): Routing | undefined {
  const all = contenders.map(({ options }) => options);
  const isDoubtful = all.some(({ isRoutingFaulty, paused }) => isRoutingFaulty || paused);
  if (isDoubtful || !allAlike(all, ({ routing }) => JSON.stringify(toEngine(routing)))) return undefined;
  const { value } = parseArgument("routing", routingSchema, all[0]?.routing);
  return value?.setIdentifier === record.setIdentifier ? value : undefined;
}

const COLLISION =
  "Its records cannot stand side by side: a CNAME allows no other type, and sets of one type need the same routing " +
  "policy, each with a region, role or location of its own. Change or remove one.";

/** A simple record allows no other set of its type, whatever either holds. */
function excludes({ record: a }: Candidate, { record: b }: Candidate): boolean {
  return a !== b && a.zone === b.zone && a.type === b.type && takesPlaceOf(a, b);
}

function collide(a: Candidate, b: Candidate): boolean {
  if (a === b || !a.draft || !b.draft || a.record.zone !== b.record.zone) return false;
  const { sets, routing } = b.draft;
  if (excludes(a, b) || a.draft.sets.some((one) => sets.some((other) => setsCollide(one, other)))) return true;
  // The routing of a record with no addresses yet, or none that are known, can collide all the same.
  if (a.record.type !== b.record.type) return false;
  return a.draft.routing !== undefined && routing !== undefined && !routingsCoexist(a.draft.routing, routing);
}

function isStated({ contenders }: Candidate): boolean {
  return contenders.some(({ stated }) => stated);
}

function isLiveAgainst(a: Candidate, b: Candidate): boolean {
  return a.isLive === true && !b.isLive && a.namespace !== b.namespace;
}

function suitsBetter(a: Candidate, b: Candidate): boolean {
  return (
    a.contenders.every((one) => suitsZone(one, a.record)) && b.contenders.every((one) => suitsOtherZone(one, b.record))
  );
}

/** Whether `b` shares the host on purpose: it is for the other zone, or a sibling that says nothing of routing. */
function succeeds(a: Candidate, b: Candidate): boolean {
  // A live one succeeds even while it is held, or a typo in it would hand its host to the other.
  if (!(a.draft || a.isLive) || !excludes(a, b) || isLiveAgainst(b, a) || suitsBetter(b, a)) return false;
  const isSilent = b.record.setIdentifier === undefined && b.contenders.every(({ says }) => says === "nothing");
  const isRouted = a.contenders.some(({ options }) => options.annotated === "routing");
  return suitsBetter(a, b) || (isSilent && isRouted && (isStated(a) || !isStated(b)));
}

/** A live record beats another namespace's new one, and a stated name beats a rule. */
function beats(a: Candidate, b: Candidate): boolean {
  return succeeds(a, b) || isLiveAgainst(a, b) || (!isLiveAgainst(b, a) && isStated(a) && !isStated(b));
}

/** @param standing The candidates at its name that are not dropped. */
function resolved(candidate: Candidate, standing: readonly Candidate[], settings: Settings): Partial<RecordOutcome> {
  const { record, draft, fate, notices } = candidate;
  if (record.refusal) return fate === "dropped" ? { dropped: "refused" } : {};
  if (fate === "dropped") return { dropped: "withdrawn", routing: undoubtedRouting(candidate) };

  const successors = standing.filter((other) => succeeds(other, candidate));
  if (successors.length > 0) {
    // One that is pending or held cannot take over yet, so what is live has to stay.
    const isReady = successors.some((other) => other.draft?.args.targets === UNKNOWN || other.draft?.sets.length);
    return { warnings: [], dropped: isReady ? "succeeded" : undefined };
  }
  const rivals = standing.filter((other) => collide(candidate, other) && !beats(candidate, other));
  if (rivals.length === 0 && draft) return { draft };
  if (rivals.length === 0) return { routing: undoubtedRouting(candidate), healthCheck: settings.healthCheck };
  const endpoints = [candidate, ...rivals].flatMap(({ contenders }) => contenders);
  notices.rule("held", endpoints, { kind: "rival", reason: COLLISION });
  return {};
}

/** One outcome for each of the records, which share a hostname. */
export function outcomesOf(records: readonly Placed[], settings: Settings): RecordOutcome[] {
  const candidates = records.map((record) => candidateFor(record, settings));
  const standing = candidates.filter(({ fate }) => fate !== "dropped");
  return candidates.map((candidate) => {
    const result = resolved(candidate, standing, settings);
    const sources = [...new Set(candidate.record.endpoints.flatMap(sourcesOf))];
    const secret = [settings, ...sources].some(({ secretNames, secretValues }) => secretNames || secretValues);
    return { candidate, sources, secret, warnings: discreet(candidate.notices.warnings, settings), ...result };
  });
}

/** What the component is to remember. A namespace comes to hold a host by publishing it, not by asking first. */
export function toRemember(record: Decided, salt: string | undefined): Remembered {
  const { hostname, zone, type, setIdentifier, outcome, secretName, endpoints, holder, live, standing } = record;
  // One that waits for its source cannot tell yet.
  const { draft, candidate } = outcome instanceof Promise ? ({} as Partial<RecordOutcome>) : outcome;
  const [namespace, heard] = [candidate?.namespace, candidate?.heard ?? endpoints];
  const isExempt = candidate?.fate === "exempt" || draft?.isExempt;
  const publishes = Boolean(draft?.sets.length);
  const before = { none: false, published: true, earlier: undefined, doubtful: undefined }[standing];
  const isRetained = preferring(endpoints, insiderOf(record)).some(({ options }) => options.paused === "deletion too");
  return defined({
    child: childName("", { hostname, private: zone.private, type, setIdentifier, secret: secretName, salt }).slice(1),
    ...{ hostname, zone, type, setIdentifier },
    secret: secretName || undefined,
    namespace: publishes || namespace === holder ? namespace : undefined,
    sources: [...new Set(heard.map(({ source }) => source.label))].sort(),
    retain: isRetained || undefined,
    published: publishes ? !isExempt || undefined : before,
    fromCluster: publishes ? heard.some(({ origin }) => origin === "cluster") || undefined : live?.fromCluster,
  });
}
