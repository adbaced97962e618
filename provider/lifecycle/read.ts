// Refresh. The outputs keep what was declared, so that the next refresh has it to compare with; the inputs show
// what is live, since those are what the engine's display compares.
import type { Declaration } from "../dns/declaration";
import type { RecordSet } from "../dns/record-set";
import { defined } from "../base/defined";
import { valueSet } from "../dns/values";
import { asArgument } from "../dns/value-arguments";
import { setsOf } from "../ownership/claim";
import type { NameView } from "../ownership/name-view";
import { inspect, writtenBy, type Finding } from "../ownership/drift";
import type { Account, Accounts } from "../reconcile/account";
import { findDelegation } from "../reconcile/delegation";
import { isZoneGone } from "../route53/errors";
import { hasLostCheck } from "./health-checks";
import { CONTENT_KEYS, omit, requestOf, wantIn } from "./inputs";
import { redact } from "./redact";
import { withSecretInputsMarked } from "./secret-outputs";
import { inputsOf, type Outputs } from "./state";
import { interimIn } from "./stored";

interface Refreshed {
  readonly outputs: Pick<Outputs, "drift" | "__state">;
  readonly inputs: object;
}

export function findingFor(outputs: Outputs, view: NameView): Finding {
  const { status, __state: state } = outputs;
  // Every `up` tries a blocked record again anyway.
  if (status === "blocked") return { kind: "same" };
  return inspect(
    view,
    { ...requestOf(outputs, state.zone, state.token), written: state.written },
    status === "unmanaged",
  );
}

/** The live alias, with no more fields than it takes to show how it differs. */
function liveAlias(
  { alias }: RecordSet,
  declared: Declaration["alias"],
  wanted: RecordSet | undefined,
): object | undefined {
  if (!alias || !declared) return alias;
  const shown = ([key, value]: [string, unknown]): boolean =>
    key in declared || value !== (wanted?.alias as Record<string, unknown> | undefined)?.[key];
  return Object.fromEntries(Object.entries(alias).filter(shown));
}

/** The arguments that would declare what is live. */
function liveArguments(outputs: Outputs, live: readonly RecordSet[]): object {
  const set = live.find(({ type }) => type === outputs.type) ?? live[0];
  const routing =
    set?.routing && outputs.healthCheck ? omit(set.routing, (key) => key === "healthCheckId") : set?.routing;
  const settings = set && { ttl: live.find(({ ttl }) => ttl !== outputs.ttl)?.ttl ?? set.ttl, routing };
  if (outputs.targets) {
    return { ...settings, targets: valueSet(live.flatMap(({ values, alias }) => values ?? alias?.dnsName ?? [])) };
  }
  if (!set) return { values: undefined, alias: undefined };
  const [wanted] = wantIn(outputs, outputs.__state.zone).sets;
  const values = set.values?.map((value) => asArgument(set.type, value));
  return { ...settings, type: set.type, values, alias: liveAlias(set, outputs.alias, wanted) };
}

/** A record that is gone stays in state while it may have a check, which only its update or its delete would end. */
async function withCheckFinding(account: Account, stored: Outputs, view: NameView): Promise<Finding> {
  const finding = findingFor(stored, view);
  const { name, __state: state } = stored;
  if (!state.checks || finding.kind === "drift") return finding;
  if (finding.kind === "gone") return { kind: "drift", live: [], description: `${name} is gone, or is another's now.` };
  if (!(await hasLostCheck(account, stored))) return finding;
  const description = `The health check of ${name} has been deleted or changed.`;
  return { kind: "drift", live: wantIn(stored, state.zone).sets, description };
}

/** Undefined where the record is gone. A failure to look is an error, never "gone". */
export async function refresh(accounts: Pick<Accounts, "get">, stored: Outputs): Promise<Refreshed | undefined> {
  const { name, __state: state, __context: context } = stored;
  const account = await accounts.get(state.connection);
  const records = account.records(state.zone);
  let view: NameView;
  let delegation: string | undefined;
  try {
    delegation = await findDelegation(records, name, setsOf(wantIn(stored, state.zone)));
    view = await records.view(name);
  } catch (error) {
    if (isZoneGone(error)) return undefined;
    throw error;
  }
  const finding = await withCheckFinding(account, stored, view);
  if (finding.kind === "gone") return undefined;
  const interim = interimIn(state, view);
  const __state = defined({ ...state, delegation, interim, written: writtenBy(view, state.token) ?? state.written });
  const outputs = { ...omit(stored, (key) => key === "drift"), __state };
  const declared = inputsOf(stored);
  if (finding.kind !== "drift") return { outputs, inputs: declared };
  const inputs = defined({ ...declared, ...liveArguments(stored, finding.live) });
  if (!context.secrets) {
    const __declared = omit(declared, (key) => !CONTENT_KEYS.includes(key));
    return {
      outputs: { ...outputs, drift: finding.description },
      inputs: withSecretInputsMarked({ ...inputs, __declared }),
    };
  }
  // The engine keeps a secret one only under the key that it had, so only those keys can show what is live.
  const shown = omit(inputs, (key) => !(key in declared) || (key === "values" && inputs.values?.length === 0));
  const drift = redact(`${name} differs from what is declared.`, stored);
  return { outputs: { ...outputs, drift }, inputs: { ...declared, ...shown } };
}
