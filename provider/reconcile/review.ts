// What a deployment will do at one name, worked out by the planners that it will use, and with no network.
// State gives the claims, and the zone is taken to hold what they publish, except where a tag says otherwise.
import { isDeepStrictEqual } from "node:util";
import { setKey, type RecordSet } from "../dns/record-set";
import { familyOf } from "../dns/record-type";
import { keeping, setsOf, slotsMeet, type Claim, type Want } from "../ownership/claim";
import { clash } from "../ownership/conflicts";
import type { NameView, Place } from "../ownership/name-view";
import { adoptedOwner, blockedRequest, type Plan, type PutRequest } from "../ownership/plan";
import { planPut } from "../ownership/plan-put";
import { heirOf } from "../ownership/plan-release";
import { planRemove, type Unwritten } from "../ownership/plan-remove";
import { publishedBy } from "../ownership/published";
import { changesBetween, ownPart, type RecordChange } from "./changes";
import { afterPlan, asListed } from "./offline";
import { isUnlisted, labelledSet, unlistedSet } from "./placeholders";
import type { Found, Tag } from "./tag";

/** One resource's create or update. */
export interface Put {
  readonly request: PutRequest;
  /** A refusal leaves it blocked, and does not fail the run. */
  readonly blocks: boolean;
  /** What the preview learnt of it from the live zone. */
  readonly tag?: Tag;
}

export interface Deployment extends Place {
  /** The last written is last. */
  readonly claims: Claim[];
  /** The sets that unmanaged resources found. */
  readonly foreign: RecordSet[];
  /** What the preview found, each with the claim that it was looking for. */
  readonly found: { readonly by: Claim; readonly found: Found }[];
  readonly puts: Put[];
  /** The resources that go, and those that stay as they are. */
  readonly going: Claim[];
  readonly staying: (Claim & Pick<PutRequest, "routing">)[];
  /** Why `up` may do otherwise than the planners say here. */
  readonly doubts: string[];
  note?: string;
}

export interface Reviewed {
  readonly changes: readonly RecordChange[];
  /** What `up` will refuse to publish. */
  readonly refused: readonly RecordSet[];
}

export const MAY_BE_UNCHANGED = "may be unchanged";
export const MAY_BE_REFUSED = "may be refused";

export const isWithdrawn = ({ pending, sets }: Want): boolean => !pending && sets.length === 0;
const put = (view: NameView, request: PutRequest): Plan => planPut(view, request, "review");

/** The name with one family of its types as the preview found it. */
function withFound(view: NameView, by: Claim, { sets, tokens, inherits }: Found): NameView {
  const claims = (view.claims ?? [])
    .filter((claim) =>
      claim.owner === by.owner
        ? claim.family !== by.family || tokens.includes(claim.token)
        : !(inherits && slotsMeet(claim, by)),
    )
    .sort((a, b) => tokens.indexOf(a.token) - tokens.indexOf(b.token))
    // What state does not list is known now.
    .map((claim) => (claim.family === by.family && claim.sets.some(isUnlisted) ? { ...claim, sets } : claim));
  return {
    ...view,
    claims: inherits ? [...claims, { ...by, sets, fallback: undefined }] : claims,
    sets: [...view.sets.filter(({ type }) => familyOf(type) !== by.family), ...sets.map(asListed)],
  };
}

/** The name with what a resource takes over already in its hands, where the preview does not list that. */
function withTaken(view: NameView, { request, tag }: Put, serial: number): NameView {
  const { want, adopt, token } = request;
  if (tag?.kind === "unchanged") return afterPlan(view, put(view, { ...request, adopt: true }));
  if (!adopt || view.claims?.some((claim) => claim.token === token)) return view;
  const unlisted = (tag?.kind === "differs" || tag?.kind === "doubtful") && !tag.found;
  // A withdrawal always has a tag that says what it finds, unless the zone was not read.
  const untold = !tag && adoptedOwner(adopt) !== undefined && isWithdrawn(want);
  if (!unlisted && !untold) return view;
  const routing = want.sets[0]?.routing;
  const held = {
    ...keeping(want),
    shared: want.shared,
    pending: undefined,
    sets: [unlistedSet(want, routing, serial)],
  };
  return afterPlan(view, put(view, { ...request, adopt: true, want: held }));
}

function startOf({ zone, name, claims, foreign, found, puts }: Deployment): NameView {
  const published = [...publishedBy(claims).values()].map(({ set }) => set);
  const sets = [...published, ...foreign.filter((set) => !published.some((other) => setKey(other) === setKey(set)))];
  const stated: NameView = { zone, name, claims, sets: sets.map(asListed), markerSets: [] };
  const seen = found.reduce((view, each) => withFound(view, each.by, each.found), stated);
  return puts.reduce(withTaken, seen);
}

const lookAlike = ({ before, after }: RecordChange): boolean =>
  !!before && !!after && JSON.stringify(labelledSet(before)) === JSON.stringify(labelledSet(after));

/** What a doubt is about, where the planners find nothing to change. */
function possibleChanges({ name, puts, going, doubts, note }: Deployment): RecordChange[] {
  const written = puts.flatMap(({ request: { want }, tag }) => {
    const restores = want.pending && (tag?.kind === "differs" || note !== undefined);
    const sets = restores ? [unlistedSet(want, undefined, 0)] : setsOf(want);
    return sets.map((set): RecordChange => ({
      action: "update",
      name,
      before: set,
      after: set,
      shared: !!want.shared,
    }));
  });
  if (puts.length > 0 || doubts.every((doubt) => doubt === MAY_BE_UNCHANGED)) return written;
  return going.flatMap((claim) =>
    setsOf(claim).map((before): RecordChange => ({ action: "delete", name, before, shared: !!claim.shared })),
  );
}

export function review(deployment: Deployment): Reviewed {
  const { name, puts, going, staying, note } = deployment;
  const start = startOf(deployment);
  const doubts = [...deployment.doubts];
  const declared = [...staying, ...puts.map(({ request: { want, ...claimant } }) => ({ ...claimant, ...want }))];
  const waiting = staying.filter((claim) => !isWithdrawn(claim)).map((claim) => heirOf({ ...claim, want: claim }));
  // State does not say which of them was written last.
  const rivals = going.some((a) => going.some((b) => clash(a, b) && !isDeepStrictEqual(a.sets, b.sets)));
  if (rivals && deployment.found.length === 0) doubts.push("a failed run has left several resources for it");
  const unwritten: Unwritten[] = [];
  const refused: RecordSet[] = [];
  const unsure: RecordChange[] = [];
  let view = start;
  for (const { request, blocks, tag } of puts) {
    const { want, resource } = request;
    const others = declared.filter((other) => other.resource !== resource);
    const plan = tag?.kind === "refused" ? undefined : put(view, { ...request, declared: others });
    if (plan && plan.kind !== "refused") {
      view = afterPlan(view, plan);
      if (plan.kind === "accepted" && !isWithdrawn(want)) waiting.push(heirOf(request));
      continue;
    }
    // State alone does not prove a refusal: it may be stale, or hide what would let the record in.
    if (plan && !(tag?.kind === "doubtful" && tag.found)) {
      doubts.unshift(MAY_BE_REFUSED);
      unsure.push(...setsOf(want).map((after) => ({ action: "create" as const, name, after, shared: !!want.shared })));
    } else if (!blocks) refused.push(...setsOf(want));
    if (!blocks) unwritten.push({ ...keeping(want), label: resource });
    else {
      view = afterPlan(view, put(view, blockedRequest(request)));
      waiting.push(heirOf(request));
    }
  }
  for (const claim of going) {
    view = afterPlan(view, planRemove(view, { ...claim, want: claim, waiting, unwritten }, "review"));
  }

  const changes = [...changesBetween(start, view).map(ownPart), ...unsure];
  if (doubts.length > 0 && changes.length === 0) changes.push(...possibleChanges(deployment));
  const remarked = (change: RecordChange): RecordChange => {
    const reason = doubts.find((one) => one !== MAY_BE_UNCHANGED) ?? (lookAlike(change) ? MAY_BE_UNCHANGED : undefined);
    return reason ? { ...change, note: reason, uncertain: true } : { note, ...change };
  };
  return { changes: changes.map(remarked), refused };
}
