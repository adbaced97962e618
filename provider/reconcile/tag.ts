// What a preview learns reaches `kube-route53 diff` as a tag: the last line of a warning, such as `[kr/1 r]`.
//
// The engine blanks out every secret of three characters or more, wherever it stands in a message. So a tag's version
// and kind have no word that long. Its details are plain JSON, in which the engine can still find a secret; what it
// blanks out there reads as hidden, never as something else.
import { z } from "zod";
import { UserError } from "../base/errors";
import { inertJson } from "../base/json";
import type { Zone } from "../dns/zone";

/** A deletion that `maxDeletes` holds back. Give "[secret]" for a name or an id that is one. */
export interface Withheld {
  readonly name: string;
  readonly zone: Zone;
}

export type Tag =
  /** The warning changes nothing in the plan. */
  | { readonly kind: "note" }
  /** The preview of a component cannot know its records. */
  | { readonly kind: "incomplete" }
  | { readonly kind: "withheld"; readonly records: readonly Withheld[] };

export const HIDDEN = "[secret]";

const CODES = { note: "n", incomplete: "i", withheld: "w" } as const;
const TAG_LINE = /\n\[kr\/(\d+) (\w+)(?: (.*))?\]$/;

/** A row for each zone: its id, its name, 1 if it is private, and the records' names. */
const withheldRows = z.array(z.tuple([z.string(), z.string(), z.number()], z.string()));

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

/** A warning with its tag. Redact the message first. No line of it can pass for a tag afterwards. */
export function tagged(message: string, tag: Tag = { kind: "note" }): string {
  const details = tag.kind === "withheld" ? ` ${inertJson(rowsOf(tag.records))}` : "";
  return `${message}\n[kr/1 ${CODES[tag.kind]}${details}]`;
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
  if (kind !== "withheld") return { message, tag: { kind } };
  const rows = parsed(details, withheldRows) ?? [[HIDDEN, HIDDEN, 0, HIDDEN]];
  const records = rows.flatMap(([id, zone, isPrivate, ...names]) =>
    names.map((name) => ({ name, zone: { id, name: zone, private: isPrivate === 1 } })),
  );
  return { message, tag: { kind, records } };
}
