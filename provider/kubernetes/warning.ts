import { printable } from "../base/errors";
import type { Source } from "./source";

export interface Problem {
  /** The cause and the fix, in sentences that hold no value from an object. */
  readonly reason: string;
  /** The values at fault. Left out of messages about a secret. */
  readonly detail?: string;
}

/** A warning about a host, or about a whole object. */
export interface Notice extends Problem {
  readonly sources: readonly Source[];
  readonly hostname?: string;
  /** Whether the host goes without what its source asked for. */
  readonly skipped?: boolean;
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

function worded({ sources, hostname = "", reason, detail }: Notice): Skip {
  const hideDetail = detail === undefined || sources.some((source) => source.secretValues);
  return {
    hostname: sources.some((source) => source.secretNames) && hostname !== "" ? "[secret]" : printable(hostname),
    source: listed(sources.map((source) => source.label)),
    reason: hideDetail ? reason : `${reason} ${printable(detail)}`,
  };
}

/** One message for each source and cause, however many hosts and zones it concerns. */
export function messagesOf(notices: readonly Notice[]): string[] {
  const hostnamesByText = new Map<string, Set<string>>();
  for (const { hostname, source, reason } of notices.map(worded)) {
    const text = `${source}: ${reason}`;
    const hostnames = hostnamesByText.get(text) ?? new Set();
    hostnamesByText.set(text, hostname === "" ? hostnames : hostnames.add(hostname));
  }
  return [...hostnamesByText].map(([text, names]) => (names.size > 0 ? `${[...names].join(", ")} of ${text}` : text));
}

/** The skipped hosts, sorted and without repeats. */
export function skipsOf(notices: readonly Notice[]): Skip[] {
  const skips = notices.filter((notice) => notice.skipped).map(worded);
  const byText = new Map(skips.map((skip) => [`${skip.hostname} ${skip.source} ${skip.reason}`, skip]));
  return [...byText].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, skip]) => skip);
}
