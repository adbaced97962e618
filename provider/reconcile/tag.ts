// What a preview learns reaches `kube-route53 diff` as a tag: the last line of a warning, such as `[kr/1 r]`.
//
// The engine blanks out every secret of three characters or more, wherever it stands in a message. So a tag's version
// and kind have no word that long. Its details are plain JSON, in which the engine can still find a secret; what it
// blanks out there reads as hidden, never as something else.
import { z } from "zod";
import { UserError } from "../base/errors";
import { inertJson } from "../base/json";
import type { RecordSet } from "../dns/record-set";
import { routingSchema } from "../dns/routing-schema";
import type { Zone } from "../dns/zone";
import { bareSet } from "./offline";

/** A deletion that `maxDeletes` holds back. Give "[secret]" for a name or an id that is one. */
export interface Withheld {
  readonly name: string;
  readonly zone: Zone;
}

/** A name as the preview found it, in the family of types that a record is about. */
export interface Found {
  /** Less those that other owners publish. */
  readonly sets: readonly RecordSet[];
  /** Of the claims that the record's owner has there, the last written last. */
  readonly tokens: readonly string[];
  /** The record has no targets, and takes over another owner's claim on these sets. */
  readonly inherits: boolean;
}

export type Tag =
  /** The warning changes nothing in the plan. */
  | { readonly kind: "note" }
  /** The live zone could not be read, for one record or for the stack. */
  | { readonly kind: "unread" }
  /** `up` will refuse the record, or leave it blocked. */
  | { readonly kind: "refused" }
  /** The zone already holds what the record asks for. */
  | { readonly kind: "unchanged" }
  /** The name is not as state would have it. If `doubtful`, `up` may refuse the record. `found` is no secret. */
  | { readonly kind: "differs" | "doubtful"; readonly found?: Found }
  /** The preview of a component cannot know its records. */
  | { readonly kind: "incomplete" }
  | { readonly kind: "withheld"; readonly records: readonly Withheld[] };

export const HIDDEN = "[secret]";

const CODES = {
  note: "n",
  unread: "u",
  refused: "r",
  unchanged: "s",
  differs: "d",
  doubtful: "q",
  incomplete: "i",
  withheld: "w",
} as const;
/** Past this, what was found is left out, and `diff` marks the name as uncertain. */
const LONGEST_FOUND = 1000;
const TAG_LINE = /\n\[kr\/(\d+) (\w+)(?: ([^\n]*))?\]$/;

/** A row for each zone: its id, its name, 1 if it is private, and the records' names. */
const withheldRows = z.array(z.tuple([z.string(), z.string(), z.number()], z.string()));

const foundRow = z.tuple([
  z.array(
    z.strictObject({
      type: z.string(),
      ttl: z.number().optional(),
      values: z.array(z.string()).optional(),
      alias: z.object({ dnsName: z.string(), hostedZoneId: z.string(), evaluateTargetHealth: z.boolean() }).optional(),
      routing: routingSchema.optional(),
    }),
  ),
  z.array(z.string()),
  z.number(),
]);

function rowsOf(records: readonly Withheld[]): unknown[] {
  const rows = new Map<string, unknown[]>();
  for (const { name, zone } of records) {
    const head = [zone.id, zone.name, Number(zone.private)];
    const row = rows.get(head.join()) ?? head;
    rows.set(head.join(), row);
    row.push(name);
  }
  return [...rows.values()];
}

function detailsOf(tag: Tag): string {
  if (tag.kind === "withheld") return ` ${inertJson(rowsOf(tag.records))}`;
  if (!("found" in tag) || !tag.found) return "";
  const text = inertJson([tag.found.sets.map(bareSet), tag.found.tokens, Number(tag.found.inherits)]);
  return text.length > LONGEST_FOUND ? "" : ` ${text}`;
}

/** A warning with its tag. Redact the message first. No line of it can pass for a tag afterwards. */
export function tagged(message: string, tag: Tag = { kind: "note" }): string {
  return `${message}\n[kr/1 ${CODES[tag.kind]}${detailsOf(tag)}]`;
}

function parsed<T>(details: string, schema: z.ZodType<T>): T | undefined {
  try {
    return schema.parse(JSON.parse(details));
  } catch {
    return undefined;
  }
}

/** A warning and its tag apart. The first release wrote none. */
export function untagged(text: string): { message: string; tag?: Tag } {
  const match = TAG_LINE.exec(text);
  if (!match) return { message: text };
  const [, version, code, details = ""] = match;
  const message = text.slice(0, match.index);
  const kind = (Object.keys(CODES) as Tag["kind"][]).find((key) => CODES[key] === code);
  if (version !== "1" || !kind) {
    throw new UserError("The preview is from a newer version. Upgrade pulumi-kube-route53 to read it.");
  }
  if (kind === "differs" || kind === "doubtful") {
    const row = details.includes(HIDDEN) ? undefined : parsed(details, foundRow);
    return { message, tag: { kind, found: row && { sets: row[0], tokens: row[1], inherits: row[2] === 1 } } };
  }
  if (kind !== "withheld") return { message, tag: { kind } };
  const rows = parsed(details, withheldRows) ?? [[HIDDEN, HIDDEN, 0, HIDDEN]];
  const records = rows.flatMap(([id, zone, isPrivate, ...names]) =>
    names.map((name) => ({ name, zone: { id, name: zone, private: isPrivate === 1 } })),
  );
  return { message, tag: { kind, records } };
}
