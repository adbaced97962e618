import { AwsError, priorRequestNotComplete } from "../aws-error";
import { msSince } from "../clock";
import type { EmulatorState } from "../state";
import { checkField } from "../zone/request-checks";
import { newId } from "../zones";
import { type Handled, type Call, pageSize, parameter, zoneOf } from "./call";
import { checkHealthChecks } from "./health-check-actions";
import { recordSetElement } from "./record-set-xml";
import { child, type Element, text } from "./xml";

function changeInfo(id: string, status: string, change: { submittedAt: number; comment?: string }): Element {
  const SubmittedAt = new Date(change.submittedAt).toISOString();
  return { Id: `/change/${id}`, Status: status, SubmittedAt, Comment: change.comment };
}

/** Registers a change for `GetChange`. The reply to the change itself always says PENDING, as AWS's does. */
export function submitChange(state: EmulatorState, comment?: string): Element {
  const id = newId("C");
  const change = { submittedAt: Date.now(), comment, inSync: false };
  state.changes.set(id, change);
  return changeInfo(id, "PENDING", change);
}

export function getChange({ state, id }: Call): Handled {
  const change = state.changes.get(id);
  if (!change) throw new AwsError("NoSuchChange", `Could not find resource with ID: ${id}`, 404);
  change.inSync ||= msSince(change.submittedAt) >= state.settings.syncDelayMs;
  return { content: { ChangeInfo: changeInfo(id, change.inSync ? "INSYNC" : "PENDING", change) } };
}

export function changeResourceRecordSets(call: Call): Handled {
  const { state, id, log } = call;
  const zone = zoneOf(call, id);
  if (msSince(zone.lastBatchAt) < state.settings.zoneLockMs) throw priorRequestNotComplete();
  const comment = text(child(call.body, "ChangeBatch"), "Comment");
  checkField("Comment", comment, (comment ?? "").length <= 256);
  if (comment !== undefined) log.comment = comment;

  const changes = log.changes ?? [];
  checkHealthChecks(call, changes);
  zone.hosted.apply(changes);
  zone.lastBatchAt = Date.now();
  return { content: { ChangeInfo: submitChange(state, comment) }, commit: { zoneId: id, changes, byHand: false } };
}

export function listResourceRecordSets(call: Call): Handled {
  const maxItems = pageSize(call, call.state.settings.pageSize);
  const { sets, next } = zoneOf(call, call.id).hosted.list({
    name: parameter(call, "name"),
    type: parameter(call, "type"),
    identifier: parameter(call, "identifier"),
    maxItems,
  });
  return {
    content: {
      ResourceRecordSets: { ResourceRecordSet: sets.map(recordSetElement) },
      IsTruncated: next !== undefined,
      NextRecordName: next?.name,
      NextRecordType: next?.type,
      NextRecordIdentifier: next?.identifier,
      MaxItems: maxItems,
    },
  };
}
