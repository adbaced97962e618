// From the output of `pulumi preview --json` to what happens to each `DnsRecord`.
import { stripVTControlCharacters } from "node:util";
import { z } from "zod";
import { UserError } from "../../base/errors";
import { UNREADABLE } from "../../lifecycle/notices";
import type { Document } from "../json-input";
import { isRecord, parseUrn, resourceSchema, type StoredResource } from "../stored-resource";

const stepSchema = z.object({
  op: z.string(),
  urn: z.string(),
  oldState: resourceSchema.optional(),
  newState: resourceSchema.optional(),
  replaceReasons: z.array(z.string()).optional(),
});

const schema = z
  .object({
    steps: z.array(stepSchema).optional(),
    diagnostics: z
      .array(z.object({ urn: z.string().optional(), message: z.string(), severity: z.string() }))
      .optional(),
    duration: z.number().optional(),
    changeSummary: z.record(z.string(), z.number()).optional(),
  })
  // Pulumi leaves out whatever is empty: the preview of destroying an empty stack has only a duration.
  .refine(({ duration, changeSummary, diagnostics }) => (duration ?? changeSummary ?? diagnostics) !== undefined);

export type Preview = z.infer<typeof schema>;
export const PREVIEW: Document<Preview> = { command: "pulumi preview --json", schema };

export interface Warning {
  readonly urn?: string;
  readonly message: string;
}

/** One record resource's part in a deployment. A replacement is one step, whatever Pulumi showed of it. */
export interface Step {
  readonly op: "same" | "create" | "update" | "replace" | "delete";
  readonly old?: StoredResource;
  readonly next?: StoredResource;
  readonly leavesZone: boolean;
  /** Its zone may not have been looked up. */
  readonly unchecked: boolean;
  readonly warnings: readonly string[];
}

const OPS = new Map<string, Step["op"] | undefined>([
  ["same", "same"],
  ["create", "create"],
  ["update", "update"],
  ["replace", "replace"],
  ["delete", "delete"],
  // The left-over of an earlier replacement is deleted under this name too.
  ["delete-replaced", "delete"],
  // A refresh lists every resource, so it shows those that stay the same.
  ["refresh", "same"],
  ["create-replacement", undefined],
  ["remove-pending-replace", undefined],
  ["discard", undefined],
  ["discard-replaced", undefined],
]);

const NO_SUCH_ZONE = /^\S+: This AWS account has no /;

const textOf = (message: string): string =>
  stripVTControlCharacters(message)
    .replace(/^(warning|error): /, "")
    .trim();

/** Throws unless this is the whole preview of an update or a destroy. */
export function assertSucceeded({ steps = [], diagnostics = [], changeSummary = {} }: Preview): void {
  const errors = diagnostics.filter(({ severity }) => severity === "error").map(({ message }) => textOf(message));
  if (errors.length > 0) {
    throw new UserError(`The preview failed, so its DNS changes are not known. Fix this first:\n${errors.join("\n")}`);
  }
  const stackOps = steps.filter(({ urn }) => parseUrn(urn).type === "pulumi:pulumi:Stack").map(({ op }) => op);
  if (stackOps.length > 0 && stackOps.every((op) => op === "refresh")) {
    throw new UserError("This previews a refresh, which changes no record. Use `pulumi preview --refresh --json`.");
  }
  if (steps.length === 0 && Object.entries(changeSummary).some(([op, count]) => op !== "same" && count > 0)) {
    throw new UserError("The preview counts changes, but lists no steps. Save `pulumi preview --json` unfiltered.");
  }
}

/** The warnings of this library's resources, and its one warning on the stack. */
export function warningsOf({ diagnostics = [] }: Preview): Warning[] {
  return diagnostics
    .filter(({ severity }) => severity === "warning")
    .map(({ urn, message }) => ({ urn, message: textOf(message) }))
    .filter(
      ({ urn = "", message }) =>
        isRecord({ urn }) || parseUrn(urn).type.startsWith("kube-route53:") || message.startsWith(UNREADABLE),
    );
}

export function stepsOf(preview: Preview): Step[] {
  const warnings = new Map<string | undefined, string[]>();
  for (const { urn, message } of warningsOf(preview)) warnings.set(urn, [...(warnings.get(urn) ?? []), message]);
  const blind = [...warnings.values()].flat().some((message) => message.startsWith(UNREADABLE));
  const steps = new Map<string, Step>();
  const refreshed = new Map<string, string>();
  for (const { op: shown, urn, oldState: old, newState: next, replaceReasons } of preview.steps?.filter(isRecord) ??
    []) {
    const op = OPS.get(shown);
    if (!OPS.has(shown)) {
      throw new UserError(`The preview has a step "${shown}" for ${urn}. Upgrade pulumi-kube-route53 to read it.`);
    }
    if (op === undefined) continue;
    if ((op !== "create" && !old?.inputs.name) || (op !== "delete" && op !== "same" && !next?.inputs.name)) {
      throw new UserError(`The preview does not show the inputs of ${urn}. Save \`pulumi preview --json\` unfiltered.`);
    }
    // The id outlasts a change of URN.
    const key = old?.id ?? urn;
    if (shown === "refresh") refreshed.set(urn, key);
    // A create after a refresh says that the refresh found the resource gone.
    const earlier = refreshed.get(urn) ?? "";
    if (op === "create" && steps.get(earlier)?.op === "same") steps.delete(earlier);
    if (op === "delete" && steps.get(key)?.op === "replace") continue;
    steps.delete(key);
    steps.set(key, {
      op,
      old: op === "create" ? undefined : old,
      next: op === "delete" || op === "same" ? undefined : next,
      leavesZone: replaceReasons?.includes("zone") ?? false,
      unchecked: blind || (warnings.get(urn) ?? []).some((message) => NO_SUCH_ZONE.test(message)),
      warnings: warnings.get(urn) ?? [],
    });
  }
  return [...steps.values()];
}
