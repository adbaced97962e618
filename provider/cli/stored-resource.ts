// A resource as Pulumi prints it, in a preview and in a stack export.
import { z } from "zod";
import { RECORD_TYPE } from "../lifecycle/state";

const properties = z.record(z.string(), z.unknown()).default({});

export const resourceSchema = z.object({
  urn: z.string(),
  id: z.string().optional(),
  inputs: properties,
  outputs: properties,
  retainOnDelete: z.boolean().optional(),
  /** It is deleted before its replacement is created. */
  pendingReplacement: z.boolean().optional(),
});

export type StoredResource = z.infer<typeof resourceSchema>;

/** A URN is `urn:pulumi:<stack>::<project>::<parent type>$<type>::<name>`. */
export function parseUrn(urn: string): { stack: string; project: string; type: string } {
  const [stack = "", project = "", types = ""] = urn.replace(/^urn:pulumi:/, "").split("::");
  return { stack, project, type: types.slice(types.lastIndexOf("$") + 1) };
}

export function isRecord({ urn }: { readonly urn: string }): boolean {
  return parseUrn(urn).type === RECORD_TYPE;
}
