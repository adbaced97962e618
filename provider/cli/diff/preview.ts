// From the output of `pulumi preview --json` to the steps and warnings that a review needs.
import { stripVTControlCharacters } from "node:util";
import { z } from "zod";
import { othersIn } from "../../base/alike";
import { UserError } from "../../base/errors";
import { AWS_RECORD_TYPE } from "../../dns/aws-record";
import { defined } from "../../base/defined";
import { ENGINE_UNKNOWN } from "../../dns/unknown";
import type { Preview, ReviewItem } from "../../inspect/diff";
import { afterAwsRecords } from "../../inspect/diff/aws-records";
import { shown, type Shown, type Step } from "../../inspect/diff/shown";
import { HIDDEN } from "../../inspect/placeholders";
import { contextSchema, isRecord, parseUrn, recordsFit, resourceSchema } from "../../inspect/stored-resource";
import { stackIdOf } from "../../lifecycle/inputs";
import { INCOMPLETE, IS_BLOCKED, MAY_REFUSE, readWithheld, says, WILL_REFUSE } from "../../lifecycle/phrases";
import { UNDEPLOYED_ID } from "../../lifecycle/program";

const text = z.string();

/** An unknown or a secret is a string, in the place of anything. */
const orHidden = (schema: z.ZodType): z.ZodType => z.union([z.enum([HIDDEN, ENGINE_UNKNOWN]), schema]).optional();
const fields = (shape: z.ZodRawShape): z.ZodType => orHidden(z.object(shape));
const list = orHidden(z.array(text));

const account = fields({ roles: orHidden(z.array(z.object({ roleArn: text }))), assumeRole: fields({}) });

/** The shape of a record, as far as a review relies on it. Its values are not judged. */
const inputs = z.object({
  name: text.optional(),
  type: text.optional(),
  owner: text.optional(),
  values: list,
  targets: list,
  ttl: orHidden(z.number().nonnegative()),
  alias: fields({ dnsName: text }),
  routing: fields({ setIdentifier: text, healthCheckId: text.optional() }),
  healthCheck: fields({}),
  __checkZones: list,
  whenEmpty: text.or(fields({ cname: text })),
  adopt: orHidden(z.union([z.boolean(), z.object({ from: text.optional() })])),
  zone: text.or(fields({ id: text.optional(), name: text.optional(), tags: fields({}), aws: account })),
  aws: account,
  __aws: account,
  __hold: fields({ type: text.optional(), setIdentifier: text.optional() }),
  __context: contextSchema.optional(),
});

const zone = z.object({ id: text, name: text });
const state = fields({ version: z.number(), token: text, zone, connection: z.object({}).and(account), written: list });
const outputs = inputs.extend({ zoneId: text.optional(), __state: state });

const shownResource = resourceSchema
  .superRefine(recordsFit(z.object({ inputs, outputs })))
  // A provider's reference is its URN and its id.
  .transform(({ provider, ...rest }) => ({ ...rest, stackId: provider && stackIdOf(provider.replace(/.*::/, "")) }));

const stepSchema = z.object({
  op: text,
  urn: text,
  oldState: shownResource.optional(),
  newState: shownResource.optional(),
});

export const PREVIEW = z
  .object({
    config: z.record(z.string(), z.string()).optional(),
    steps: z.array(stepSchema).optional(),
    diagnostics: z.array(z.object({ urn: text.optional(), message: text, severity: text })).optional(),
    duration: z.number().optional(),
    changeSummary: z.record(z.string(), z.number()).optional(),
    /** Only the summary of `--output json` has this. */
    result: z.unknown().optional(),
  })
  // Pulumi leaves out whatever is empty: the preview of destroying an empty stack has only a duration.
  .refine(({ duration, changeSummary, diagnostics }) => (duration ?? changeSummary ?? diagnostics) !== undefined);

type PreviewJson = z.infer<typeof PREVIEW>;

interface ParsedPreview extends Preview {
  /** What needs no look at a zone. */
  readonly findings: readonly ReviewItem[];
  readonly incomplete: boolean;
}

const WRITES = ["create", "update", "replace"];
/** The left-over of an earlier replacement is deleted under the last name. */
const DELETES = ["delete", "replace", "delete-replaced"];
const NEITHER = /^(same|refresh|read|discard(-replaced)?|create-replacement|remove-pending-replace)$/;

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

/** What a record's step comes to. */
function stepsOf({ op, urn, oldState, newState }: z.infer<typeof stepSchema>, refusal: string | undefined): Step[] {
  if (![...WRITES, ...DELETES].includes(op) && !NEITHER.test(op)) {
    throw new UserError(`The preview has a step "${op}" for ${urn}. Upgrade pulumi-kube-route53 to read it.`);
  }
  const recordOf = (state: typeof oldState, side: "inputs" | "outputs"): Shown | undefined => {
    // A component has kept a record that state never held.
    if (state?.inputs.__keep || state?.id === UNDEPLOYED_ID) return undefined;
    const run = defined({ retainOnDelete: state?.retainOnDelete || undefined, stackId: state?.stackId });
    if (state?.[side].name) return shown(state[side], urn, run);
    throw new UserError(`The preview does not show the ${side} of ${urn}. Save \`pulumi preview --json\` unfiltered.`);
  };
  // A create that `--target` leaves out is shown as a resource that stays the same, with no id.
  const id = ["same", "update", ...DELETES].includes(op) ? oldState?.id : undefined;
  // The new inputs of a record that moves from the AWS provider say what it may take.
  const old = id && typeOf(oldState?.urn) !== AWS_RECORD_TYPE ? recordOf(oldState, "outputs") : undefined;
  const next = WRITES.includes(op) ? recordOf(newState, "inputs") : undefined;
  if (op === "same") return old ? [{ id, old, stays: true }] : [];
  if (op === "update") return next ? [{ id, old, next, refusal }] : [];
  return [...(next ? [{ next, refusal }] : []), ...(old && !oldState?.retainOnDelete ? [{ id, old }] : [])];
}

const recordKey = ({ name, type }: Record<string, unknown> = {}): string => JSON.stringify([name, type]);

/** One record's refusal may speak for others of its type. It gives a refusal for each, by its `recordKey`. */
function refusedAlike(steps: PreviewJson["steps"] = [], refusals: ReadonlyMap<string, string>): Map<string, string> {
  return new Map(
    steps.flatMap(({ urn, newState }) => {
      const refusal = refusals.get(urn) ?? "";
      const { name: first, type } = { ...newState?.inputs };
      const others = says(WILL_REFUSE, refusal) ? othersIn(refusal) : [];
      return others.map((name) => [recordKey({ name, type }), `${WILL_REFUSE} ${name} is refused as ${first} is.`]);
    }),
  );
}

export function parsePreview(preview: PreviewJson): ParsedPreview {
  assertUsable(preview);
  const { steps: all = [], diagnostics = [], changeSummary } = preview;
  const names = new Map(all.map(({ urn, oldState, newState }) => [urn, (newState ?? oldState)?.inputs.name]));
  const notes = diagnostics
    .filter(({ urn, severity }) => severity === "warning" && isOurs(urn))
    .map(({ urn = "", message }) => ({
      urn,
      name: text.safeParse(names.get(urn)).data,
      ...readWithheld(textOf(message)),
    }));
  // A record's own warning knows nothing of the run's other steps, so the review has the last word on a refusal.
  const isRefusal = (message: string): boolean =>
    [WILL_REFUSE, MAY_REFUSE, IS_BLOCKED].some((one) => says(one, message));
  const refusals = new Map(notes.filter(({ message }) => isRefusal(message)).map(({ urn, message }) => [urn, message]));
  const alike = refusedAlike(all, refusals);
  const listed = all
    .filter(isRecord)
    .flatMap((step) => stepsOf(step, refusals.get(step.urn) ?? alike.get(recordKey(step.newState?.inputs))));
  // The delete of a replacement may be listed twice.
  const distinct = [...new Map(listed.map((step) => [step.id ?? step, step])).values()];
  const hidesSames = (changeSummary?.same ?? 0) > all.filter(({ op }) => op === "same").length;
  const [steps, ofAws] = afterAwsRecords(all, distinct, hidesSames);
  const written = new Set(all.filter(({ op }) => WRITES.includes(op)).map(({ urn }) => urn));
  const warnings = notes.filter(({ urn, message }) => !written.has(urn) || refusals.get(urn) !== message);
  const withheld = notes.flatMap((note) => note.withheld.map((row) => ({ ...row, action: "withheld" as const })));
  return {
    steps,
    recorded: all.flatMap(({ oldState }) => oldState ?? []),
    findings: [...warnings, ...withheld, ...ofAws],
    incomplete: notes.some(({ message }) => says(INCOMPLETE, message)),
    createsZone: all.some(({ op, urn }) => WRITES.includes(op) && /route53.*Zone$/.test(typeOf(urn))),
  };
}
