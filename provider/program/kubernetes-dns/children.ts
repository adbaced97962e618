// The DnsRecord for each derived record.
import * as pulumi from "@pulumi/pulumi";
import { defined } from "../../dns/schema";
import { toEngine, UNKNOWN } from "../../dns/unknown";
import type { Zone } from "../../dns/zone";
import type { Props } from "../../lifecycle/inputs";
import { identityKey, type Remembered } from "../../kubernetes/guard/remembered";
import type { DerivedRecord } from "../../kubernetes/derive";
import type { RecordOutcome } from "../../kubernetes/decide/outcome";
import { isInherited } from "../../kubernetes/guard/recall";
import type { Source } from "../../kubernetes/objects/source";
import { checkZonesOf } from "../component/shared";
import { DnsRecord } from "../record/dns-record";
import type { DnsRecordArgs } from "../record/args";
import type { KubernetesDnsArgs } from "./args";
import type { Dependencies, PassedObject } from "./object";
import type { Derivation } from "./endpoints";
import { recordInputs } from "../record/inputs";
import { instructed, type Instructions } from "../record/instructions";
import { peek } from "../sdk/internals";
import { CONTENT_ARGUMENTS, ownInputs } from "./own-inputs";

/** What all the children of a component have in common. */
export interface Family {
  readonly name: string;
  readonly args: KubernetesDnsArgs;
  readonly options: pulumi.CustomResourceOptions;
  readonly derivation: Derivation;
  /** The child for each derived record. It is filled before any promise is settled. */
  readonly made: ReadonlyMap<DerivedRecord, DnsRecord>;
}

type Child = Pick<DerivedRecord, "remembered" | "outcome" | "after">;

type Eventually<T> = T | Promise<T>;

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
function allDependencies({ outcome, after }: Child, { derivation, made }: Family): Eventually<Dependencies> {
  if (!(outcome instanceof Promise || after instanceof Promise) && after.length === 0)
    return dependenciesOf(outcome.sources, derivation);
  return Promise.all([outcome, after]).then(([{ sources }, targets]) => {
    const { resources, traces } = dependenciesOf(sources, derivation);
    return { resources: [...resources, ...targets.flatMap((target) => made.get(target) ?? [])], traces };
  });
}

function asDependsOn(dependencies: Eventually<Dependencies>): pulumi.ResourceOptions["dependsOn"] {
  if (!(dependencies instanceof Promise) && dependencies.traces.length === 0) return [...dependencies.resources];
  // An Output in `dependsOn` adds its own dependencies to those that it holds.
  return pulumi.output(dependencies).apply(({ resources }) => [...resources]);
}

function commonArgs(zone: Zone | undefined, { args, derivation }: Omit<Family, "made">): object {
  return defined({
    zone: derivation.zones.resolved.find((resolved) => resolved.zone === zone)?.input,
    shared: args.shared,
    owner: args.owner,
    adopt: args.adopt,
    aws: args.aws,
    onConflict: derivation.checked.settings.strict ? undefined : "warn",
    __checkZones: derivation.checked.settings.healthCheck && checkZonesOf(zone, derivation.zones.resolved),
  });
}

/** The inputs that all the children in a zone get, as plain values. The URN among them ends before a child's name. */
export async function commonInputs(zone: Zone, family: Omit<Family, "made">): Promise<Props> {
  return (await peek(recordInputs(`${family.name}/`, commonArgs(zone, family), family.options))).value as Props;
}

/** A secret child of an earlier release had no salt in its name. Without an alias, `protect` would stop its renaming. */
function aliasesOf(record: Remembered, { name, derivation }: Family): pulumi.Alias[] {
  const isFormer = (old: Remembered): boolean =>
    old.hostname === record.hostname && old.child !== record.child && identityKey(old) === identityKey(record);
  const former = record.secret ? derivation.recalled.filter(isFormer) : [];
  return former.map(({ child }) => ({ name: `${name}/${child}` }));
}

export function createChild(record: Child, family: Family): DnsRecord {
  const { remembered, outcome } = record;
  const { child, hostname, zone, retain, secret = false } = remembered;
  const own = then(outcome, (ready) => ownInputs(remembered, ready));
  const input = (key: string): unknown => then(own, ({ values, secrets }) => hide(values[key], secrets.includes(key)));
  const recordArgs = defined({
    ...Object.fromEntries(CONTENT_ARGUMENTS.map((key) => [key, input(key)])),
    name: hide(hostname, secret),
    ...commonArgs(zone, family),
  }) as DnsRecordArgs;
  const options = pulumi.mergeOptions(family.options, {
    dependsOn: asDependsOn(allDependencies(record, family)),
    aliases: aliasesOf(remembered, family),
    ...(retain && { retainOnDelete: true }),
  });
  const instructions = { hold: input("__hold"), dualStack: input("__dualStack"), quiet: true, syncedByParent: true };
  return new DnsRecord(`${family.name}/${child}`, instructed(recordArgs, instructions as Instructions), options);
}

/** Takes a child's values out of the zone, and leaves it in state. */
export function withdrawChild({ child, hostname, zone, secret = false }: Remembered, family: Family): void {
  const { owner, aws } = family.args;
  const input = family.derivation.zones.resolved.find((resolved) => resolved.zone.id === zone?.id)?.input;
  if (hostname === undefined || input === undefined) return;
  const args = defined({ name: hide(hostname, secret), zone: input, owner, aws, targets: [], whenEmpty: "withdraw" });
  const instructions = { quiet: true, syncedByParent: true } as Instructions;
  new DnsRecord(`${family.name}/${child}`, instructed(args as DnsRecordArgs, instructions), family.options);
}

/** A remembered record as one that is held. Undefined if its zone is not among the component's. */
function held(
  remembered: Remembered,
  { zones }: Derivation,
  { routing, secret }: Pick<RecordOutcome, "routing" | "secret">,
): Child | undefined {
  const zone = zones.resolved.find((resolved) => resolved.zone.id === remembered.zone?.id)?.zone;
  if (!remembered.hostname || !zone) return undefined;
  const outcome = { routing, secret: secret || Boolean(remembered.secret), sources: [], warnings: [] };
  return { remembered: { ...remembered, zone }, outcome, after: [] };
}

/** While discovery is paused: a remembered record that the component's `routing` is about, held but for that routing. */
export function rerouted(remembered: Remembered, derivation: Derivation): Child | undefined {
  const { routing, secretValues: secret = false } = derivation.checked.settings;
  const isAbout = typeof routing === "object" && routing.setIdentifier === remembered.setIdentifier;
  return isAbout ? held(remembered, derivation, { routing, secret }) : undefined;
}

/** A child that publishes nothing of its own. When the resource that holds the record goes, it hands it over. */
export function heirTo(record: Remembered, derivation: Derivation): Child | undefined {
  return isInherited(record) ? held(record, derivation, { secret: false }) : undefined;
}
