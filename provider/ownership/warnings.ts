// Where an accepted plan gives less than was asked for, in the words that the user reads.
import { byKey, setKey } from "../dns/record-set";
import { familyOf } from "../dns/record-type";
import type { Want } from "./claim";
import type { Outcome } from "./converge";
import { publishedBy } from "./published";

export function warningsOf(name: string, want: Want, own: Want, { claims, sets }: Outcome): string[] {
  const notices: string[] = [];
  const published = publishedBy(claims);
  if (want.fallback && sets.size > 0 && ![...published.values()].some(({ set }) => familyOf(set.type) === "A")) {
    notices.push(
      `${name} has no CNAME to ${want.fallback.cname}, since a CNAME cannot share its name with the ` +
        `${[...sets.keys()].join(" and ")} record there. Remove that, and run \`pulumi up --refresh\`.`,
    );
  }
  const claimed = byKey(own.sets);
  for (const set of want.sets) {
    const key = setKey(set);
    const ttl = sets.get(key)?.ttl;
    if (set.routing && ttl !== set.ttl && ttl !== published.get(key)?.set.ttl) {
      notices.push(
        `${name} ${set.type} has TTL ${ttl}, not ${set.ttl}: weighted sets need one TTL, and another in this group ` +
          `is not ours to change. Set \`ttl: ${ttl}\`, or change that set.`,
      );
    }
    if (claimed.get(key)?.values?.length !== set.values?.length) {
      notices.push(
        `${name} ${set.type} already had a value that this resource declares, and nobody has marked it, so destroy ` +
          "leaves that value. To manage it, set `adopt: true`.",
      );
    }
  }
  return notices;
}
