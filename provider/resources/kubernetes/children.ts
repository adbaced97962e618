// The DnsRecords of one site.
import * as pulumi from "@pulumi/pulumi";
import { defined } from "../../dns/schema";
import { UNKNOWN } from "../../dns/unknown";
import { childName } from "../../kubernetes/child-name";
import type { Notice } from "../../kubernetes/warning";
import type { Draft } from "../../kubernetes/draft";
import { settleSite, type Settlement } from "../../kubernetes/outcome";
import { sourcesOf, type Site, type Slot } from "../../kubernetes/placement";
import type { Source } from "../../kubernetes/source";
import type { Settings, Wish } from "../../kubernetes/endpoint";
import { DnsRecord } from "../record/dns-record";
import type { DnsRecordArgs } from "../record/args";
import type { KubernetesDnsArgs } from "./args";
import type { Dependencies, PassedObject } from "./object";
import type { LateWish, Survey } from "./endpoints";
import { instructed, type Instructions } from "../record/instructions";

export interface SettledSite extends Settlement {
  readonly slots: readonly Slot<Wish>[];
}

/** What all the children of a component have in common. */
export interface Family {
  readonly name: string;
  readonly args: KubernetesDnsArgs;
  readonly options: pulumi.CustomResourceOptions;
  readonly survey: Survey;
}

type Eventually<T> = T | Promise<T>;

const CONTENT_ARGUMENTS = ["type", "values", "alias", "targets", "ttl", "routing", "ipv6", "preferCname"];

/** Stays synchronous where it can: each extra promise among a resource's inputs costs time. */
function then<T, U>(value: Eventually<T>, next: (value: T) => U): Eventually<U> {
  return value instanceof Promise ? value.then(next) : next(value);
}

function isReady(site: Site<Wish | LateWish>): site is Site<Wish> {
  return site.slots.every((slot) => slot.mentions.every((wish) => "content" in wish));
}

async function settleLate(site: Site<Wish | LateWish>, settings: Settings): Promise<SettledSite> {
  const notices: Notice[] = [];
  const ready = async (wish: Wish | LateWish): Promise<Wish> => {
    if ("content" in wish) return wish;
    const late = await wish.late;
    notices.push(...late.notices);
    return { ...wish, content: late.content };
  };
  const slots = await Promise.all(
    site.slots.map(async (slot) => ({ ...slot, mentions: await Promise.all(slot.mentions.map(ready)) })),
  );
  const settled = settleSite({ ...site, slots }, settings);
  return { ...settled, slots, notices: [...notices, ...settled.notices] };
}

/** A promise only where a `{ source, hostnames }` is involved. */
export function settle(site: Site<Wish | LateWish>, settings: Settings): Eventually<SettledSite> {
  return isReady(site) ? { ...settleSite(site, settings), slots: site.slots } : settleLate(site, settings);
}

function hide<T>(value: T, secret: boolean): pulumi.Input<T> {
  return secret && value !== undefined && value !== UNKNOWN ? (pulumi.secret(value) as pulumi.Output<T>) : value;
}

function dependenciesOf(sources: readonly Source[], { checked, zones }: Survey): Dependencies {
  const all = [...new Set(sources)].flatMap((source) => (source as Partial<PassedObject>).dependencies ?? []);
  return {
    resources: all.flatMap(({ resources }) => resources),
    traces: [...new Set([checked, zones, ...all].flatMap(({ traces }) => traces))],
  };
}

function asDependsOn(dependencies: Eventually<Dependencies>): pulumi.ResourceOptions["dependsOn"] {
  if (!(dependencies instanceof Promise) && dependencies.traces.length === 0) return [...dependencies.resources];
  // An Output in `dependsOn` adds its own dependencies to those that it holds.
  return pulumi.output(dependencies).apply(({ resources }) => [...resources]);
}

export function hasSecretName(slot: Slot<Wish | LateWish>, { checked }: Survey): boolean {
  return checked.secretNames || slot.mentions.flatMap(sourcesOf).some((source) => source.secretNames);
}

export function createChildren(
  site: Site<Wish | LateWish>,
  settled: Eventually<SettledSite>,
  family: Family,
): DnsRecord[] {
  const { args, survey } = family;
  const { hostname, zone } = site;
  return site.slots.map((slot, index) => {
    const { type, setIdentifier } = slot;
    const secretName = hasSecretName(slot, survey);
    const outcome = then(settled, ({ drafts, slots }): { draft?: Draft; sources: Source[]; secret: boolean } => {
      const sources = (slots[index]?.mentions ?? []).flatMap((wish) => sourcesOf(wish.content));
      const secret = secretName || [survey.checked, ...sources].some((source) => source.secretValues);
      return { draft: drafts[index], sources, secret };
    });
    const content = CONTENT_ARGUMENTS.map((key) => [
      key,
      then(outcome, ({ draft, secret }) => hide(draft?.args[key], secret)),
    ]);
    const recordArgs = defined({
      ...Object.fromEntries(content),
      name: hide(hostname, secretName),
      zone: survey.zones.inputs.get(zone),
      shared: args.shared,
      owner: args.owner,
      adopt: args.adopt,
      aws: args.aws,
      onConflict: survey.checked.settings.strict ? undefined : "warn",
    }) as DnsRecordArgs;
    const hold = then(outcome, ({ draft }) => (draft ? undefined : hide(defined({ type, setIdentifier }), secretName)));
    const options = pulumi.mergeOptions(family.options, {
      dependsOn: asDependsOn(then(outcome, ({ sources }) => dependenciesOf(sources, survey))),
      ...(slot.mentions.some((wish) => wish.paused === "deletion too") && { retainOnDelete: true }),
    });
    const name = childName(family.name, { hostname, private: zone.private, type, setIdentifier, secret: secretName });
    const dualStack = then(outcome, ({ draft }) => draft?.dualStack || undefined);
    const instructions = { hold, dualStack, quiet: true, syncedByParent: true } as Instructions;
    return new DnsRecord(name, instructed(recordArgs, instructions), options);
  });
}
