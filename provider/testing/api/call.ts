import { checkField } from "../schema";
import type { Caller, EmulatorState } from "../state";
import type { LoggedRequest } from "../types";
import type { Element } from "./xml";

/** One request, as an action's handler sees it. */
export interface Call {
  readonly state: EmulatorState;
  readonly caller: Caller;
  /** The id in the path, of a zone, a change or a health check; empty where there is none. */
  readonly id: string;
  /** Route 53's query string, or STS's form. */
  readonly parameters: Readonly<Record<string, string | undefined>>;
  readonly body?: Element;
  readonly log: LoggedRequest;
  /** The handler sets it to the id of a resource that it has created. */
  created?: string;
}

/** Handlers by the name of their action. Each gives the content of its response. */
export type Actions = Readonly<Record<string, (call: Call) => Element>>;

export function pageSize({ parameters: { maxitems = "100" } }: Call, limit: number): number {
  checkField("MaxItems", maxitems, /^0*[1-9]\d*$/.test(maxitems));
  return Math.min(Number(maxitems), Math.floor(limit));
}
