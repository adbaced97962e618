// During a preview, a read-only look at the live zone for what `up` will meet there. It runs in the program,
// since only the program can put a warning on a resource.
import * as pulumi from "@pulumi/pulumi";
import { UserError } from "../dns/errors";
import { describeSets } from "../dns/record-set";
import { describeZone, selectorOf } from "../dns/zone";
import { connectionOf, requestOf, type Inputs } from "../lifecycle/inputs";
import { blockedNotice, unmanagedNotice } from "../lifecycle/notices";
import { findingFor } from "../lifecycle/read";
import { redact } from "../lifecycle/redact";
import type { Outputs } from "../lifecycle/state";
import type { NameView } from "../ownership/holdings";
import type { PutRequest } from "../ownership/plan";
import { planPut } from "../ownership/plan-put";
import { Accounts } from "../route53/account";
import { previewDeadlineMs } from "../route53/clock";
import { connectionKey } from "../route53/connection";
import { isZoneGone, Route53Error } from "../route53/errors";
import { AmbiguousZoneError } from "../route53/zone-directory";
import { perRun } from "./sdk-internals";

/** What the engine means to do with a record. */
export type Step =
  | { readonly kind: "create" }
  | { readonly kind: "update"; readonly token: string }
  | { readonly kind: "same"; readonly outputs: Outputs };

const run = perRun(() => ({ accounts: new Accounts(previewDeadlineMs), unreachable: new Set<string>() }));

function driftWarnings(outputs: Outputs, view: NameView): string[] {
  const finding = findingFor(outputs, view);
  if (finding.kind === "same") return [];
  const fix = "A plain `pulumi up` leaves it so; run `pulumi up --refresh`.";
  if (finding.kind === "drift") {
    return [`${view.name} has drifted. ${outputs.__context.secrets ? "" : `${finding.description} `}${fix}`];
  }
  return [`${view.name} is gone from ${describeZone(view.zone)}, or another resource holds it now. ${fix}`];
}

function planWarnings(inputs: Inputs, request: PutRequest, view: NameView, step: Step): string[] {
  const plan = planPut(view, request, "preview");
  if (plan.kind === "refused") {
    return [
      inputs.onConflict
        ? blockedNotice(view.name, plan.message)
        : `\`pulumi up\` will refuse this record. ${plan.message}`,
    ];
  }
  // For an update the engine does not show state, which may say that the record is ours to mark again.
  if (plan.kind === "unmanaged") return step.kind === "create" ? [unmanagedNotice(view)] : [];
  if (plan.adopted.length === 0) return [...plan.notices];
  const replaced = plan.changes
    .filter(({ action, name }) => action === "DELETE" && name === view.name)
    .map(({ set }) => set);
  const effect =
    replaced.length === 0 ? "It stays as it is" : `It ${request.want.shared ? "changes" : "is overwritten"}`;
  const found = inputs.__context.secrets ? "" : `, which holds ${describeSets(plan.adopted)}`;
  return [
    `\`pulumi up\` will adopt ${view.name}${found}. ${effect}, and this resource holds it from then on.`,
    ...plan.notices,
  ];
}

async function look(accounts: Accounts, inputs: Inputs, step: Step): Promise<string[]> {
  const account = await accounts.get(connectionOf(inputs));
  if (step.kind === "same")
    return driftWarnings(step.outputs, await account.records(step.outputs.__state.zone).view(inputs.name));
  const zone = await account.zones.find(selectorOf(inputs.zone), inputs.name, false);
  const request = requestOf(inputs, zone, step.kind === "update" ? step.token : "preview");
  return planWarnings(inputs, request, await account.records(zone).view(inputs.name, request), step);
}

/** The warnings for one record. Where the zone cannot be read, the stack gets one warning and the preview goes on. */
export async function foresee(inputs: Inputs, step: Step): Promise<string[]> {
  const { accounts, unreachable } = run();
  const key = `${connectionKey(connectionOf(inputs))} ${JSON.stringify(inputs.zone)}`;
  if (unreachable.has(key)) return [];
  try {
    return await look(accounts, inputs, step);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    // `check` has reported a tie, unless the record exists and keeps its zone.
    if (error instanceof AmbiguousZoneError) return [];
    if (!(error instanceof Route53Error) || isZoneGone(error)) return [`${inputs.name}: ${error.message}`];
    const warning = `This preview could not read the live zone, so it cannot warn of conflicts or drift. ${error.message}`;
    if (unreachable.size === 0) void pulumi.log.warn(redact(warning, inputs));
    unreachable.add(key);
    return [];
  }
}
