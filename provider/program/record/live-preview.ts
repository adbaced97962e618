// During a preview, a read-only look at the live zone for what `up` will meet there. It runs in the program,
// since only the program can put a warning on a resource.
import * as pulumi from "@pulumi/pulumi";
import { previewDeadlineMs } from "../../base/deadlines";
import { UserError } from "../../base/errors";
import { belowDelegationMessage } from "../../dns/delegation";
import { CHECKED_TYPES } from "../../dns/health-check";
import { containsUnknown } from "../../dns/unknown";
import { selectorOf } from "../../dns/zone";
import { connectionOf, requestOf, type Inputs } from "../../lifecycle/inputs";
import { driftWarnings, NEW, planWarnings } from "../../inspect/preview";
import { MAY_REFUSE } from "../../lifecycle/phrases";
import { redact } from "../../lifecycle/redact";
import { withPlaceholders } from "../../inspect/diff/shown";
import type { Outputs } from "../../lifecycle/state";
import { setsOf } from "../../ownership/claim";
import type { Accounts } from "../../reconcile/account";
import { findDelegation } from "../../reconcile/delegation";
import { connectionKey } from "../../route53/connection";
import { isZoneGone, Route53Error } from "../../route53/errors";
import { AmbiguousZoneError } from "../../route53/zone-directory";
import { perRun } from "../sdk/internals";
import { stackId } from "../sdk/stack-id";
import { stackAccounts } from "./stack-account";

/** In a preview, the engine gives the outputs of a resource that stays the same, and the id of one that it updates. */
export type Returned = Inputs & Partial<Outputs> & { readonly id?: string };

const run = perRun(() => ({ accounts: stackAccounts(previewDeadlineMs), unreachable: new Set<string>() }));

async function look(accounts: Accounts, { id, ...inputs }: Returned): Promise<string[]> {
  const { name, __state: state } = inputs;
  const account = await accounts.get(connectionOf(inputs));
  const zone = state?.zone ?? (await account.zones.find(selectorOf(inputs.zone), inputs, false));
  const records = account.records(zone);
  // Which checks it will get is not known, but no set that is there without them is equal to it.
  const checks = inputs.healthCheck && Object.fromEntries(CHECKED_TYPES.map((type) => [type, "of its own"]));
  const shown = { ...withPlaceholders(inputs), __state: { checks } };
  const request = requestOf(shown, zone, id && !containsUnknown(id) ? id : NEW, await stackId());
  const delegation = await findDelegation(records, name, setsOf(request.want));
  const warnings = state
    ? driftWarnings(inputs as Outputs, await records.view(name))
    : planWarnings(inputs, request, await records.view(name, request));
  return delegation ? [...warnings, belowDelegationMessage(name, delegation)] : warnings;
}

/** The warnings for one record. Where the zone cannot be read, the stack gets one warning and the preview goes on. */
export async function liveWarnings(record: Returned): Promise<string[]> {
  const { name, type, zone, aws, owner, adopt, shared, routing } = record;
  if (containsUnknown([name, type, zone, aws, record.__aws, owner, adopt, shared, routing])) return [];
  const { accounts, unreachable } = run();
  const key = `${connectionKey(connectionOf(record))} ${JSON.stringify(zone)}`;
  if (unreachable.has(key)) return [];
  try {
    return await look(accounts, record);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    // `check` has reported a tie, unless the record exists and keeps its zone.
    if (error instanceof AmbiguousZoneError) return [];
    if (!(error instanceof Route53Error) || isZoneGone(error)) {
      // A record that stays the same is not written, so it cannot be refused.
      return [`${record.__state ? "" : `${MAY_REFUSE} `}${name}: ${error.message}`];
    }
    const message = `This preview could not read the live zone, so it cannot warn of conflicts or drift. ${error.message}`;
    if (unreachable.size === 0) void pulumi.log.warn(redact(message, record));
    unreachable.add(key);
    return [];
  }
}
