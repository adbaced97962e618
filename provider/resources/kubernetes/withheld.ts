// What a component says of the deletions that it withholds, and how the user confirms them.
import { printable } from "../../base/errors";
import type { Withholding } from "../../kubernetes/deletions";
import type { Withheld as WithheldRecord } from "../../lifecycle/phrases";
import { HIDDEN } from "../../reconcile/placeholders";

const ALLOW_DELETES = "KUBE_ROUTE53_ALLOW_DELETES";
const MOST_LISTED = 50;
const HIDDEN_ZONE = { id: HIDDEN, name: HIDDEN, private: false };

export interface Withheld {
  readonly message: string;
  readonly records: readonly WithheldRecord[];
}

export function isConfirmed(name: string): boolean {
  // A name may itself hold a comma.
  const delimited = (list: string): string => `,${list},`.replace(/\s*,\s*/g, ",");
  return delimited(process.env[ALLOW_DELETES] ?? "").includes(delimited(name));
}

function causeOf({ cause, hosts, limit, outOf }: Withholding): { why: string; check: string } {
  if (cause === "limit") {
    return {
      why: `This run would delete records of ${hosts} of ${outOf} hosts, and \`maxDeletes\` allows ${limit}`,
      check: "the sources and filters, or raise `maxDeletes`",
    };
  }
  const why = "Its records came from another cluster than the one that was read now";
  return { why, check: "the context and kubeconfig" };
}

function howToConfirm(name: string): string {
  const word = /^[\w./-]+$/.test(name) ? name : `'${printable(name).replaceAll("'", "'\\''")}'`;
  const slip = process.env[ALLOW_DELETES] ? " That variable is set, but does not name this component." : "";
  return `If they should go, run once with ${ALLOW_DELETES}=${word}.${slip}`;
}

export function describeWithheld(name: string, withholding: Withholding, secretZones: boolean): Withheld {
  const records = withholding.records.map(({ hostname = HIDDEN, zone = HIDDEN_ZONE, secret }) => ({
    name: secret ? HIDDEN : hostname,
    zone: secretZones ? HIDDEN_ZONE : zone,
  }));
  const names = [...new Set(records.map((record) => record.name))].sort();
  const more = names.length > MOST_LISTED ? ` and ${names.length - MOST_LISTED} more` : "";
  const { why, check } = causeOf(withholding);
  return {
    message:
      `${why}, so the deletions are withheld, and these stay as they are: ${names.slice(0, MOST_LISTED).join(", ")}${more}. ` +
      `Check ${check}. ${howToConfirm(name)}`,
    records,
  };
}
