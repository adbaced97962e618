// The provider knows which inputs are secret only from `__context.secrets`. An input may become one after the
// constructor has seen it.
import * as pulumi from "@pulumi/pulumi";
import { CallbackServer } from "@pulumi/pulumi/runtime/callbacks";
import { toEngine } from "../../dns/unknown";
import type { Context } from "../../lifecycle/inputs";
import { RECORD_TYPE } from "../../lifecycle/state";
import { peek, transformLast } from "./internals";

async function contextWithSecrets({ __context: given, ...props }: pulumi.Inputs): Promise<Context> {
  const context = toEngine((await peek(given)).value as Context);
  const keys = await Promise.all(
    Object.entries(props).map(async ([key, input]) => ((await peek(input)).secret ? key : [])),
  );
  const secrets = [...new Set([...(context.secrets ?? []), ...keys.flat()])].sort();
  return secrets.length > 0 ? { ...context, secrets } : context;
}

function withSecretsListed<T extends { props: pulumi.Inputs }>(result: T): T {
  return { ...result, props: { ...result.props, __context: contextWithSecrets(result.props) } };
}

/** The options, such that the context also lists what `transformations` make secret. */
export function noticingSecrets(options: pulumi.CustomResourceOptions): pulumi.CustomResourceOptions {
  return transformLast(options, ({ props, opts }) => withSecretsListed({ props, opts }));
}

// The engine runs `transforms` after all that, and a resource cannot add one that comes last. The SDK registers each
// here, be it a resource's, a parent's or the stack's, and maybe before the first record is made.
const { registerTransform } = CallbackServer.prototype;
CallbackServer.prototype.registerTransform = function (transform) {
  return registerTransform.call(this, async (args) => {
    const result = await transform(args);
    return result && args.type === RECORD_TYPE ? withSecretsListed(result) : result;
  });
};
