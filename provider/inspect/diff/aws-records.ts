// `aws.route53.Record` deletes by name and type, whoever holds the record by then. So where a record moves to a
// resource of another name, removing the old resource deletes it. And where a record moves back, its create comes
// before our delete, and finds the record there.
import { z } from "zod";
import { printable } from "../../base/errors";
import { absoluteName, AWS_RECORD_TYPE, type AwsRecord } from "../../dns/aws-record";
import { canonicalName } from "../../dns/name";
import { setsCollide, type RecordSet } from "../../dns/record-set";
import { familyOf } from "../../dns/record-type";
import { defined } from "../../base/defined";
import { placeOf as awsPlaceOf, publishesAt } from "../../lifecycle/aws-state";
import { describeResource, slotOf } from "../../lifecycle/inputs";
import { WILL_REFUSE } from "../../lifecycle/phrases";
import type { Outputs } from "../../lifecycle/state";
import { hasVagueType, HIDDEN, LATER_TTL, SECRET, UNLISTED } from "../placeholders";
import { parseUrn, type StoredResource } from "../stored-resource";
import type { ReviewItem } from ".";
import { placeOf, statedSets, type Step } from "./shown";

interface EngineStep {
  readonly op: string;
  readonly urn: string;
  readonly oldState?: StoredResource;
  readonly newState?: StoredResource;
}

const RETAIN_ADVICE = "deploy `retainOnDelete: true` on it first";

const schema = z.object({
  fqdn: z.string(),
  zoneId: z.string(),
  type: z.string(),
  setIdentifier: z.string().optional().catch(undefined),
  ttl: z.number().catch(LATER_TTL),
  records: z.array(z.string()).min(1).catch([UNLISTED]),
});

const setOf = ({ type, ttl, records: values, setIdentifier }: z.infer<typeof schema>): RecordSet =>
  defined({ type, ttl, values, routing: setIdentifier ? { setIdentifier } : undefined });

/** Whether a step only removes a marker, since one of these AWS resources takes its record back. */
function isHandedOver({ old, next, stays }: Step, takers: readonly AwsRecord[]): boolean {
  const zone = old?.__state?.zone;
  if (!zone || next || stays) return false;
  const places = takers.map((inputs) => awsPlaceOf({ ...inputs, fqdn: absoluteName(String(inputs.name), zone.name) }));
  return places.some((place) => publishesAt(old as Outputs, place));
}

/** The set of a step's resource that is still there when the AWS provider creates its own, and leaves no room for it. */
function setInTheWay({ old, next }: Step, data: z.infer<typeof schema>): RecordSet | undefined {
  if (old?.zoneId !== data.zoneId || (next && next.name !== old.name)) return undefined;
  const zoneName = placeOf(old).zone.name;
  // A secret hides the state, and the zone's name with it. A short name is then known by how the full one starts.
  const isNamed = zoneName
    ? absoluteName(data.fqdn, zoneName) === old.name
    : `${old.name}.`.startsWith(`${canonicalName(data.fqdn)}.`);
  if (!isNamed) return undefined;
  if (old.__state && !old.__state.written && old.status !== "unmanaged") return undefined;
  const { type, setIdentifier } = data;
  const isSibling = (set: RecordSet): boolean =>
    set.type === type && !!set.routing && !!setIdentifier && set.routing.setIdentifier !== setIdentifier;
  return statedSets(old)
    .map((set) => (hasVagueType(set) && familyOf(type) === "A" ? { ...set, type } : set))
    .find((set) => setsCollide({ type: set.type }, { type }) && !isSibling(set));
}

/** The create of an `aws.route53.Record` that fails on our records. Their deletes are then `undone`: the run ends. */
function refusalOf(urn: string, inputs: AwsRecord, steps: readonly Step[], undone: Set<Step>): ReviewItem[] {
  const { data } = schema.safeParse({ ...inputs, fqdn: inputs.name });
  if (!data) return [];
  const isOverwritten = (set: RecordSet): boolean =>
    set.type === data.type && set.routing?.setIdentifier === (data.setIdentifier || undefined);
  const obstacles = steps.flatMap((step) => {
    const set = setInTheWay(step, data);
    return set && step.old && !(inputs.allowOverwrite && isOverwritten(set)) ? { step, set, old: step.old } : [];
  });
  if (!obstacles[0]) return [];
  const { set, old } = obstacles[0];
  const deletes = obstacles.filter(({ step }) => !step.next && !step.stays);
  for (const { step } of deletes) undone.add(step);
  const toMove = isOverwritten(set)
    ? "To hand the record back, add `allowOverwrite: true` to the aws.route53.Record."
    : "Remove that record first, in a deployment of its own.";
  const fix = deletes.length > 0 ? toMove : "The program declares both. Keep only one of them.";
  const message = `${WILL_REFUSE} ${old.name} ${set.type} already exists, so aws.route53.Record cannot create its ${data.type} record. ${fix}`;
  // The old resource's secret may be the new one's too.
  const after = { ...setOf(data), ...(old.__context.secrets && { values: [SECRET] }) };
  const row = { ...placeOf(old), action: "refused" as const, after };
  return [row, { urn, name: old.name, message }];
}

/** What the delete of an `aws.route53.Record` with these properties does at a name that a `DnsRecord` declares. */
function deletionOf(urn: string, props: object, steps: readonly Step[], hidesSames: boolean): ReviewItem[] {
  const { data } = schema.safeParse(props);
  if (!data) return [];
  const { zoneId, type } = data;
  const name = canonicalName(data.fqdn);
  const subject = `aws.route53.Record ${describeResource(urn)}`;
  const declaring = steps
    .flatMap(({ stays, old, next }) => (stays ? old : next) ?? [])
    .filter((one) => one.name === name && [placeOf(one).zone.id ?? zoneId, HIDDEN].includes(zoneId));
  if (!declaring[0]) {
    const message =
      `Deleting ${subject} deletes ${printable(`${name} ${type}`)}. If a DnsRecord has taken that over, ` +
      `${RETAIN_ADVICE}. A preview with --show-sames tells.`;
    return hidesSames ? [{ urn, message }] : [];
  }
  const before = setOf(data);
  const taken = declaring.some((one) => slotOf(one).family === familyOf(type));
  const note = taken ? `by ${subject}; to keep it, ${RETAIN_ADVICE}` : `by ${subject}`;
  return [{ zone: { id: zoneId, ...placeOf(declaring[0]).zone }, action: "delete", name, before, shared: false, note }];
}

/** What the AWS provider's steps do to our records, and which of our steps are left to review. */
export function afterAwsRecords(
  all: readonly EngineStep[],
  ours: readonly Step[],
  hidesSames: boolean,
): [Step[], ReviewItem[]] {
  const isAws = (urn: string): boolean => parseUrn(urn).type === AWS_RECORD_TYPE;
  const moves = ({ op, oldState, newState }: EngineStep): boolean =>
    op === "replace" && oldState?.inputs.name !== newState?.inputs.name;
  const takers: AwsRecord[] = [];
  const refusals: ReviewItem[] = [];
  const undone = new Set<Step>();
  for (const step of all) {
    const { op, urn, newState } = step;
    if (!newState || !isAws(urn)) continue;
    if (op === "import" || newState.inputs.allowOverwrite) takers.push(newState.inputs);
    if (op === "create" || moves(step)) refusals.push(...refusalOf(urn, newState.inputs, ours, undone));
  }
  const steps = ours.filter((step) => !undone.has(step) && !isHandedOver(step, takers));
  const deletions = all.flatMap((step) => {
    const { op, urn, oldState: old } = step;
    if (!old || !isAws(old.urn) || old.retainOnDelete || !(op === "delete" || moves(step))) return [];
    return deletionOf(urn, { fqdn: old.inputs.name, ...old.inputs, ...old.outputs }, steps, hidesSames);
  });
  return [steps, [...deletions, ...refusals]];
}
