// The user's code may rewrite a resource on its way to the engine, and so make an input secret after the constructor
// has seen it. The provider knows which inputs are secret only from `__context.secrets`.
import * as pulumi from "@pulumi/pulumi";
import { CallbackServer } from "@pulumi/pulumi/runtime/callbacks";
import { toEngine } from "../../dns/unknown";
import type { Context } from "../../lifecycle/inputs";
import { RECORD_TYPE } from "../../lifecycle/state";
import { isTransformed, peek, perRun, type ResourceInternals } from "./internals";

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

/** A record's options, with a transformation that follows all the others and lists what they have made secret. */
export function noticingSecrets(options: pulumi.CustomResourceOptions): pulumi.CustomResourceOptions {
  if (!isTransformed(options)) return options;
  let own: pulumi.Resource | undefined;
  // The SDK is going through the list as it grows. The resource's children inherit both, which leave them alone.
  const last: pulumi.ResourceTransformation = ({ resource, props, opts }) =>
    resource === own ? withSecretsListed({ props, opts }) : undefined;
  const first: pulumi.ResourceTransformation = ({ resource }) => {
    if (!own) (resource as ResourceInternals).__transformations?.push(last);
    own ??= resource;
    return undefined;
  };
  return { ...options, transformations: [first, ...(options.transformations ?? [])] };
}

const transformed = perRun(() => new Set<string>());

// The engine runs `transforms` after all that, and only it knows which reach a resource. The SDK registers each here,
// be it a resource's, a parent's or the stack's, and maybe before the first record is made.
const { registerTransform } = CallbackServer.prototype;
CallbackServer.prototype.registerTransform = function (transform) {
  const seen = transformed();
  return registerTransform.call(this, async (args) => {
    seen.add(`${args.type} ${args.name}`);
    const result = await transform(args);
    return result && args.type === RECORD_TYPE ? withSecretsListed(result) : result;
  });
};

/** Whether a resource that has been registered with these options has met `transformations` or `transforms`. */
export function wasTransformed(type: string, name: string, opts: pulumi.ResourceOptions): boolean {
  return isTransformed(opts) || transformed().has(`${type} ${name}`);
}
