// The inputs in which a component's records differ. A run gives them to a child, and the watcher to the provider.
import { defined } from "../../base/defined";
import type { RecordOutcome } from "../../kubernetes/decide/outcome";
import type { Remembered } from "../../kubernetes/guard/remembered";

export interface OwnInputs {
  readonly values: Readonly<Record<string, unknown>>;
  /** The keys of those that are secret. */
  readonly secrets: readonly string[];
}

export const CONTENT_ARGUMENTS = [
  "type",
  "values",
  "alias",
  "targets",
  "ttl",
  "routing",
  "healthCheck",
  "ipv6",
  "preferCname",
  "whenEmpty",
];

export function ownInputs(remembered: Remembered, { draft, routing, healthCheck, secret }: RecordOutcome): OwnInputs {
  const { hostname: name, type, setIdentifier, secret: secretName } = remembered;
  const args: Readonly<Record<string, unknown>> = draft?.args ?? { routing, healthCheck: routing && healthCheck };
  // A loop, since the watcher runs this for every record at each change.
  const content: Record<string, unknown> = {};
  for (const key of CONTENT_ARGUMENTS) if (args[key] !== undefined) content[key] = args[key];
  const naming = defined({ name, __hold: draft ? undefined : defined({ type, setIdentifier }) });
  return {
    values: Object.assign({}, content, naming, draft?.dualStack && { __dualStack: true }),
    secrets: [...(secret ? Object.keys(content) : []), ...(secretName ? Object.keys(naming) : [])],
  };
}
