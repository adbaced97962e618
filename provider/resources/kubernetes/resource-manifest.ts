// What a resource of `@pulumi/kubernetes` says of its object.
import type * as pulumi from "@pulumi/pulumi";
import { UNKNOWN } from "../../dns/unknown";
import { at } from "../../kubernetes/manifest";
import { peek } from "../runtime/sdk-internals";
import { unwrap } from "../runtime/unwrap";

/** A CustomResource's outputs are all unknown while its cluster is, but it keeps its arguments. */
export async function manifestOf(resource: pulumi.Resource): ReturnType<typeof unwrap> {
  const { id, metadata, spec, status: reported, getInputs } = resource as unknown as Record<string, unknown>;
  // A server-side dry run reports an empty status, which says nothing of the one that `up` will wait for.
  const status = reported !== undefined && (await peek(id)).value === UNKNOWN ? UNKNOWN : reported;
  const outputs = await unwrap({ metadata, spec, status });
  if (at(outputs.value, "spec") !== UNKNOWN || typeof getInputs !== "function") return outputs;
  const inputs: unknown = getInputs.call(resource);
  return unwrap({ metadata: at(inputs, "metadata") ?? metadata, spec: at(inputs, "spec") ?? spec, status });
}
