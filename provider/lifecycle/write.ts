// Create, update and delete: from a resource's inputs to requests of reconcile/, and from the answers to its outputs.
import { isDeepStrictEqual } from "node:util";
import { messageOf, unlessInvalid, UserError } from "../base/errors";
import { describeSets } from "../dns/record-set";
import { defined } from "../base/defined";
import { describeZone, selectorOf, type Zone } from "../dns/zone";
import { isSameResource, keeping, setsOf, type Want } from "../ownership/claim";
import { interimClaim } from "../ownership/interim";
import type { Plan, PutRequest } from "../ownership/plan";
import type { Remaining } from "../ownership/plan-remove";
import { describeWarning } from "../ownership/warnings";
import type { Accounts } from "../reconcile/account";
import { findDelegation } from "../reconcile/delegation";
import { publish, type Publication } from "../reconcile/publish";
import type { RestOfRun, ZoneRecords } from "../reconcile/zone-records";
import type { Connection } from "../route53/connection";
import { hasCode, isZoneGone } from "../route53/errors";
import { sameZoneArguments } from "./diff";
import { checkRequestOf, publishWithChecks, sweepAfter } from "./health-checks";
import {
  claimantOf,
  connectionOf,
  CONTENT_KEYS,
  isPending,
  requestOf,
  resourceHash,
  slotOf,
  type Inputs,
} from "./inputs";
import { awaitsSuccessor } from "./interim";
import { blockedNotice } from "./phrases";
import type { Entry, Program } from "./program";
import { claimantsAt, type Recorded } from "./recorded";
import { redact } from "./redact";
import { isCopied, stackHash, STATE_VERSION, type Outputs, type Place } from "./state";
import type { RecordStatus } from "./status";

/** The operation has failed, and the engine must keep the resource in state with these outputs. */
export class UnfinishedError extends UserError {
  constructor(
    message: string,
    readonly outputs: Outputs,
  ) {
    super(message);
  }
}

interface Destination {
  readonly zone: Zone;
  readonly connection: Connection;
  readonly moving?: true;
  readonly former?: readonly string[];
}

function statusOf(plan: Plan, want: Want): RecordStatus {
  if (plan.kind !== "accepted") return plan.kind === "refused" ? "blocked" : "unmanaged";
  if (want.pending) return "pending";
  if (plan.waits) return "blocked";
  return want.sets.length > 0 ? "published" : "withdrawn";
}

function noticesOf(plan: Plan, name: string, { zone, moving }: Destination): string[] {
  if (plan.kind === "unmanaged") return [plan.message];
  if (plan.kind === "refused") return [blockedNotice(name, plan.message)];
  const stays = `${name} stays in ${describeZone(zone)} until it has an address to publish in its new zone.`;
  return [...plan.warnings.map((warning) => describeWarning(name, warning)), ...(moving ? [stays] : [])];
}

/** Whether a record has something to lose in its old zone, and nothing yet for the new one. */
function waitsToMove({ name, __state: { zone, written } }: Outputs, inputs: Inputs, to: Zone): boolean {
  const moves = name === inputs.name && zone.id !== to.id && zone.private === to.private;
  return moves && written !== undefined && isPending(inputs);
}

/** What sets a resource holds, apart from their values. */
const shapeOf = ({ name, type, routing }: Inputs): unknown => [
  name,
  type,
  routing && { ...routing, weight: undefined },
];

export class Writer {
  constructor(
    private readonly accounts: Pick<Accounts, "get">,
    private readonly program: Program,
    private readonly recorded: Recorded,
    private readonly report: (line: string) => void,
  ) {}

  /** Creates a record or, given its old outputs, updates it. `former` stands in for those of an AWS resource. */
  async write(inputs: Inputs, token: string, olds?: Outputs, former?: readonly string[]): Promise<Outputs> {
    const destination = { ...(await this.destinationOf(inputs, olds)), former };
    if (!olds || !waitsToMove(olds, inputs, destination.zone)) return this.writeTo(destination, inputs, token, olds);
    const { zone, connection } = olds.__state;
    return this.writeTo({ zone, connection, moving: true }, inputs, token, olds).catch((error: unknown) => {
      if (!isZoneGone(error)) throw error;
      return this.writeTo(destination, inputs, token, olds);
    });
  }

  async remove(going: Outputs, remaining: Remaining = this.program.remaining(going)): Promise<void> {
    const { name, shared, waitForSync, __state: state } = going;
    const account = await this.accounts.get(state.connection);
    const want = defined({ ...keeping(slotOf(going)), shared });
    const copied = isCopied(going, this.program.stack ?? going);
    try {
      // Even where state knows of no claim: a run that was killed may have written one.
      const secret = this.hasSecretAt(name, state.zone);
      const request = { ...claimantOf(going, state.token), want, written: state.written, copied, secret, ...remaining };
      const release = (waiting = request.waiting): ReturnType<ZoneRecords["remove"]> =>
        account.records(state.zone).remove(name, { ...request, waiting }, this.restOfRun(going));
      const { plan, changeId } = await release().catch((error: unknown) => {
        if (!hasCode(error, "NoSuchHealthCheck")) throw error;
        // A set whose check has been deleted can pass on only as it is. Its heir mends it in the next run.
        return release(request.waiting?.map((heir) => ({ ...heir, routing: undefined })));
      });
      if (plan.kind === "accepted") {
        for (const warning of plan.warnings) this.report(redact(`warning: ${describeWarning(name, warning)}`, going));
      } else if (state.written ?? plan.cause.kind !== "unreadable-marker") throw new UserError(plan.message);
      if (waitForSync && changeId) await account.changes.wait(changeId);
      await sweepAfter(account, state.zone, { olds: going, plan });
    } catch (error) {
      if (!isZoneGone(error)) throw error;
      await sweepAfter(account, state.zone, { olds: going });
    }
  }

  private restOfRun({ name, __context: { defaultOwner: stack } }: Inputs): RestOfRun {
    return {
      stack,
      names: () => this.program.names(),
      willWrite: (target) => this.program.willWrite(target),
      recorded: () => this.recorded(stack).then((resources) => claimantsAt(name, resources)),
    };
  }

  /** One resource's write can make a claim for another of the run, as an heir's or an interim one. */
  private hasSecretAt(name: string, zone: Zone): true | undefined {
    const isSecret = ({ inputs }: Entry): unknown => inputs && unlessInvalid(() => requestOf(inputs, zone, "").secret);
    return this.program.at(name).some(isSecret) || undefined;
  }

  private async destinationOf(inputs: Inputs, olds?: Outputs): Promise<Destination> {
    const connection = connectionOf(inputs);
    if (olds && sameZoneArguments(olds, inputs)) return { zone: olds.__state.zone, connection };
    const { zones } = await this.accounts.get(connection);
    return { zone: await zones.find(selectorOf(inputs.zone), inputs), connection };
  }

  private async writeTo(to: Destination, inputs: Inputs, token: string, olds?: Outputs): Promise<Outputs> {
    const { __former, ...declared } = inputs;
    const { name, waitForSync, __context: context } = inputs;
    const { former = __former, ...destination } = to;
    const { zone } = destination;
    // A move that failed would leave the resource with the AWS provider, which deletes whatever is there.
    const blocks = !!(inputs.onConflict ?? former);
    const account = await this.accounts.get(destination.connection);
    const entry = this.program.entryOf(inputs);
    const moved = olds !== undefined && (olds.name !== name || olds.zoneId !== zone.id);
    // What it gives up may be what another resource of this run is about to take.
    const givesUp = olds && (olds.__state.interim ?? !isDeepStrictEqual(shapeOf(olds), shapeOf(inputs)));
    if (givesUp) await this.program.quiet(account.clock);
    const copied = olds !== undefined && isCopied(olds, inputs);
    const stackId = entry?.run?.stackId ?? olds?.__state.stackId;
    const ownToken = copied ? resourceHash(token + stackHash(inputs) + (olds.__state.importedTo ?? "")) : token;
    const request = {
      ...requestOf(inputs, zone, ownToken, stackId),
      ...defined({ secret: this.hasSecretAt(name, zone) }),
      former,
      formerToken: token,
      written: moved ? undefined : olds?.__state.written,
      touch: waitForSync ?? context.syncedByParent,
      retained: entry?.retainOnDelete,
      declared: await this.program.declared(inputs, zone),
    };
    const records = account.records(zone);
    const delegation = await findDelegation(records, name, setsOf(request.want));
    const run = this.restOfRun(inputs);
    const put = async (attempt: PutRequest): Promise<Publication> => {
      const publication = await publish(records, name, attempt, blocks, run);
      if (publication.plan.kind === "refused" && !blocks) throw new UserError(publication.plan.message);
      return publication;
    };
    const wanted = checkRequestOf(inputs, zone, stackId);
    const { plan, changeId, written, overwritten, checks } = await publishWithChecks(
      account,
      wanted,
      request,
      put,
      blocks,
    );
    if (overwritten.length > 0) {
      this.report(redact(`Adopted ${name} in ${describeZone(zone)}. It held ${describeSets(overwritten)}.`, inputs));
    }
    const status = statusOf(plan, request.want);
    const leftAlone = olds?.status === "unmanaged" && status === "withdrawn" && !written;
    const notices = leftAlone
      ? [`${name} was unmanaged, so withdrawing leaves its record. Delete it by hand.`]
      : noticesOf(plan, name, destination);
    const state = {
      version: STATE_VERSION,
      token: request.token,
      stack: stackHash(inputs),
      stackId,
      ...destination,
      written,
      // Without a write of its own sets, it may be keeping the checks that it had.
      checks: checks ?? ((wanted ?? (status !== "published" && olds?.__state.checks)) ? {} : undefined),
      sealed: request.secret,
      interim: awaitsSuccessor(plan, request.token, this.program.at(name)) || undefined,
      vacated: copied ? undefined : olds?.__state.vacated,
      delegation,
      changeId: context.syncedByParent ? changeId : undefined,
      notice: redact(notices.join("\n"), inputs) || undefined,
    };
    let outputs = {
      ...(status === "blocked" ? inputs : declared),
      fqdn: name,
      zoneId: zone.id,
      status,
      __state: defined(state),
    };
    if (entry) entry.outputs = outputs;
    const place = moved && (await this.leave(olds));
    if (place) outputs = { ...outputs, __state: { ...outputs.__state, vacated: [...(state.vacated ?? []), place] } };
    const onlyMarks = former && plan.kind === "accepted" && plan.changes.every((change) => change.name !== name);
    if (waitForSync && changeId && !onlyMarks) {
      await account.changes.wait(changeId).catch((error: unknown) => {
        throw new UnfinishedError(messageOf(error), outputs);
      });
    }
    await sweepAfter(account, zone, { olds, inputs, stackId, plan }).catch((error: unknown) => {
      throw new UnfinishedError(messageOf(error), {
        ...outputs,
        __state: { ...outputs.__state, checks: checks ?? {} },
      });
    });
    return outputs;
  }

  /**
   * Ends a move that was no replacement. It does not come last in the run, so others may have yet to write there.
   * It gives the old place, if it may have left them an interim claim.
   */
  private async leave(olds: Outputs): Promise<Place | undefined> {
    const { zone, connection, token } = olds.__state;
    const { waiting = [], unwritten } = this.program.remaining(olds, ({ inputs }) => inputs !== undefined);
    const coming = (await this.program.declared(olds, zone)).filter(({ pending, sets }) => pending ?? sets.length > 0);
    const interim = coming
      .filter((other) => !waiting.some(({ claim }) => isSameResource(claim, other)))
      .map((other) => ({ claim: interimClaim(token, other, other) }));
    await this.remove(olds, { waiting: [...interim, ...waiting], unwritten });
    // The new outputs may have no secret, and would then show where a secret record was.
    const isSecret = olds.__context.secrets?.some((key) => !CONTENT_KEYS.includes(key));
    return interim.length > 0 && !isSecret ? { name: olds.name, zone, connection, token } : undefined;
  }
}
