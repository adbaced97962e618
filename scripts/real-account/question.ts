// A question about Route 53 is an experiment. Its answer says what was seen, and draws no conclusion.
import type { ResourceRecordSet } from "@aws-sdk/client-route-53";
import { messageOf } from "../../provider/base/errors";
import { set } from "./changes";
import { codeOf, type Sandbox } from "./sandbox";

export interface Permissions {
  /** Whether the account's rate limit may be used up, which holds back changes to its other zones too. */
  readonly throttle?: boolean;
  /** Hostnames of the user's own VPC endpoints and API Gateway domains. */
  readonly aliasTarget?: readonly string[];
}

export interface Question {
  readonly text: string;
  /** `name` is new, and the question's own. */
  ask(zone: Sandbox, name: string, permissions: Permissions): Promise<string>;
}

/** The experiment cannot be made here. The message says why. */
export class Unanswerable extends Error {}

export const address = (name: string, value = "192.0.2.1", extra = {}): ResourceRecordSet =>
  set(name, "A", value, extra);

/** The errors that judge a request. Any other, such as a denial or a lost connection, says nothing of it. */
const REFUSALS = ["InvalidChangeBatch", "InvalidInput", "HealthCheckInUse", "NoSuchHealthCheck"];

/** Route 53's reason for refusing a request, or undefined if it took it. */
export async function refusalOf(request: Promise<unknown>): Promise<string | undefined> {
  try {
    await request;
    return undefined;
  } catch (error) {
    if (!REFUSALS.includes(codeOf(error))) throw error;
    return `${codeOf(error)} ${messageOf(error)}`;
  }
}

export async function outcomeOf(request: Promise<unknown>): Promise<string> {
  const refusal = await refusalOf(request);
  return refusal === undefined ? "Accepted." : `Refused: ${refusal}`;
}

export async function answer(question: Question, zone: Sandbox, permissions: Permissions): Promise<string> {
  try {
    return await question.ask(zone, zone.newName(), permissions);
  } catch (error) {
    const reason =
      error instanceof Unanswerable ? error.message : `It failed with ${codeOf(error)}: ${messageOf(error)}`;
    return `Not answered. ${reason}`;
  }
}
