import { folded } from "../base/alike";
import { printable } from "../base/errors";
import { groupBy } from "../base/group";
import { allAlike } from "./lists";
import type { Source } from "./objects/source";
import type { Settings } from "./settings";

export interface Problem {
  /** The cause and the fix, in sentences that hold no value from an object. */
  readonly reason: string;
  /** The values at fault. Left out of messages about a secret. */
  readonly detail?: string;
  /** Whether it shows that any address that the source had is no longer its own. */
  readonly released?: boolean;
}

type WarningKind =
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
  /** It is only listed among the skipped hosts, as the host is left out on purpose. */
  readonly quiet?: boolean;
}

/** A warning, less what it is about. */
export type Notice = Omit<Warning, "sources" | "hostname">;

export interface Skip {
  readonly hostname: string;
  readonly source: string;
  readonly reason: string;
}

/** Messages and `skipped` quote what tenants write, and `skipped` is stored, so each part and the whole are bounded. */
const MOST = { listed: 5, hosts: 20, messages: 200, skips: 1000 };
const LONGEST = { hostname: 260, reason: 700, detail: 300 };

export function listed(items: readonly string[]): string {
  return firstOf([...new Set(items)].sort(), MOST.listed);
}

function firstOf(items: readonly string[], most: number): string {
  return items.slice(0, most).join(", ") + (items.length > most ? ` and ${items.length - most} more` : "");
}

/** The middle goes, as the end often says what is wrong. */
function clipped(text: string, longest: number): string {
  const cut = (whole: string): string =>
    whole.length > longest
      ? `${whole.slice(0, longest / 2)}…${whole.slice(-longest / 2)}`.replace(/\p{Cs}/gu, "")
      : whole;
  return cut(printable(cut(text)));
}

export function worded({ sources, hostname = "", reason, detail }: Warning): Skip & { readonly tenant?: string } {
  const hideDetail = detail === undefined || sources.some((source) => source.secretValues);
  const isSecret = sources.some((source) => source.secretNames) && hostname !== "";
  return {
    hostname: isSecret ? "[secret]" : clipped(hostname, LONGEST.hostname),
    source: listed(sources.map((source) => source.label)),
    reason: clipped(reason, LONGEST.reason) + (hideDetail ? "" : ` ${clipped(detail, LONGEST.detail)}`),
    tenant: sources[0]?.namespace,
  };
}

/** With secret settings, any value in a warning may be one of theirs. */
export function discreet(warnings: readonly Warning[], { secretValues }: Settings): readonly Warning[] {
  return secretValues ? warnings.map((warning) => ({ ...warning, detail: undefined })) : warnings;
}

/** The namespaces take turns, so that one's flood does not hide what concerns another. The order stays. */
function fairShare<T extends { readonly tenant?: string }>(items: readonly T[], most: number): readonly T[] {
  if (items.length <= most) return items;
  const turns = new Map(
    [...groupBy(items, ({ tenant }) => tenant).values()].flatMap((own) => own.map((item, turn) => [item, turn])),
  );
  const chosen = new Set(
    [...turns]
      .sort(([, a], [, b]) => a - b)
      .slice(0, most)
      .map(([item]) => item),
  );
  return items.filter((item) => chosen.has(item));
}

const leftOut = (count: number): string => `${count} more are left out. Mend those above to see them.`;

interface Message {
  /** The hosts and their objects. */
  readonly subject: string;
  readonly message: string;
  readonly tenant?: string;
}

/** One for each source and wording, however many hosts and zones it concerns. */
function perSource(warnings: readonly Warning[]): Message[] {
  const byText = groupBy(warnings.map(worded), ({ source, reason }) => `${source}: ${reason}`);
  return [...byText.values()].map((alike) => {
    const { source = "", reason = "", tenant } = { ...alike[0] };
    const names = [...new Set(alike.flatMap(({ hostname }) => hostname || []))];
    const subject = [firstOf(names, MOST.hosts), source].filter(Boolean).join(" of ");
    return { subject, message: subject === "" ? reason : `${subject}: ${reason}`, tenant };
  });
}

function together(alike: readonly Message[]): readonly Message[] {
  const first = folded(alike, (others) => {
    const named = fairShare(others, MOST.hosts).map(({ subject }) => subject);
    return named.join("; ") + (named.length < others.length ? "; and others" : "");
  });
  if (!first) return alike;
  // What concerns several namespaces must not be cut with the flood of one of them.
  return [allAlike(alike, ({ tenant }) => tenant) ? first : { ...first, tenant: undefined }];
}

export function messagesOf(warnings: readonly Warning[]): string[] {
  const spoken = warnings.filter(({ quiet }) => !quiet);
  const byCause = groupBy(spoken, ({ reason }) => reason);
  const all = [...byCause.values()].flatMap((alike) => together(perSource(alike)));
  const shown = fairShare(all, MOST.messages).map(({ message }) => message);
  return shown.length < all.length ? [...shown, leftOut(all.length - shown.length)] : shown;
}

/** The skipped hosts, sorted and without repeats. */
export function skipsOf(warnings: readonly Warning[]): Skip[] {
  const skips = warnings.filter((warning) => warning.skipped).map(worded);
  const byText = new Map(skips.map((skip) => [`${skip.hostname} ${skip.source} ${skip.reason}`, skip]));
  const all = [...byText].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, skip]) => skip);
  const shown = fairShare(all, MOST.skips).map(({ tenant, ...skip }) => skip);
  const rest = { hostname: "", source: "", reason: leftOut(all.length - shown.length) };
  return shown.length < all.length ? [...shown, rest] : shown;
}
