// Custom resources, such as a Gateway, have no class in `@pulumi/kubernetes`. So one from `yaml.ConfigFile` or a Helm v3
// chart lacks a `status` property, and one from a Helm v4 chart is handed over as its id. The engine has both whole.
import * as pulumi from "@pulumi/pulumi";
import { parseUrn } from "../../inspect/stored-resource";
import { engineOutputs, peek } from "./internals";
import { childrenIn, onRegistered } from "./monitor";

/** A view of a resource that is registered already. Making one registers nothing. */
class RegisteredObject extends pulumi.CustomResource {
  constructor(urn: string) {
    const [, , types = "", ...name] = urn.split("::");
    const fields = { apiVersion: undefined, kind: undefined, metadata: undefined, spec: undefined, status: undefined };
    super(types.split("$").at(-1) ?? "", name.join("::"), fields, { urn });
  }
}

/** The resource, or a view of it that has the `status` which only the engine was told. */
export async function withStatus(resource: pulumi.Resource): Promise<pulumi.Resource> {
  if ("status" in resource || (await engineOutputs(resource))?.status === undefined) return resource;
  return new RegisteredObject(String((await peek(resource.urn)).value));
}

/**
 * Has the SDK hand over a chart's objects as resources, whatever their kind. It must run on import: a chart may answer
 * before the component is made, and hosts that were read in one run only would be deleted in the next.
 */
export function registerCustomKinds(): void {
  const construct = (_name: string, _type: string, urn: string): pulumi.Resource => new RegisteredObject(urn);
  onRegistered(({ kind, outputs }) => {
    for (const urn of kind === "remote" ? childrenIn(outputs()) : []) {
      const [name, module = ""] = parseUrn(urn).type.split(":");
      if (name === "kubernetes" && !pulumi.runtime.getResourceModule(name, module, undefined)) {
        pulumi.runtime.registerResourceModule(name, module, { construct });
      }
    }
  });
}
