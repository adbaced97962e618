// The DnsRecord for each derived record.
import * as pulumi from "@pulumi/pulumi";
import { defined } from "../../base/defined";
import { toEngine, UNKNOWN } from "../../dns/unknown";
import type { Zone } from "../../dns/zone";
import type { RecordOutcome } from "../../kubernetes/decide/outcome";
import type { DerivedRecord } from "../../kubernetes/derive";
import { isInherited } from "../../kubernetes/guard/recall";
import { identityKey, type Remembered } from "../../kubernetes/guard/remembered";
import type { Source } from "../../kubernetes/objects/source";
import type { Props } from "../../lifecycle/inputs";
import { childOptions, childRecord, keepChild } from "../component/children";
import { checkZonesOf, type ResolvedZone } from "../component/shared";
import type { DnsRecord } from "../record/dns-record";
import { recordInputs } from "../record/inputs";
import type { Instructions } from "../record/instructions";
import { peek } from "../sdk/internals";
import type { Derivation } from "./endpoints";
import type { Dependencies, PassedObject } from "./object";
import { CONTENT_ARGUMENTS, ownInputs } from "./own-inputs";

type Child = Pick<DerivedRecord, "remembered" | "outcome" | "after">;

/** The child for each derived record. It is filled before any promise is settled. */
type Made = ReadonlyMap<DerivedRecord, DnsRecord>;

type Eventually<T> = T | Promise<T>;

/** The component warns of a pending address, and waits for INSYNC, for all its children. */
const OF_A_CHILD: Instructions = { quiet: true, syncedByParent: true };

/** Stays synchronous where it can: each extra promise among a resource's inputs costs time. */
function then<T, U>(value: Eventually<T>, next: (value: T) => U): Eventually<U> {
  return value instanceof Promise ? value.then(next) : next(value);
}

function hide<T>(value: T, secret: boolean): pulumi.Input<T> {
  const input = toEngine<T>(value);
  return secret && value !== undefined && value !== UNKNOWN ? (pulumi.secret(input) as pulumi.Output<T>) : input;
}

function dependenciesOf(sources: readonly Source[], { checked, zones }: Derivation): Dependencies {
  const all = sources.flatMap((source) => (source as Partial<PassedObject>).dependencies ?? []);
  return {
    resources: all.flatMap(({ resources }) => resources),
    traces: [...new Set([checked, zones, ...all].flatMap(({ traces }) => traces))],
  };
}

/** An alias also depends on its targets, whose children may be made after its own. */
function dependsOnOf({ outcome, after }: Child, run: Derivation, made: Made): pulumi.ResourceOptions["dependsOn"] {
  const isPlain = !(outcome instanceof Promise || after instanceof Promise) && after.length === 0;
  const dependencies = isPlain
    ? dependenciesOf(outcome.sources, run)
    : Promise.all([outcome, after]).then(([{ sources }, targets]) => {
        const { resources, traces } = dependenciesOf(sources, run);
        return { resources: [...resources, ...targets.flatMap((target) => made.get(target) ?? [])], traces };
      });
  if (!(dependencies instanceof Promise) && dependencies.traces.length === 0) return [...dependencies.resources];
  // An Output in `dependsOn` adds its own dependencies to those that it holds.
  return pulumi.output(dependencies).apply(({ resources }) => [...resources]);
}

function commonArgs(zone: Zone | undefined, { args, zones, checked: { settings } }: Derivation): object {
  return defined({
    zone: zones.resolved.find((resolved) => resolved.zone === zone)?.input,
    shared: args.shared,
    owner: args.owner,
    adopt: args.adopt,
    aws: args.aws,
    onConflict: settings.strict ? undefined : "warn",
    __checkZones: settings.healthCheck && checkZonesOf(zone, zones.resolved),
  });
}

/** The inputs that all the children in a zone get, as plain values. The URN among them ends before a child's name. */
export async function commonInputs(zone: Zone, run: Derivation): Promise<Props> {
  return (await peek(recordInputs(`${run.name}/`, commonArgs(zone, run), childOptions(run)))).value as Props;
}

/** A secret child of an earlier release had no salt in its name. Without an alias, `protect` would stop its renaming. */
function aliasesOf(record: Remembered, { name, recalled }: Derivation): pulumi.Alias[] {
  const isFormer = (old: Remembered): boolean =>
    old.hostname === record.hostname && old.child !== record.child && identityKey(old) === identityKey(record);
  return record.secret ? recalled.filter(isFormer).map(({ child }) => ({ name: `${name}/${child}` })) : [];
}

export function createChild(record: Child, run: Derivation, made: Made = new Map()): DnsRecord {
  const { remembered, outcome } = record;
  const { child, hostname, zone, retain, secret = false } = remembered;
  const own = then(outcome, (ready) => ownInputs(remembered, ready));
  const input = (key: string): unknown => then(own, ({ values, secrets }) => hide(values[key], secrets.includes(key)));
  const content = Object.fromEntries(CONTENT_ARGUMENTS.map((key) => [key, input(key)]));
  const args = defined({ ...content, name: hide(hostname, secret), ...commonArgs(zone, run) });
  const instructions = { ...OF_A_CHILD, hold: input("__hold"), dualStack: input("__dualStack") } as Instructions;
  return childRecord(run, child, args, instructions, {
    dependsOn: dependsOnOf(record, run, made),
    aliases: aliasesOf(remembered, run),
    ...(retain && { retainOnDelete: true }),
  });
}

/** Undefined if the component no longer has the zone. */
function zoneOf({ zone }: Remembered, { zones }: Derivation): ResolvedZone | undefined {
  return zones.resolved.find((resolved) => resolved.zone.id === zone?.id);
}

/** Takes a child's values out of the zone, and leaves it in state. */
export function withdrawChild(record: Remembered, run: Derivation): void {
  const { child, hostname, secret = false } = record;
  const [zone, { owner, aws }] = [zoneOf(record, run)?.input, run.args];
  if (hostname === undefined || zone === undefined) return;
  const args = defined({ name: hide(hostname, secret), zone, owner, aws, targets: [], whenEmpty: "withdraw" });
  childRecord(run, child, args, OF_A_CHILD);
}

/** How a record that stays is held, where that takes more than leaving its child as it is in state. */
function holding(record: Remembered, run: Derivation): Pick<RecordOutcome, "routing" | "secret"> | undefined {
  const { routing, secretValues } = run.checked.settings;
  // While discovery is paused, the component's `routing` still reaches the records that it is about.
  if (run.paused && typeof routing === "object" && routing.setIdentifier === record.setIdentifier)
    return { routing, secret: Boolean(secretValues || record.secret) };
  // An heir publishes nothing of its own. When the resource that holds the record goes, it hands it over.
  return isInherited(record) ? { secret: Boolean(record.secret) } : undefined;
}

export function keptChild(record: Remembered, run: Derivation): DnsRecord {
  const [held, zone] = [holding(record, run), zoneOf(record, run)?.zone];
  if (!held || !zone || !record.hostname) return keepChild(run, record);
  const outcome = { ...held, sources: [], warnings: [] };
  return createChild({ remembered: { ...record, zone }, outcome, after: [] }, run);
}
