// The warnings that `kube-route53 diff` reads in a preview. The provider, the program and the command share their words.
import { groupBy } from "../base/group";
import { describeZone, type Zone } from "../dns/zone";

export const INCOMPLETE = "`pulumi up` may create, change or delete records that it does not show.";
export const WILL_REFUSE = "`pulumi up` will refuse this record.";
export const MAY_REFUSE = "`pulumi up` is likely to refuse this record.";
export const IS_BLOCKED = "is blocked, and every `pulumi up` tries it again.";

/** A record set that a component leaves as it is. A name or an id that is secret is "[secret]". */
export interface Withheld {
  readonly name: string;
  readonly type?: string;
  readonly zone: Zone;
  readonly withheld: "deletion" | "change";
}

/** Whether a message has a phrase. The engine blanks out any secret of three characters or more, wherever it stands. */
export function says(phrase: string, message = ""): boolean {
  const literal = (word: string): string => word.replace(/\W/g, "\\$&");
  const words = phrase.split(" ").map((word) => (word.length < 3 ? word : `(?:${literal(word)}|\\S*\\[secret\\]\\S*)`));
  // A message may quote text from a cluster, so the phrase must start or end it.
  return new RegExp(`^(?:\\S+ )?${words.join(" ")}| ${words.join(" ")}$`).test(message);
}

/** The mark tells a deletion from a change, since any word may be blanked out. */
const WITHHELD_LINE = /\n {2}([-~]) \S+ in (\S+ )?\S+ (\S+) \((\S+)\): (.+)/g;

/** Lines for each zone, to end a message. They have an entry for each record set, so that `diff` can count them. */
export function withheldLines(records: readonly Withheld[]): string {
  const leadOf = ({ withheld, zone }: Withheld): string =>
    `${withheld === "deletion" ? "-" : "~"} ${withheld}s in ${describeZone(zone)}`;
  const entryOf = ({ name, type }: Withheld): string => (type ? `${name} ${type}` : name);
  return [...groupBy(records, leadOf)]
    .map(([lead, sets]) => `\n  ${lead}: ${sets.map(entryOf).sort().join(", ")}`)
    .join("");
}

/** The records that a message lists in such lines, and the message without them. */
export function readWithheld(text: string): { message: string; withheld: Withheld[] } {
  const withheld = [...text.matchAll(WITHHELD_LINE)].flatMap(([, mark, isPrivate, zoneName = "", id = "", list = ""]) =>
    list.split(", ").map((entry): Withheld => {
      const [name = "", type] = entry.split(" ");
      const zone = { id, name: zoneName, private: isPrivate !== undefined };
      return { name, type, zone, withheld: mark === "-" ? "deletion" : "change" };
    }),
  );
  return { message: text.replace(WITHHELD_LINE, ""), withheld };
}

export function blockedNotice(name: string, refusal: string): string {
  return `${name} ${IS_BLOCKED} ${refusal}`;
}

export function leftBehindNotice(name: string, zone: Zone): string {
  return (
    `${name} stays in ${describeZone(zone)} for a resource that was to take it over, and has not been written yet. ` +
    "If you have removed that resource, end the record with `kube-route53 release --state FILE --delete-records`."
  );
}
