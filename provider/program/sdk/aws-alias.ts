import * as pulumi from "@pulumi/pulumi";
import { AWS_RECORD_TYPE } from "../../dns/aws-record";
import { defined } from "../../base/defined";
import type { ResourceInternals } from "./internals";
import { stackId } from "./default-providers";

/**
 * The options of a record that succeeds the `aws.route53.Record` of its name and parent, under its other aliases too.
 * The engine refuses such an alias while the program still declares that resource, as it may for another record.
 */
export function succeedingAwsRecord(name: string, opts: pulumi.CustomResourceOptions): pulumi.CustomResourceOptions {
  const parent = (opts.parent ?? pulumi.runtime.getStackResource()) as ResourceInternals | undefined;
  const isNamesake = (child: object): boolean => {
    const { __name, __pulumiType } = child as ResourceInternals;
    return __name === name && __pulumiType === AWS_RECORD_TYPE;
  };
  // The record waits for the stack's id anyway, and meanwhile the program makes the rest of its resources.
  const type = stackId().then(() =>
    [...(parent?.__childResources ?? [])].some(isNamesake) ? undefined : AWS_RECORD_TYPE,
  );
  const { aliases = [] } = opts;
  const asAws = [{}, ...aliases].map(async (input) => {
    const [alias, awsType] = [await input, await type];
    return typeof alias === "string" || pulumi.Output.isInstance(alias) ? alias : defined({ type: awsType, ...alias });
  });
  return { ...opts, aliases: [...aliases, ...(asAws as Promise<pulumi.Alias>[])] };
}
