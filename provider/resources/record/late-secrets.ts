// The provider knows which inputs are secret only from `__context.secrets`. An input may become one after the
// constructor has seen it.
import * as pulumi from "@pulumi/pulumi";
import { CONTENT_KEYS, type Context } from "../../lifecycle/inputs";
import { peek, transformLast } from "../runtime/sdk-internals";

async function contextWithSecrets({ __context: given, ...props }: pulumi.Inputs): Promise<Context> {
  const context = (await peek(given)).value as Context;
  const keys = await Promise.all(
    Object.entries(props).map(async ([key, input]) => ((await peek(input)).secret ? key : [])),
  );
  const secrets = [...new Set([...(context.secrets ?? []), ...keys.flat()])].sort();
  return secrets.length > 0 ? { ...context, secrets } : context;
}

/** The options, such that the context also lists what `transformations` make secret. */
export function noticingSecrets(options: pulumi.CustomResourceOptions): pulumi.CustomResourceOptions {
  return transformLast(options, ({ props, opts }) => ({
    props: { ...props, __context: contextWithSecrets(props) },
    opts,
  }));
}

/** The arguments that the engine has returned as secrets, and that the context could not list: `transforms` run last. */
export async function unlistedSecrets(
  record: pulumi.Resource,
  returned: object,
  { secrets = [] }: Context,
): Promise<string[]> {
  const outputs = record as unknown as Record<string, pulumi.Output<unknown>>;
  const keys = ["name", ...CONTENT_KEYS].filter((key) => key in returned && !secrets.includes(key));
  const found = await Promise.all(keys.map((key) => pulumi.isSecret(outputs[key] as pulumi.Output<unknown>)));
  return keys.filter((_, index) => found[index]);
}
