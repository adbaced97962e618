// Why `up` may do otherwise than its rehearsal: what state and a preview do not show.
import { isDeepStrictEqual } from "node:util";
import { setsOf, slotsMeet, type Claim } from "../ownership/claim";
import { clash } from "../ownership/conflicts";
import { isInterim } from "../ownership/exchange";
import type { NameView } from "../ownership/name-view";
import { WHILE_ALONE, type RecordChange } from "./changes";
import { isWithdrawn, keepsUnlisted, type Deployment, type Put } from "./deployment";
import { isUnlisted, labelledSet } from "./placeholders";
import { play, type Played } from "./rehearsal";

export const MAY_BE_UNCHANGED = "may be unchanged";
export const SEE_WARNING = "see its warning";
export const MAY_BE_REFUSED = "may be refused";
const BESIDE_PENDING = "beside what a pending record keeps";

/** Whether another put may change what is in this one's way, where state does not show that. */
function swaysUnseen({ request: { want, adopt } }: Put, { request, tag }: Put): boolean {
  const isRefused = tag?.kind === "refused";
  if (isRefused && adopt) return true;
  // Another stack's fallback CNAME goes when an address comes, and comes when the last one goes.
  const mayMeetFallback = want.family === "A" && (want.shared ?? want.setIdentifier) !== undefined;
  return mayMeetFallback && request.want.family !== "A" && (isRefused ? want.sets.length > 0 : isWithdrawn(want));
}

/** What a pending record keeps may be a fallback, or a set under another identifier than its own. */
function touchesWhatIsKept({ puts, going, staying }: Deployment): boolean {
  if (staying.some(keepsUnlisted) && puts.some(({ request }) => request.want.fallback)) return true;
  const routings = [...staying, ...puts.map(({ request }) => request)].flatMap(({ routing }) => routing ?? []);
  return going.some(
    (claim) => keepsUnlisted(claim) && routings.some(({ setIdentifier }) => setIdentifier !== claim.setIdentifier),
  );
}

/** The uncertainties that arise between the resources at a name. */
export function* uncertaintiesAmong(deployment: Deployment, start: NameView, played: Played): Generator<string> {
  const { claims, puts, going, staying, found } = deployment;
  if (played.mayBeRefused) yield MAY_BE_REFUSED;
  const outcome = ({ changes, refused }: Played): unknown => [new Set(changes), new Set(refused)];
  const isRace = (): boolean =>
    !isDeepStrictEqual(outcome(played), outcome(play(start, deployment, puts.toReversed()))) ||
    puts.some((one) => puts.some((other) => other !== one && swaysUnseen(other, one)));
  if (puts.length > 1 && isRace()) {
    yield "depends on which resource is written first";
  }
  // State does not say which of two rivals was written last, nor which of them a pending record has its sets from.
  const areRivals = (a: Claim, b: Claim): boolean =>
    a !== b && (keepsUnlisted(a) ? slotsMeet(a, b) : !!clash(a, b) && !isDeepStrictEqual(setsOf(a), setsOf(b)));
  // One that stays has been looked at, so with a single delete beside it the order is known.
  const isRetry =
    puts.length === 0 && going.length === 1 && claims.length === 2 && !claims.some(keepsUnlisted) && staying.length > 0;
  if (!isRetry && claims.some((a) => claims.some((b) => areRivals(a, b))))
    yield "several resources in state are about it";
  const tokens = found.flatMap((one) => one.found.tokens);
  if (tokens.some((token) => !claims.some((claim) => claim.token === token))) yield SEE_WARNING;
  if (touchesWhatIsKept(deployment)) yield BESIDE_PENDING;
  // What is left for a resource that fails is not needed where another stack's values keep the set answering.
  if (played.end.claims?.some((claim) => claim.shared && isInterim(claim))) yield WHILE_ALONE;
  // A fallback yields to any record at the name, and nothing has looked for those of others.
  const isVacated = start.sets.length > 0 && !played.end.claims?.some(({ sets }) => sets.length > 0);
  const fallsBack = [
    ...staying,
    ...going,
    ...(going.length > 0 || puts.length > 1 ? puts.map(({ request }) => request.want) : []),
  ];
  if (isVacated && played.changes.length > 0 && fallsBack.some(({ fallback }) => fallback)) {
    yield "a fallback yields to any other record";
  }
}

/** Why placeholders leave a change uncertain. */
export function uncertaintyAbout({ before, after }: RecordChange, start: NameView): string | undefined {
  if (before && isUnlisted(before)) return after ? MAY_BE_UNCHANGED : "if it has kept anything";
  if (before && after && isDeepStrictEqual(labelledSet(before), labelledSet(after))) return MAY_BE_UNCHANGED;
  return start.claims?.some(keepsUnlisted) ? BESIDE_PENDING : undefined;
}
