// What a component says of the deletions and changes that it withholds, and how the user confirms them.
import type * as pulumi from "@pulumi/pulumi";
import { printable } from "../../base/errors";
import { hostsOf } from "../../kubernetes/guard/deletions";
import type { Withholding } from "../../kubernetes/guard/guard";
import { HIDDEN } from "../../inspect/placeholders";
import type { Withheld } from "../../lifecycle/phrases";
import { warnWithheld } from "../component/incomplete";

const ALLOW_DELETES = "KUBE_ROUTE53_ALLOW_DELETES";
const MOST_LISTED = 50;
const HIDDEN_ZONE = { id: HIDDEN, name: HIDDEN, private: false };

export function isConfirmed(name: string): boolean {
  // A name may itself hold a comma.
  const delimited = (list: string): string => `,${list},`.replace(/\s*,\s*/g, ",");
  return delimited(process.env[ALLOW_DELETES] ?? "").includes(delimited(name));
}

function causeOf({ cause, records, limit, outOf }: Withholding): { why: string; check: string } {
  const check = "Check the context and kubeconfig. If this cluster is the right one";
  const raise = "Check the objects and filters, or raise `maxDeletes`. If the records should go";
  switch (cause) {
    case "another cluster":
      return { why: "Its records came from another cluster than the one that was read now", check };
    case "unknown cluster":
      return {
        why: "This stack owns records that it did not publish in its last run, and they may come from another cluster",
        check,
      };
    case "unread kinds":
      return {
        why: "It may not list every kind that the cluster serves, or has only the ids of some objects, and a host may have moved to one of those",
        check:
          "Grant `list` on them, name the kinds to read in `kinds`, or leave the ids out. If the records should go",
      };
    case "limit":
      return {
        why: `This run would delete records of ${hostsOf(records).length} of ${outOf} hosts, and \`maxDeletes\` allows ${limit}`,
        check: raise,
      };
    case "hourly limit":
      return {
        why: "With those of the last hour, the watcher would delete more hosts than `maxDeletes` allows",
        check: raise,
      };
  }
}

export function withheldMessage(name: string, withholding: Withholding): string {
  const { why, check } = causeOf(withholding);
  const shown = hostsOf(withholding.records.filter(({ secret }) => !secret)).slice(0, MOST_LISTED);
  const more = hostsOf(withholding.records).length - shown.length;
  const hosts = [shown.join(", "), more > 0 && `${more} ${more > 1 ? "hosts" : "host"} not named here`].filter(Boolean);
  const word = /^[\w./-]+$/.test(name) ? name : `'${printable(name).replaceAll("'", "'\\''")}'`;
  const slip = process.env[ALLOW_DELETES] ? " That variable is set, but does not name this component." : "";
  return (
    `${why}, so these are withheld, and stay as they are: ${hosts.join(" and ")}. ` +
    `${check}, run once with ${ALLOW_DELETES}=${word}.${slip}`
  );
}

export function reportWithheld(
  component: pulumi.Resource,
  name: string,
  withholding: Withholding,
  secretZones: boolean,
): void {
  const undeleted = new Set(withholding.undeleted);
  const records = withholding.records.flatMap((record) => {
    const { hostname = HIDDEN, zone = HIDDEN_ZONE, secret, sets } = record;
    return (sets?.length ? sets : [record]).map(({ type }): Withheld => ({
      name: secret ? HIDDEN : hostname,
      type,
      zone: secretZones ? HIDDEN_ZONE : zone,
      withheld: undeleted.has(record) ? "deletion" : "change",
    }));
  });
  warnWithheld(component, withheldMessage(name, withholding), records);
}
