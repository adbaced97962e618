import { accessDenied, AwsError, invalidChangeBatch, priorRequestNotComplete, throttling } from "./aws-error";
import type { Fault, LoggedRequest } from "./types";
import { storedName } from "./zone/names";

type Kind = Fault["kind"];

/** The kinds that stop a request before it takes effect. */
export const STOPPING_KINDS = ["server-error", "denied", "throttled", "prior-request", "hang", "rejected"] as const;
const KINDS: readonly Kind[] = ["lost-reply", ...STOPPING_KINDS];
const BATCH_KINDS: readonly Kind[] = ["lost-reply", "prior-request", "rejected"];

function hasName(text: unknown, name: string): boolean {
  try {
    return storedName(String(text)) === name;
  } catch {
    // A malformed name is for the zone to report.
    return false;
  }
}

function matches({ action, name }: Fault, request: LoggedRequest, service: string): boolean {
  if (action === undefined ? service !== "route53" : action !== request.action) return false;
  return name === undefined || (request.changes ?? []).some((change) => hasName(change.ResourceRecordSet.Name, name));
}

/** The faults that wait for a request to hit. */
export class Faults {
  private waiting: (Fault & { times: number })[] = [];

  constructor(private readonly actions: readonly string[]) {}

  add({ kind, action, name, times = 1, message }: Fault): void {
    if (!KINDS.includes(kind)) throw new Error(`There is no fault "${kind}". Use one of: ${KINDS.join(", ")}.`);
    if (action !== undefined && !this.actions.includes(action)) {
      throw new Error(`A fault cannot hit the action "${action}". Use one of: ${this.actions.join(", ")}.`);
    }
    this.waiting.push({
      kind,
      action: action ?? (BATCH_KINDS.includes(kind) ? "ChangeResourceRecordSets" : undefined),
      name: name === undefined ? undefined : storedName(name),
      times,
      message,
    });
  }

  clear(): void {
    this.waiting = [];
  }

  /** Uses up one hit of the first matching fault among `kinds`, and notes it in the request's log entry. */
  hit(kinds: readonly Kind[], request: LoggedRequest, service: string): Fault | undefined {
    const fault = this.waiting.find((it) => it.times > 0 && kinds.includes(it.kind) && matches(it, request, service));
    if (fault) {
      fault.times -= 1;
      request.fault = fault.kind;
    }
    return fault;
  }
}

/** The error that a fault answers with. A hang and a lost reply have none. */
export function faultError(fault: Fault, callerArn: string, iamAction: string, resource: string): AwsError | undefined {
  switch (fault.kind) {
    case "server-error":
      return new AwsError("InternalFailure", "The request failed because of an internal error.", 500);
    case "denied":
      return accessDenied(callerArn, iamAction, resource);
    case "throttled":
      return throttling();
    case "prior-request":
      return priorRequestNotComplete();
    case "rejected":
      return invalidChangeBatch([fault.message ?? "The change was rejected by a guardrail of this hosted zone."]);
    case "hang":
    case "lost-reply":
      return undefined;
  }
}
