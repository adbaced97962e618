// A resource as Pulumi prints it, in a preview and in a stack export.
import { z } from "zod";
import { unpacked } from "../lifecycle/packed";
import { RECORD_TYPE } from "../lifecycle/state";

const properties = z.record(z.string(), z.unknown()).default({}).transform(unpacked);

/** A record's own properties must fit `shape`. Those of other resources may be anything. */
export function recordsFit(shape: z.ZodType): (resource: StoredResource, ctx: z.RefinementCtx) => void {
  return (resource, ctx) => {
    const issue = isRecord(resource) && shape.safeParse(resource).error?.issues[0];
    if (issue) ctx.addIssue({ code: "custom", path: issue.path });
  };
}

export const resourceSchema = z.object({
  urn: z.string(),
  id: z.string().optional(),
  inputs: properties,
  outputs: properties,
  retainOnDelete: z.boolean().optional(),
  /** It exists, but its last create or update failed. */
  initErrors: z.array(z.string()).optional(),
  provider: z.string().optional(),
  /** It was only read, or is on its way out. */
  external: z.boolean().optional(),
  delete: z.boolean().optional(),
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

export const contextSchema = z.object({
  urn: z.string().optional(),
  defaultOwner: z.string().optional(),
  contributor: z.string().optional(),
  secrets: z.array(z.string()).optional(),
});
