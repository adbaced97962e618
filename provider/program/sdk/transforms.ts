// Whether the user's code may rewrite a resource on its way to the engine. Like internals.ts, this relies on what the
// SDK does not promise.
import type * as pulumi from "@pulumi/pulumi";
import { CallbackServer } from "@pulumi/pulumi/runtime/callbacks";
import { perRun, transformLast } from "./internals";

const transformed = perRun(() => new Set<string>());

// Only the engine knows which `transforms` reach a resource: its own, its parents' and the stack's.
const { registerTransform } = CallbackServer.prototype;
CallbackServer.prototype.registerTransform = function (transform) {
  const seen = transformed();
  return registerTransform.call(this, (args) => {
    seen.add(`${args.type} ${args.name}`);
    return transform(args);
  });
};

/** Whether a resource that has been registered with these options has met `transformations` or `transforms`. */
export function wasTransformed(type: string, name: string, opts: pulumi.ResourceOptions): boolean {
  return transformLast(opts, () => undefined) !== opts || transformed().has(`${type} ${name}`);
}
