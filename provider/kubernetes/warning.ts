import { printable } from "../base/errors";
import type { Source } from "./source";

export interface Problem {
  /** The cause and the fix, in sentences that hold no value from an object. */
  readonly reason: string;
  /** The values at fault. Left out of messages about a secret. */
  readonly detail?: string;
}

export type WarningKind =
  /** The source has no targets yet. */
  | "pending"
  /** A name, target or option is at fault. */
  | "invalid"
  /** Something that the source says has no effect, or not all of it has. */
  | "ignored"
  /** Sources want different things. */
  | "rival"
  /** Another namespace has the host live. */
  | "newcomer"
  /** An internal address is in a public zone. */
  | "internal"
  /** The host lies in none of the zones. */
  | "outside"
  /** Some hostnames are not known in this preview. */
  | "unknown"
  /** `filter` leaves the host out, and says why. */
  | "filtered"
  /** Objects of a kind that is not read. */
  | "unread"
  /** Some of the source's names cannot be told, as where they come from an object that is missing. */
  | "unnamed"
  /** It is about the component's arguments. */
  | "arguments";

/** A warning about a host, about a whole object, or with no sources about the component. */
export interface Warning extends Problem {
  readonly kind: WarningKind;
  readonly sources: readonly Source[];
  readonly hostname?: string;
  /** Whether the host goes without what its source asked for. */
  readonly skipped?: boolean;
  /** A note never fails `strict`. */
  readonly note?: boolean;
}

export interface Skip {
  readonly hostname: string;
  readonly source: string;
  readonly reason: string;
}

const MOST_LISTED = 5;

export function listed(items: readonly string[]): string {
  const distinct = [...new Set(items)].sort();
  const more = distinct.length - MOST_LISTED;
  return distinct.slice(0, MOST_LISTED).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

function worded({ sources, hostname = "", reason, detail }: Warning): Skip {
  const hideDetail = detail === undefined || sources.some((source) => source.secretValues);
  return {
    hostname: sources.some((source) => source.secretNames) && hostname !== "" ? "[secret]" : printable(hostname),
    source: listed(sources.map((source) => source.label)),
    reason: hideDetail ? reason : `${reason} ${printable(detail)}`,
  };
}

/** One message for each source and cause, however many hosts and zones it concerns. */
export function messagesOf(warnings: readonly Warning[]): string[] {
  const hostnamesByText = new Map<string, Set<string>>();
  for (const { hostname, source, reason } of warnings.map(worded)) {
    const text = source === "" ? reason : `${source}: ${reason}`;
    const hostnames = hostnamesByText.get(text) ?? new Set();
    hostnamesByText.set(text, hostname === "" ? hostnames : hostnames.add(hostname));
  }
  return [...hostnamesByText].map(([text, names]) => (names.size > 0 ? `${[...names].join(", ")} of ${text}` : text));
}

/** The skipped hosts, sorted and without repeats. */
export function skipsOf(warnings: readonly Warning[]): Skip[] {
  const skips = warnings.filter((warning) => warning.skipped).map(worded);
  const byText = new Map(skips.map((skip) => [`${skip.hostname} ${skip.source} ${skip.reason}`, skip]));
  return [...byText].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, skip]) => skip);
}
