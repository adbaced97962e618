// IAM says that a write is denied, but not whether that is for its name or for the whole zone.
import { isWithin, wireName } from "../dns/name";
import type { ListedSet } from "../dns/record-set";
import type { Zone } from "../dns/zone";
import { isSameOwner, type Author } from "../ownership/claim";
import { markerName } from "../ownership/marker";
import { claimsOf, viewIn } from "../ownership/marker-claims";
import type { RecordApi } from "../route53/api";
import { isRejection } from "../route53/errors";

/** Each costs a request, and where the zone is denied, all are spent before the run can fail. */
const MOST_NAMES_TRIED = 20;

/** Names that the owner has written before are the likeliest to be allowed, and then those that it declares. */
export function likelyNames(
  zone: Zone,
  listing: ReadonlyMap<string, readonly ListedSet[]>,
  author: Author,
  declared: readonly string[],
): string[] {
  const held = [...listing.keys()].filter((name) =>
    claimsOf(viewIn({ zone, name }, (one) => listing.get(one))).some((claim) => isSameOwner(claim, author)),
  );
  return [...new Set([...held, ...declared.filter((name) => isWithin(name, zone.name))])].slice(0, MOST_NAMES_TRIED);
}

/** Whether IAM lets these credentials write the marker of any of the names. It asks with deletes that match nothing. */
export async function allowsAny(api: RecordApi, zone: Zone, names: readonly string[]): Promise<boolean> {
  for (const name of names) {
    const ResourceRecordSet = {
      Name: wireName(markerName(name, zone.name)),
      Type: "TXT" as const,
      TTL: 0,
      ResourceRecords: [{ Value: '"pulumi-kube-route53 checks its access"' }],
    };
    const probe = api.changeRecordSets(zone.id, [{ Action: "DELETE", ResourceRecordSet }]);
    if (await probe.then(() => true, isRejection)) return true;
  }
  return false;
}
