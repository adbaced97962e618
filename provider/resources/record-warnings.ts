// The warnings that a record shows on itself. What the provider prints appears on the stack instead.
import * as pulumi from "@pulumi/pulumi";
import { isUnlistedAwsHost } from "../dns/aws-hosts";
import type { Declaration } from "../dns/declaration";
import { hostnameOf } from "../dns/targets";
import { containsUnknown, UNKNOWN } from "../dns/unknown";
import { checkedInputs, parseProps } from "../lifecycle/check";
import type { Inputs, Props } from "../lifecycle/inputs";
import { redact } from "../lifecycle/redact";
import type { Outputs, State } from "../lifecycle/state";
import type { RecordStatus } from "../lifecycle/status";
import { foresee, type Step } from "./live-preview";
import { isMocked, peek } from "./sdk-internals";

export interface Registered extends pulumi.CustomResource {
  readonly status: pulumi.Output<RecordStatus>;
  readonly __state: pulumi.Output<State>;
}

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

/** In a preview, the engine gives the outputs of a resource that stays the same, and the id of one that it updates. */
function stepOf(inputs: Inputs, id: unknown, status: unknown, state: State | undefined): Step {
  if (state) return { kind: "same", outputs: { ...inputs, status, __state: state } as Outputs };
  return typeof id === "string" && id !== "" && id !== UNKNOWN ? { kind: "update", token: id } : { kind: "create" };
}

export async function warnAbout(record: Registered, resolved: Promise<Props>, quiet: boolean): Promise<void> {
  // Whatever failed here has failed the registration too, and is reported there.
  const settled = await Promise.all([resolved, peek([record.id, record.status, record.__state])]).catch(
    () => undefined,
  );
  if (!settled) return;
  const [props, { value }] = settled;
  const [id, status, stored] = value as [unknown, unknown, State | string | undefined];
  const state = typeof stored === "object" ? stored : undefined;
  const parsed = parseProps(props);
  const checked = checkedInputs({}, props, parsed);
  const warnings = state?.notice ? [state.notice] : [];
  if (parsed.declaration && !containsUnknown(checked)) {
    const inputs = checked as unknown as Inputs;
    if (!inputs.__hold) warnings.push(...argumentWarnings(inputs, quiet));
    if (pulumi.runtime.isDryRun() && !isMocked())
      warnings.push(...(await foresee(inputs, stepOf(inputs, id, status, state))));
  }
  await Promise.all(warnings.map((warning) => pulumi.log.warn(redact(warning, checked), record)));
}
