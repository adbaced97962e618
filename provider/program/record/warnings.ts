// The warnings that a record shows on itself. What the provider prints appears on the stack instead.
import * as pulumi from "@pulumi/pulumi";
import { causeOf, onePerCause, type Said } from "../../base/alike";
import { ARGUMENT_SCHEMAS } from "../../dns/argument-schemas";
import { isUnlistedAwsHost } from "../../dns/aws-hosts";
import type { Declaration } from "../../dns/declaration";
import { belowDelegationMessage } from "../../dns/delegation";
import { hostnameOf } from "../../dns/targets";
import { containsUnknown } from "../../dns/unknown";
import { valueWarnings } from "../../dns/value-warnings";
import { withoutFallbacks } from "../../inspect/preview";
import { unpacked } from "../../lifecycle/packed";
import { noteSecrets, redact } from "../../lifecycle/redact";
import { HeldWarnings } from "../held-warnings";
import { liveWarnings, type Returned } from "./live-preview";
import { isMocked, perRun, returnedProperties } from "../sdk/internals";

interface RecordWarning extends Said {
  readonly resource: pulumi.Resource;
}

const PROPERTIES = [
  ...Object.keys(ARGUMENT_SCHEMAS),
  "__context",
  "__aws",
  "__hold",
  "__keep",
  "__dualStack",
  "__twin",
  "__former",
  "id",
  "status",
  "__state",
];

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
