// IAM says that a write is denied, but not whether that is for its name or for the whole zone.
import { isWithin } from "../dns/name";
import { isSameOwner, type Author } from "../ownership/claim";
import { viewIn } from "../ownership/marker-claims";
import { claimsOf } from "./holders";
import type { ZoneRecords } from "./zone-records";

/** Each costs a request, and where the zone is denied, all are spent before the run can fail. */
const MOST_NAMES_TRIED = 20;

const answers = new WeakMap<ZoneRecords, Promise<boolean>>();

async function allowsAny(records: ZoneRecords, author: Author, declared: () => readonly string[]): Promise<boolean> {
  const { zone } = records;
  const listing = await records.listAll();
  const held = [...listing.keys()].filter((name) =>
    claimsOf(viewIn({ zone, name }, (one) => listing.get(one))).some((claim) => isSameOwner(claim, author)),
  );
  // Names that the owner has written before are the likeliest to be allowed.
  const names = new Set([...held, ...declared().filter((name) => isWithin(name, zone.name))]);
  for (const name of [...names].slice(0, MOST_NAMES_TRIED)) if (await records.mayWrite(name)) return true;
  return false;
}

/** Whether the credentials may write any name that this owner holds or declares in the zone. It is asked once a run. */
export function deniesOnlySomeNames(
  records: ZoneRecords,
  author: Author,
  declared: () => readonly string[],
): Promise<boolean> {
  const answer = answers.get(records) ?? allowsAny(records, author, declared);
  answers.set(records, answer);
  return answer;
}
