// The second step: what each record of a site publishes. Whatever is wrong leaves the record as it is.
import { setsCollide } from "../dns/record-set";
import { routingsCoexist } from "../dns/routing";
import { listed, type Notice, type Problem } from "./warning";
import { draftRecord, Unpublishable, type Draft } from "./draft";
import { contest } from "./rivals";
import { sourcesOf, type Site, type Slot } from "./placement";
import type { Source } from "./source";
import type { Content, Settings, Wish } from "./endpoint";

export interface Settlement {
  /** One for each slot. Undefined leaves its record as it is. */
  readonly drafts: readonly (Draft | undefined)[];
  readonly notices: readonly Notice[];
}

interface Entry {
  readonly slot: Slot<Wish>;
  readonly contenders: readonly Wish[];
  readonly draft?: Draft;
}

type Report = (wishes: readonly Wish[], problem: Problem, skipped?: boolean) => void;

const STAYS = "Its record stays as it is.";

function pendingProblem({ pending, source }: Content): Problem {
  const fix =
    "discovered" in source
      ? "Run `pulumi up` again once it has one."
      : "Run `pulumi up --refresh` once it has one, or have Pulumi wait with the `pulumi.com/waitFor` annotation. " +
        "A CustomResource also needs `status: undefined` among its arguments.";
  return pending ?? { reason: `It has no address yet, so nothing new is published. ${fix}` };
}

function labels(wishes: readonly Wish[]): string {
  return listed(wishes.map(({ content }) => content.source.label));
}

function settleSlot(slot: Slot<Wish>, site: Site<Wish>, settings: Settings, report: Report): Entry {
  const { contenders, content, beaten, idle } = contest(slot.mentions);
  const hold = (wishes: readonly Wish[], { reason, detail }: Problem): Entry => {
    report(wishes, { reason: `${STAYS} ${reason}`, detail }, true);
    return { slot, contenders };
  };
  for (const wish of idle) {
    const { faults = [] } = wish.content;
    for (const problem of faults.length > 0 ? faults : [pendingProblem(wish.content)]) report([wish], problem, true);
  }
  if (beaten.length > 0) {
    const reason = `The name is stated by ${labels(contenders)}, which beats a rule. Remove it from one of them.`;
    for (const wish of beaten) report([wish], { reason }, true);
  }
  const faulty = contenders.filter((wish) => wish.content.faults?.length);
  for (const wish of faulty) for (const fault of wish.content.faults ?? []) hold([wish], fault);
  if (faulty.length > 0 || contenders.some((wish) => wish.content.options.paused)) return { slot, contenders };

  const pending = contenders.filter((wish) => wish.content.targets.length === 0);
  for (const wish of pending) report([wish], pendingProblem(wish.content));
  if (content === undefined) {
    const wanted = contenders.map((wish) => wish.content.targets.join(" ") || "no address");
    const reason =
      "It is wanted with different targets or options. Remove it from all sources but one, or give each a set identifier.";
    return hold(contenders, { reason, detail: `Found ${listed(wanted)}.` });
  }
  // Only a record of targets can be empty.
  if (pending.length > 0 && slot.type !== undefined) return { slot, contenders };

  const publicOnly = !site.zone.private && !settings.allowPrivateTargets && !contenders[0]?.stated;
  try {
    const draft = draftRecord(
      content,
      { hostname: site.hostname, zone: site.zone, type: slot.type, publicOnly },
      settings,
    );
    for (const warning of draft.warnings) report(contenders, warning);
    return { slot, contenders, draft };
  } catch (error) {
    if (!(error instanceof Unpublishable)) throw error;
    return hold(contenders, error.problem);
  }
}

function collide(a: Entry, b: Entry): boolean {
  if (a === b || !a.draft || !b.draft) return false;
  const { sets, routing } = b.draft;
  if (a.draft.sets.some((one) => sets.some((other) => setsCollide(one, other)))) return true;
  // The routing of a record with no addresses yet, or none that are known, can collide all the same.
  if (a.slot.type !== b.slot.type) return false;
  if (a.slot.setIdentifier === undefined || b.slot.setIdentifier === undefined) return true;
  return a.draft.routing !== undefined && routing !== undefined && !routingsCoexist(a.draft.routing, routing);
}

const COLLISION =
  "Its records cannot stand side by side: a CNAME allows no other type, and sets of one type need the same routing " +
  "policy, each with a region, role or location of its own. Change or remove one.";

export function settleSite(site: Site<Wish>, settings: Settings): Settlement {
  const notices: Notice[] = [];
  const report: Report = (wishes, problem, skipped) => {
    // The mention knows whether the name is secret; the content may know the source by a better name.
    const sources = wishes.flatMap(({ source, content }): Source[] =>
      sourcesOf(content).map((found) =>
        source.secretNames ? { ...found, secretNames: true, secretValues: true } : found,
      ),
    );
    notices.push({ ...problem, sources, hostname: site.hostname, skipped });
  };
  const entries = site.slots.map((slot) => settleSlot(slot, site, settings, report));
  const isStated = (entry: Entry): boolean => entry.contenders.some((wish) => wish.stated);
  const drafts = entries.map((entry) => {
    const rivals = entries.filter((other) => collide(entry, other) && (isStated(other) || !isStated(entry)));
    if (rivals.length === 0) return entry.draft;
    report(
      [entry, ...rivals].flatMap(({ contenders }) => contenders),
      { reason: `${STAYS} ${COLLISION}` },
      true,
    );
    return undefined;
  });
  return { drafts, notices };
}
