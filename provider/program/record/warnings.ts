// The warnings that a record shows on itself. Only the program can put one there: what the provider prints appears on
// the stack instead.
import * as pulumi from "@pulumi/pulumi";
import { causeOf, onePerCause, type Said } from "../../base/alike";
import { previewDeadlineMs } from "../../base/deadlines";
import { UserError } from "../../base/errors";
import { ARGUMENT_SCHEMAS } from "../../dns/argument-schemas";
import { isUnlistedAwsHost } from "../../dns/aws-hosts";
import type { Declaration } from "../../dns/declaration";
import { belowDelegationMessage } from "../../dns/delegation";
import { CHECKED_TYPES } from "../../dns/health-check";
import { hostnameOf } from "../../dns/address";
import { containsUnknown } from "../../dns/unknown";
import { valueWarnings } from "../../dns/value-warnings";
import { selectorOf } from "../../dns/zone";
import { withPlaceholders } from "../../inspect/diff/shown";
import { driftWarnings, NEW, planWarnings, withoutFallbacks } from "../../inspect/preview";
import { connectionOf, requestOf, type Inputs } from "../../lifecycle/inputs";
import { unpacked } from "../../lifecycle/packed";
import { MAY_REFUSE } from "../../lifecycle/phrases";
import { noteSecrets, redact } from "../../lifecycle/redact";
import type { Outputs } from "../../lifecycle/state";
import { setsOf } from "../../ownership/claim";
import type { Accounts } from "../../reconcile/account";
import { findDelegation } from "../../reconcile/delegation";
import { connectionKey } from "../../route53/connection";
import { isZoneGone, Route53Error } from "../../route53/errors";
import { AmbiguousZoneError } from "../../route53/zone-directory";
import { HeldWarnings } from "../held-warnings";
import { isMocked, perRun, returnedProperties } from "../sdk/internals";
import { stackId } from "../sdk/default-providers";
import { stackAccounts } from "./stack-account";

/** In a preview, the engine gives the outputs of a resource that stays the same, and the id of one that it updates. */
type Returned = Inputs & Partial<Outputs> & { readonly id?: string };

interface RecordWarning extends Said {
  readonly resource: pulumi.Resource;
}

const HIDDEN = ["__context", "__aws", "__hold", "__keep", "__dualStack", "__twin", "__former", "__state"];
const PROPERTIES = [...Object.keys(ARGUMENT_SCHEMAS), ...HIDDEN, "id", "status"];

function argumentWarnings({ name, targets, whenEmpty, preferCname }: Declaration, quiet: boolean): string[] {
  const hostname = hostnameOf(targets ?? []);
  if (hostname && isUnlistedAwsHost(hostname) && !preferCname) {
    return [
      `${name} is a CNAME, not an alias: the hosted zone id of ${hostname} is not known to this version. ` +
        "Upgrade pulumi-kube-route53, or use `type` and `alias` with `alias.hostedZoneId`.",
    ];
  }
  if (targets?.length !== 0 || whenEmpty || quiet) return [];
  return [
    `${name} has no targets yet, so nothing new is published, and what is there stays. Run \`pulumi up --refresh\` ` +
      'once the address exists. If no targets should remove the record, set `whenEmpty: "withdraw"`.',
  ];
}

/** What can be said with no look at the zone. */
function offlineWarnings(record: Returned, quiet: boolean): string[] {
  const { name, targets, type, values, whenEmpty, __hold: hold, __state: state } = record;
  return [
    ...(state?.notice ? [state.notice] : []),
    // A preview looks at the zone itself.
    ...(state?.delegation && !pulumi.runtime.isDryRun() ? [belowDelegationMessage(name, state.delegation)] : []),
    ...(hold || containsUnknown([name, targets]) ? [] : argumentWarnings(record, quiet)),
    ...(hold || containsUnknown([name, type, values, whenEmpty]) ? [] : valueWarnings(record)),
  ];
}

const run = perRun(() => ({ accounts: stackAccounts(previewDeadlineMs), unreachable: new Set<string>() }));

/** A read-only look at the live zone, for what `up` will meet there. */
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
async function liveWarnings(record: Returned): Promise<string[]> {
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

/** It goes by what the engine returns, not by the arguments: transformations and `ignoreChanges` lie in between. */
async function warningsOf(resource: pulumi.CustomResource, quiet: boolean): Promise<RecordWarning[]> {
  // A registration that failed has been reported already.
  const returned = await returnedProperties(resource, PROPERTIES).catch((): Record<string, unknown> => ({}));
  if (returned.name === undefined || returned.__keep) return [];
  // `up` has skipped it, or failed on it, and returns its arguments with holes. The real cause is reported elsewhere.
  if (!pulumi.runtime.isDryRun() && !isMocked() && returned.status === undefined) return [];
  const record = unpacked(returned) as unknown as Returned;
  // A neighbour's warning may quote what this record has published.
  noteSecrets(record);
  const previews = pulumi.runtime.isDryRun() && !isMocked();
  const warnings = [...offlineWarnings(record, quiet), ...(previews ? await liveWarnings(record) : [])];
  const shown = previews ? warnings.map(withoutFallbacks) : warnings;
  const subject = record.__context.secrets ? undefined : record.name;
  return shown.map((message) => ({ resource, subject, message: redact(message, record) }));
}

function say(warnings: readonly RecordWarning[]): void {
  for (const { message, resource } of onePerCause(warnings)) void pulumi.log.warn(message, resource);
}

const held = perRun(() => new HeldWarnings<RecordWarning>(causeOf, say));

export function warnAbout(resource: pulumi.CustomResource, quiet: boolean): Promise<void> {
  return held().add(warningsOf(resource, quiet));
}
