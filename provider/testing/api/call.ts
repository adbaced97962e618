import { accessDenied, AwsError } from "../aws-error";
import type { Caller, EmulatorState } from "../state";
import type { Commit, LoggedRequest } from "../types";
import { checkField } from "../zone/request-checks";
import type { ZoneEntry } from "../zones";
import type { Element } from "./xml";

/** One request, as an action's handler sees it. */
export interface Call {
  state: EmulatorState;
  caller: Caller;
  /** The id in the path, of a zone, a change or a health check; empty where there is none. */
  id: string;
  /** Route 53's query string, or STS's form. */
  parameters: URLSearchParams;
  body?: Element;
  log: LoggedRequest;
}

export interface Handled {
  content: Element;
  /** The path of a resource that the call has created. */
  location?: string;
  commit?: Commit;
}

export function zoneArn(id: string): string {
  return `arn:aws:route53:::hostedzone/${id}`;
}

/** Another account's zone is denied, not missing: a client must not conclude that it is gone. */
export function zoneOf({ state, caller, log }: Call, id: string): ZoneEntry {
  const zone = state.zones.byId.get(id);
  if (!zone) throw new AwsError("NoSuchHostedZone", `No hosted zone found with ID: ${id}`, 404);
  if (zone.account !== caller.account) throw accessDenied(caller.arn, `route53:${log.action}`, zoneArn(id));
  return zone;
}

export function parameter(call: Call, name: string): string | undefined {
  return call.parameters.get(name) ?? undefined;
}

export function pageSize(call: Call, limit: number): number {
  const asked = parameter(call, "maxitems") ?? "100";
  checkField("MaxItems", asked, /^0*[1-9]\d*$/.test(asked));
  return Math.min(Number(asked), Math.floor(limit));
}
