// From the output of `pulumi preview --json` to the steps and warnings that a review needs.
import { stripVTControlCharacters } from "node:util";
import { z } from "zod";
import { UserError } from "../../base/errors";
import { readWithheld, saysIncomplete, saysRefused, type Withheld } from "../../lifecycle/phrases";
import { UNDEPLOYED_ID } from "../../lifecycle/program";
import type { Preview } from "../../lifecycle/review";
import { AWS_RECORD_TYPE } from "../../lifecycle/review/aws-records";
import type { Warning } from "../../lifecycle/review/findings";
import type { Step } from "../../lifecycle/review/shown";
import type { Document } from "../json-input";
import { isRecord, parseUrn, type StoredResource } from "../stored-resource";
import { shownResource } from "./shape";

const stepSchema = z.object({
  op: z.string(),
  urn: z.string(),
  oldState: shownResource.optional(),
  newState: shownResource.optional(),
});

const schema = z
  .object({
    config: z.record(z.string(), z.string()).optional(),
    steps: z.array(stepSchema).optional(),
    diagnostics: z
      .array(z.object({ urn: z.string().optional(), message: z.string(), severity: z.string() }))
      .optional(),
    duration: z.number().optional(),
    changeSummary: z.record(z.string(), z.number()).optional(),
    /** Only the summary of `--output json` has this. */
    result: z.unknown().optional(),
  })
  // Pulumi leaves out whatever is empty: the preview of destroying an empty stack has only a duration.
  .refine(({ duration, changeSummary, diagnostics }) => (duration ?? changeSummary ?? diagnostics) !== undefined);

export type PreviewJson = z.infer<typeof schema>;
export const PREVIEW: Document<PreviewJson> = { command: "pulumi preview --json", schema };

export interface ParsedPreview extends Preview {
  readonly warnings: readonly Warning[];
  readonly withheld: readonly Withheld[];
  readonly incomplete: boolean;
}

const OPS = new Map<string, Step["op"] | undefined>([
  ["same", "same"],
  ["create", "create"],
  ["update", "update"],
  ["replace", "replace"],
  ["delete", "delete"],
  // The left-over of an earlier replacement is deleted under this name too.
  ["delete-replaced", "delete"],
  ["refresh", undefined],
  ["create-replacement", undefined],
  ["remove-pending-replace", undefined],
  ["read", undefined],
  ["discard", undefined],
  ["discard-replaced", undefined],
]);

const typeOf = (urn = ""): string => parseUrn(urn).type;
const isStack = (urn = ""): boolean => urn === "" || typeOf(urn) === "pulumi:pulumi:Stack";
const isOurs = (urn = ""): boolean => isRecord({ urn }) || typeOf(urn).startsWith("kube-route53:");

const textOf = (message: string): string =>
  stripVTControlCharacters(message)
    .replace(/^(warning|error): /, "")
    .trim();

/** Throws unless this is the whole preview of an update or a destroy. */
function assertUsable({ steps = [], diagnostics = [], changeSummary = {}, result }: PreviewJson): void {
  if (result !== undefined) {
    throw new UserError("This is the summary of `--output json`, which has no records. Use `pulumi preview --json`.");
  }
  const errors = diagnostics.filter(({ severity }) => severity === "error").map(({ message }) => textOf(message));
  if (errors.length > 0) {
    throw new UserError(`The preview failed, so its DNS changes are not known. Fix this first:\n${errors.join("\n")}`);
  }
  const stackOps = steps.filter(({ urn }) => isStack(urn)).map(({ op }) => op);
  if (stackOps.length > 0 && stackOps.every((op) => op === "refresh")) {
    throw new UserError("This previews a refresh, which changes no record. Use `pulumi preview --refresh --json`.");
  }
  if (steps.length === 0 && Object.entries(changeSummary).some(([op, count]) => op !== "same" && count > 0)) {
    throw new UserError("The preview counts changes, but lists no steps. Save `pulumi preview --json` unfiltered.");
  }
}

/** The step of a record, unless it stands for none. */
function stepOf({ op: shown, urn, oldState, newState }: z.infer<typeof stepSchema>): Step<StoredResource> | undefined {
  const op = OPS.get(shown);
  if (!OPS.has(shown)) {
    throw new UserError(`The preview has a step "${shown}" for ${urn}. Upgrade pulumi-kube-route53 to read it.`);
  }
  // A create that `--target` leaves out is shown as a resource that stays the same, with no inputs.
  if (op === undefined || (op === "same" && !oldState?.id) || oldState?.id === UNDEPLOYED_ID) return undefined;
  const recordOf = (state: StoredResource | undefined): StoredResource | undefined => {
    // A component has kept a record that state never held.
    if (state?.inputs.__keep) return undefined;
    if (state?.inputs.name) return state;
    throw new UserError(`The preview does not show the inputs of ${urn}. Save \`pulumi preview --json\` unfiltered.`);
  };
  const old = op === "create" ? undefined : recordOf(oldState);
  const next = op === "create" || op === "update" || op === "replace" ? recordOf(newState) : undefined;
  return old ? { op, old, next } : next && { op: "create", next };
}

function recordSteps(preview: PreviewJson, refused: ReadonlySet<string | undefined>): Step<StoredResource>[] {
  const steps = new Map<string, Step<StoredResource>>();
  for (const shown of preview.steps?.filter(isRecord) ?? []) {
    const step = stepOf(shown);
    // The id outlasts a change of URN.
    const key = step?.old?.id ?? shown.urn;
    const isPartOfReplace = step?.op === "delete" && steps.get(key)?.op === "replace";
    if (step && !isPartOfReplace) steps.set(key, { ...step, refused: !!step.next && refused.has(shown.urn) });
  }
  return [...steps.values()];
}

export function parsePreview(preview: PreviewJson): ParsedPreview {
  assertUsable(preview);
  const { steps: shown = [], diagnostics = [], changeSummary } = preview;
  const names = new Map(shown.map(({ urn, oldState, newState }) => [urn, (newState ?? oldState)?.inputs.name]));
  const notes = diagnostics
    .filter(({ urn, severity }) => severity === "warning" && isOurs(urn))
    .map(({ urn = "", message }) => ({ urn, ...readWithheld(textOf(message)) }));
  const refused = new Set(notes.filter(({ message }) => saysRefused(message)).map(({ urn }) => urn));
  const awsDeletes = shown.flatMap(({ op, urn, oldState: old, newState: next }) => {
    const goes = op === "delete" || (op === "replace" && old?.inputs.name !== next?.inputs.name);
    return goes && old && typeOf(urn) === AWS_RECORD_TYPE && !old.retainOnDelete ? old : [];
  });
  return {
    steps: recordSteps(preview, refused),
    withheld: notes.flatMap(({ withheld }) => withheld),
    incomplete: notes.some(({ message }) => saysIncomplete(message)),
    warnings: notes.map(({ urn, message }) => ({ urn, message, name: z.string().safeParse(names.get(urn)).data })),
    awsDeletes,
    hidesSames: (changeSummary?.same ?? 0) > shown.filter(({ op }) => op === "same").length,
    createsZone: shown.some(({ op, urn }) => ["create", "replace"].includes(op) && /route53.*Zone$/.test(typeOf(urn))),
  };
}
