// What a resource of `@pulumi/kubernetes` says of its object.
import * as pulumi from "@pulumi/pulumi";
import { UNKNOWN } from "../../dns/unknown";
import { at } from "../../kubernetes/objects/manifest";
import { peek } from "../sdk/internals";
import { unwrap, type Unwrapped } from "../sdk/unwrap";
import { registerCustomKinds, withStatus } from "../sdk/custom-resources";
import { beforeCreation, beforeUpdate } from "./dry-run";

registerCustomKinds();

type Fields = Record<string, unknown>;

/** A CustomResource's outputs are all unknown while its cluster is, but it keeps its arguments. */
async function fieldsOf(resource: pulumi.Resource): Promise<Unwrapped> {
  const { metadata, spec, status } = (await withStatus(resource)) as unknown as Fields;
  const { getInputs } = resource as unknown as Fields;
  const outputs = await unwrap({ metadata, spec, status });
  if (at(outputs.value, "spec") !== UNKNOWN || typeof getInputs !== "function") return outputs;
  const inputs: unknown = getInputs.call(resource);
  return unwrap({ metadata: at(inputs, "metadata") ?? metadata, spec: at(inputs, "spec") ?? spec, status });
}

export async function manifestOf(resource: pulumi.Resource): Promise<Unwrapped> {
  const [fields, id] = await Promise.all([fieldsOf(resource), peek((resource as unknown as Fields).id)]);
  const manifest = fields.value as Fields;
  if (id.value === UNKNOWN) return { ...fields, value: beforeCreation(manifest) };
  return pulumi.runtime.isDryRun() ? { ...fields, value: beforeUpdate(manifest, performance.timeOrigin) } : fields;
}
