// What a component says of the deletions and changes that it withholds, and how the user confirms them.
import * as pulumi from "@pulumi/pulumi";
import { printable } from "../../base/errors";
import { hostsOf } from "../../kubernetes/guard/deletions";
import type { Withholding } from "../../kubernetes/guard/guard";
import { HIDDEN } from "../../inspect/placeholders";
import { withheldLines, type Withheld } from "../../lifecycle/phrases";
import { warn } from "../component/children";
import type { Derivation } from "./endpoints";

const ALLOW_DELETES = "KUBE_ROUTE53_ALLOW_DELETES";
const MOST_LISTED = 50;
const HIDDEN_ZONE = { id: HIDDEN, name: HIDDEN, private: false };

export function isConfirmed(name: string): boolean {
  // A name may itself hold a comma.
  const delimited = (list: string): string => `,${list},`.replace(/\s*,\s*/g, ",");
  return delimited(process.env[ALLOW_DELETES] ?? "").includes(delimited(name));
}

const CHECK_CLUSTER = "Check the context and kubeconfig. If this cluster is the right one";
const CHECK_OBJECTS = "Check the objects and filters, or raise `maxDeletes`. If the records should go";

function causeOf({ cause, records, limit, outOf }: Withholding, { read }: Derivation): [why: string, check: string] {
  switch (cause) {
    case "another cluster":
      return ["Its records came from another cluster than the one that was read now", CHECK_CLUSTER];
    case "unknown cluster":
      return [
        "This stack owns records that it did not publish in its last run, and they may come from another cluster",
        CHECK_CLUSTER,
      ];
    case "unread kinds":
      return read?.discovery.forbidden.length
        ? [
            "It may not list every kind that the cluster serves, and a host may have moved to one of those",
            "Grant `list` on them, or name the kinds to read in `kinds`. If the records should go",
          ]
        : [
            "It has only the ids of some objects, and a host may have moved to one of those",
            "If the records should go",
          ];
    case "limit": {
      const count = `${hostsOf(records).length} of ${outOf} hosts`;
      return [`This run would delete records of ${count}, and \`maxDeletes\` allows ${limit}`, CHECK_OBJECTS];
    }
    case "hourly limit":
      return [
        "With those of the last hour, the watcher would delete more hosts than `maxDeletes` allows",
        CHECK_OBJECTS,
      ];
  }
}

export function withheldMessage(run: Derivation, withholding: Withholding): string {
  const [{ name }, [why, check]] = [run, causeOf(withholding, run)];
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

/** A preview also lists the records, zone by zone, which is how `kube-route53 diff` learns of them. */
export function reportWithheld(run: Derivation, withholding: Withholding): void {
  const secretZones = run.zones.resolved.some(({ secret }) => secret);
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
  warn(run, withheldMessage(run, withholding) + (pulumi.runtime.isDryRun() ? withheldLines(records) : ""));
}
