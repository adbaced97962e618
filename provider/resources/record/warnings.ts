// The warnings that a record shows on itself. What the provider prints appears on the stack instead.
import * as pulumi from "@pulumi/pulumi";
import { ARGUMENT_SCHEMAS } from "../../dns/argument-schemas";
import { isUnlistedAwsHost } from "../../dns/aws-hosts";
import type { Declaration } from "../../dns/declaration";
import { hostnameOf } from "../../dns/targets";
import { containsUnknown } from "../../dns/unknown";
import type { Inputs } from "../../lifecycle/inputs";
import { redact } from "../../lifecycle/redact";
import type { Outputs } from "../../lifecycle/state";
import { foresee, type Step } from "./live-preview";
import { isMocked, returnedProperties } from "../runtime/sdk-internals";

const PROPERTIES = [
  ...Object.keys(ARGUMENT_SCHEMAS),
  "__context",
  "__aws",
  "__hold",
  "__dualStack",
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

/** In a preview, the engine gives the outputs of a resource that stays the same, and the id of one that it updates. */
function stepOf({ id, __state: state }: Partial<Outputs> & { readonly id?: string }): Step {
  if (state) return "same";
  return id && !containsUnknown(id) ? { token: id } : "create";
}

/** It goes by what the engine returns, not by the arguments: transformations and `ignoreChanges` lie in between. */
export async function warnAbout(record: pulumi.CustomResource, quiet: boolean): Promise<void> {
  // A registration that failed has been reported already.
  const { id, ...returned } = await returnedProperties(record, PROPERTIES).catch((): Record<string, unknown> => ({}));
  if (returned.name === undefined) return;
  const outputs = returned as unknown as Inputs & Partial<Outputs>;
  const warnings = outputs.__state?.notice ? [outputs.__state.notice] : [];
  if (!outputs.__hold && !containsUnknown([outputs.name, outputs.targets]))
    warnings.push(...argumentWarnings(outputs, quiet));
  if (pulumi.runtime.isDryRun() && !isMocked())
    warnings.push(...(await foresee(outputs, stepOf({ ...outputs, id: id as string }))));
  await Promise.all(warnings.map((warning) => pulumi.log.warn(redact(warning, outputs), record)));
}
