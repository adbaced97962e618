// The words by which `kube-route53 diff` knows a warning of a preview. The program and the command share them.
import { describeZone, type Zone } from "../dns/zone";

export const INCOMPLETE = "`pulumi up` may create, change or delete records that it does not show.";
export const WILL_REFUSE = "`pulumi up` will refuse this record.";
export const MAY_REFUSE = "`pulumi up` is likely to refuse this record.";
export const IS_BLOCKED = "is blocked, and every `pulumi up` tries it again.";

/** A record that a component leaves as it is. A name or an id that is secret is "[secret]". */
export interface Withheld {
  readonly name: string;
  readonly zone: Zone;
}

/** Whether a message has a phrase. The engine blanks out any secret of three characters or more, wherever it stands. */
export function says(phrase: string, message = ""): boolean {
  const literal = (word: string): string => word.replace(/\W/g, "\\$&");
  const words = phrase.split(" ").map((word) => (word.length < 3 ? word : `(?:${literal(word)}|\\S*\\[secret\\]\\S*)`));
  // A message may quote text from a cluster, so the phrase must start or end it.
  return new RegExp(`^(?:\\S+ )?${words.join(" ")}| ${words.join(" ")}$`).test(message);
}

const WITHHELD_LINE = /\n {2}- in (\S+ )?\S+ (\S+) \((\S+)\): (.+)/g;

/** A line for each zone, to end a message. */
export function withheldLines(records: readonly Withheld[]): string {
  const byZone = new Map<string, Set<string>>();
  for (const { name, zone } of records) {
    byZone.set(describeZone(zone), (byZone.get(describeZone(zone)) ?? new Set<string>()).add(name));
  }
  return [...byZone].map(([zone, names]) => `\n  - in ${zone}: ${[...names].sort().join(", ")}`).join("");
}

/** The records that a message lists in such lines, and the message without them. */
export function readWithheld(text: string): { message: string; withheld: Withheld[] } {
  const withheld = [...text.matchAll(WITHHELD_LINE)].flatMap(([, isPrivate, zone = "", id = "", names = ""]) =>
    names.split(", ").map((name) => ({ name, zone: { id, name: zone, private: isPrivate !== undefined } })),
  );
  return { message: text.replace(WITHHELD_LINE, ""), withheld };
}
