// The steps at one name, taken by the provider that `up` uses, on a copy in memory of what the zone holds.
import { UserError } from "../../base/errors";
import { selectorOf, statedZone, type Zone } from "../../dns/zone";
import { isSameResource } from "../../ownership/claim";
import { fingerprintsOf } from "../../ownership/lost-claim";
import { claimsOf } from "../../ownership/marker-claims";
import type { Rehearsal } from "./rehearsal";
import { claimantOf, connectionOf, resourceHash, type Props } from "../../lifecycle/inputs";
import { maskedRefusal } from "./masking";
import { createRecordProvider } from "../../lifecycle/record-provider";
import type { RecordedResource } from "../../lifecycle/recorded";
import { stackHash, STATE_VERSION, type State } from "../../lifecycle/state";
import type { Shown, Step } from "./shown";

/** A step that does not go through. If it is only `blocked`, the run goes on. */
export interface StepRefusal {
  readonly step: Step;
  readonly zone?: Zone;
  readonly message: string;
  readonly blocked: boolean;
  readonly hasNoZone: boolean;
}

/** What a secret `__state` holds, as far as the other outputs and the marker tell. */
async function hiddenState(accounts: Rehearsal, old: Shown, id: string): Promise<State> {
  const connection = connectionOf(old);
  const account = await accounts.get(connection);
  const zone =
    statedZone({ ...selectorOf(old.zone), id: old.zoneId }) ?? (await account.zones.find({ id: old.zoneId }));
  const claims = claimsOf(await account.records(zone).view(old.name));
  const stackId = old.__context.run?.stackId;
  // The id is the token, unless the stack has been renamed since.
  const claim =
    claims.find(({ token }) => token === id) ?? claims.find((one) => isSameResource(one, claimantOf(old, id, stackId)));
  const written = claim && fingerprintsOf(claim);
  return {
    stack: stackHash(old),
    version: STATE_VERSION,
    token: claim?.token ?? id,
    stackId,
    zone,
    connection,
    written,
    checks: old.healthCheck && {},
  };
}

/** Takes the steps in their order. It throws where it cannot read a zone. */
export async function play(
  rehearsal: Rehearsal,
  steps: readonly Step[],
  recorded?: readonly RecordedResource[],
): Promise<StepRefusal[]> {
  const provider = createRecordProvider(rehearsal, () => undefined, { recorded: async () => recorded });
  const operations = [];
  for (const step of steps) {
    const { id = "", old, next, stays } = step;
    const olds = (old ? { ...old, __state: old.__state ?? (await hiddenState(rehearsal, old, id)) } : {}) as Props;
    // Whatever has kept a resource the same, it is declared and not written.
    const news = (stays ? { ...old, __keep: true } : next) as Props | undefined;
    if (news) await provider.check(olds, news);
    if (news && old) await provider.diff(id, olds, news);
    if (!news) operations.push({ step, run: () => provider.delete(id, olds) });
    else if (!stays)
      operations.push({ step, run: () => (old ? provider.update(id, olds, news) : provider.create(news)) });
  }
  const refusals: StepRefusal[] = [];
  for (const { step, run } of operations) {
    const error = await run().then(
      () => undefined,
      (thrown: unknown) => thrown as Error,
    );
    // The provider takes a zone that is gone for a record that is gone. Here it may only be the wrong credentials.
    if (rehearsal.failure) throw rehearsal.failure;
    if (error && !(error instanceof UserError)) throw error;
    const refusal = step.next && rehearsal.refusals.get(resourceHash(step.next.__context.urn));
    const message = refusal ? maskedRefusal(refusal.plan, refusal.view, steps) : error?.message;
    // A delete that waits for a record which has failed says nothing new.
    const isNews = step.next ?? refusals.every(({ blocked }) => blocked);
    if (message === undefined || !isNews) continue;
    const hasNoZone = rehearsal.missingZones.some((problem) => message.includes(problem));
    refusals.push({ step, zone: refusal?.view.zone, message, blocked: !error, hasNoZone });
  }
  return refusals;
}
