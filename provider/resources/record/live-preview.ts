// During a preview, a read-only look at the live zone for what `up` will meet there. It runs in the program,
// since only the program can put a warning on a resource.
import * as pulumi from "@pulumi/pulumi";
import { UserError } from "../../base/errors";
import { describeSets } from "../../dns/record-set";
import { familyOf } from "../../dns/record-type";
import { containsUnknown } from "../../dns/unknown";
import { describeZone, selectorOf } from "../../dns/zone";
import { connectionOf, omit, requestOf, type Inputs } from "../../lifecycle/inputs";
import { blockedNotice, unmanagedNotice, UNREADABLE } from "../../lifecycle/notices";
import { findingFor } from "../../lifecycle/read";
import { redact } from "../../lifecycle/redact";
import type { Outputs } from "../../lifecycle/state";
import { inTheWayOf } from "../../ownership/adoption";
import type { NameView } from "../../ownership/name-view";
import type { Accepted, PutRequest } from "../../ownership/plan";
import { planPut } from "../../ownership/plan-put";
import { canMerge, isUnion } from "../../ownership/published";
import { describeWarning } from "../../ownership/warnings";
import type { Accounts } from "../../reconcile/account";
import { previewDeadlineMs } from "../../base/deadlines";
import { connectionKey } from "../../route53/connection";
import { isZoneGone, Route53Error } from "../../route53/errors";
import { AmbiguousZoneError } from "../../route53/zone-directory";
import { perRun } from "../runtime/sdk-internals";
import { stackAccounts } from "./stack-account";

/** What the engine means to do with a record: create it, leave it, or update the one with this token. */
export type Step = "create" | "same" | { readonly token: string };

const run = perRun(() => ({ accounts: stackAccounts(previewDeadlineMs), unreachable: new Set<string>() }));

function driftWarnings(outputs: Outputs, view: NameView): string[] {
  const finding = findingFor(outputs, view);
  if (finding.kind === "same") return [];
  const fix = "A plain `pulumi up` leaves it so; run `pulumi up --refresh`.";
  if (finding.kind === "drift") {
    return [`${view.name} has drifted. ${outputs.__context.secrets ? "" : `${finding.description} `}${fix}`];
  }
  return [`${view.name} is gone from ${describeZone(view.zone)}, or another resource holds it now. ${fix}`];
}

function adoptionWarnings(inputs: Inputs, request: PutRequest, view: NameView, plan: Accepted): string[] {
  if (plan.adopted.length === 0) return [];
  const replaces = plan.changes.some(({ action, name }) => action === "DELETE" && name === view.name);
  const effect = replaces ? "It is overwritten" : "It stays as it is";
  const found = inputs.__context.secrets ? "" : `, which holds ${describeSets(plan.adopted)}`;
  const { shared, sets } = request.want;
  const joins = shared && plan.adopted.every((set) => sets.some((ours) => isUnion(ours) && canMerge(ours, set)));
  const warning =
    joins && replaces
      ? `\`pulumi up\` will add this resource's values to ${view.name}${found}. What is there stays.`
      : `\`pulumi up\` will adopt ${view.name}${found}. ${effect}, and this resource holds it from then on.`;
  const left = view.sets.find(
    (set) =>
      familyOf(set.type) === "A" &&
      set.routing?.setIdentifier === request.want.setIdentifier &&
      inTheWayOf(request.want, [set]).length === 0,
  );
  if (!left || !inputs.targets || containsUnknown(inputs.targets)) return [warning];
  return [
    warning,
    `${view.name} also has an ${left.type} record, which these targets do not replace. If it is stale, delete it.`,
  ];
}

function planWarnings(inputs: Inputs, request: PutRequest, view: NameView, step: Step): string[] {
  const plan = planPut(view, request, "preview");
  if (plan.kind === "accepted")
    return [
      ...adoptionWarnings(inputs, request, view, plan),
      ...plan.warnings.map((warning) => describeWarning(view.name, warning)),
    ];
  // For an update the engine does not show state, which may say that the record is ours to mark again.
  if (plan.kind === "unmanaged") return step === "create" ? [unmanagedNotice(view)] : [];
  if (containsUnknown(inputs)) {
    // Whether it can join a shared set depends on what it turns out to be.
    if (request.want.shared && view.markerSets.length > 0) return [];
    return [
      `The values of ${view.name} are not known yet, but \`pulumi up\` is likely to refuse them. ${plan.message}`,
    ];
  }
  return [
    inputs.onConflict
      ? blockedNotice(view.name, plan.message)
      : `\`pulumi up\` will refuse this record. ${plan.message}`,
  ];
}

/** Where values are unknown, a stand-in that equals nothing finds what is in their way. */
function withStandIn(inputs: Inputs): Inputs {
  const { type, values, alias, targets } = inputs;
  if (!containsUnknown([type, values, alias, targets, inputs.ttl, inputs.__hold])) return inputs;
  const known = omit(inputs, (key) => ["alias", "targets", "ttl", "__hold"].includes(key)) as unknown as Inputs;
  return { ...known, type: type === undefined || containsUnknown(type) ? "A" : type, values: ["unknown"] };
}

async function look(accounts: Accounts, inputs: Inputs, step: Step): Promise<string[]> {
  const account = await accounts.get(connectionOf(inputs));
  if (step === "same") {
    const outputs = inputs as Outputs;
    return driftWarnings(outputs, await account.records(outputs.__state.zone).view(inputs.name));
  }
  const zone = await account.zones.find(selectorOf(inputs.zone), inputs, false);
  const request = requestOf(withStandIn(inputs), zone, step === "create" ? "preview" : step.token);
  return planWarnings(inputs, request, await account.records(zone).view(inputs.name, request), step);
}

/** The warnings for one record. Where the zone cannot be read, the stack gets one warning and the preview goes on. */
export async function foresee(inputs: Inputs, step: Step): Promise<string[]> {
  const { name, zone, aws, owner, adopt, shared, routing } = inputs;
  if (containsUnknown([name, zone, aws, owner, adopt, shared, routing])) return [];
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
    const warning = `${UNREADABLE}, so it cannot warn of conflicts or drift. ${error.message}`;
    if (unreachable.size === 0) void pulumi.log.warn(redact(warning, inputs));
    unreachable.add(key);
    return [];
  }
}
