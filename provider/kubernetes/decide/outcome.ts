// What each record of one hostname in one zone publishes. Whatever is wrong leaves the record as it is.
import { parseArgument } from "../../dns/parse-declaration";
import type { Routing } from "../../dns/routing";
import { routingSchema } from "../../dns/routing-schema";
import { toEngine, UNKNOWN } from "../../dns/unknown";
import type { Source } from "../objects/source";
import { sourcesOf, type Endpoint } from "../read/endpoint";
import type { Settings } from "../settings";
import type { Warning } from "../warning";
import { candidateFor, type Candidate } from "./candidate";
import { collisionsOf } from "./collisions";
import type { Draft } from "./draft";
import { warningAbout, type Placed } from "./placement";
import { staying } from "./verdict";

export interface RecordOutcome {
  /** Undefined leaves the record as it is. */
  readonly draft?: Draft;
  /** For a record that is left as it is: its routing, where that is beyond doubt. A weight of 0 must not wait. */
  readonly routing?: Routing;
  /** For a record that is left as it is: the settings of the checks that it keeps. */
  readonly healthCheck?: Settings["healthCheck"];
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

/** A record with its outcome. */
export interface Decided extends Placed {
  /** Whether its hostname or set identifier came from a secret. */
  readonly secretName: boolean;
  /** Whether its source asks that it outlive the source. */
  readonly retain: boolean;
  /** A promise only where a statement asks for its hostname. */
  readonly outcome: RecordOutcome | Promise<RecordOutcome>;
}

function undoubtedRouting({ contenders, record }: Candidate): Routing | undefined {
  const all = contenders.map(({ options }) => options);
  const isSound = all.every(({ isRoutingFaulty, paused }) => !isRoutingFaulty && !paused);
  if (!isSound || new Set(all.map(({ routing }) => JSON.stringify(toEngine(routing)))).size > 1) return undefined;
  const { value } = parseArgument("routing", routingSchema, all[0]?.routing);
  return value?.setIdentifier === record.setIdentifier ? value : undefined;
}

const COLLISION =
  "Its records cannot stand side by side: a CNAME allows no other type, and sets of one type need the same routing " +
  "policy, each with a region, role or location of its own. Change or remove one.";

/** @param standing The candidates at its name that are not dropped. */
function outcomeOf(candidate: Candidate, standing: readonly Candidate[], settings: Settings): RecordOutcome {
  const { record, namespace, draft, warnings, heard, fate } = candidate;
  const sources = [...new Set(record.endpoints.flatMap(sourcesOf))];
  const secret = [settings, ...sources].some(({ secretNames, secretValues }) => secretNames || secretValues);
  const held = { namespace, sources, secret, heard, warnings, isExempt: fate === "exempt" || draft?.isExempt };
  if (record.refusal) return { ...held, isDropped: fate === "dropped" };
  if (fate === "dropped") return { ...held, routing: undoubtedRouting(candidate), isDropped: true, isWithdrawn: true };

  const { rivals, successors } = collisionsOf(candidate, standing);
  if (successors.length > 0) {
    // One that is pending or held cannot take over yet, so what is live has to stay.
    const isDropped = successors.some((other) => other.draft?.args.targets === UNKNOWN || other.draft?.sets.length);
    return { ...held, warnings: [], isDropped };
  }
  if (rivals.length === 0 && draft) return { draft, ...held };
  if (rivals.length === 0) return { routing: undoubtedRouting(candidate), healthCheck: settings.healthCheck, ...held };
  const endpoints = [candidate, ...rivals].flatMap(({ contenders }) => contenders);
  const collision = warningAbout(record, endpoints, {
    kind: "rival",
    reason: `${staying(record)} ${COLLISION}`,
    skipped: true,
  });
  return { ...held, warnings: [...warnings, collision] };
}

/** One outcome for each of the records, which share a hostname. */
export function outcomesOf(records: readonly Placed[], settings: Settings): RecordOutcome[] {
  const candidates = records.map((record) => candidateFor(record, settings));
  const standing = candidates.filter(({ fate }) => fate !== "dropped");
  return candidates.map((candidate) => outcomeOf(candidate, standing, settings));
}
