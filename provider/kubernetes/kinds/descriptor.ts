// What the readers of the kinds have in common.
import type { RecordType } from "../../dns/record-type";
import type { Annotations } from "../annotations/annotations";
import { HOSTNAME_ANNOTATIONS } from "../annotations/keys";
import { parseList, wordOf } from "../annotations/syntax";
import type { Cluster } from "../cluster";
import { listAt, textsOf } from "../manifest";
import type { Notice } from "../warning";
import type { KubeObject } from "../source";
import type { Answer, Options, Settings } from "../endpoint";

/** One object, and what is needed to read it. */
export interface Reading {
  readonly object: KubeObject;
  readonly annotations: Annotations;
  readonly cluster: Cluster;
  readonly settings: Settings;
  warn(notice: Omit<Notice, "sources">): void;
}

export interface Host {
  readonly hostname: string;
  readonly stated: boolean;
  readonly answer: Answer;
  readonly type?: RecordType;
  /** Default: those of the object's annotations. */
  readonly options?: Options;
}

/** Where `target` says that the object's hosts point, whatever else it says. */
export function annotatedAnswer(annotations: Annotations): Answer | undefined {
  const targets = [annotations.option("target", (text) => parseList(text.toLowerCase()).sort()) ?? []].flat();
  return targets.length > 0 ? { targets } : undefined;
}

/** In a status, addresses beat hostnames. Both are kept apart by the field that holds them. */
export function statusAnswer(addresses: readonly string[], hostnames: readonly string[]): Answer {
  return { targets: addresses.length > 0 ? addresses : hostnames };
}

export function loadBalancerAnswer(manifest: unknown): Answer {
  const entries = listAt(manifest, "status", "loadBalancer", "ingress");
  return statusAnswer(textsOf(entries, "ip"), textsOf(entries, "hostname"));
}

/** Gardener's way to say "every host that the spec names". */
function meansAllHosts(name: string): boolean {
  return name === "*" || name.toLowerCase() === "all";
}

export interface AnnotatedNames {
  readonly stated: readonly string[];
  /** Whether an annotation asks for the spec's hosts. */
  readonly all: boolean;
  /** Whether an annotation leaves the spec's hosts out. */
  readonly only: boolean;
  /** Whether an annotation leaves out all but the spec's hosts. */
  readonly specOnly: boolean;
}

/**
 * What the annotations say about the names of an object that also has hosts in its spec.
 * A malformed `sourceKey` leaves nothing out, so that every record is kept.
 */
export function annotatedNames(annotations: Annotations, sourceKey?: string): AnnotatedNames {
  const from = sourceKey && annotations.option(sourceKey, wordOf("defined-hosts-only", "annotation-only"));
  const names = annotations.list(...HOSTNAME_ANNOTATIONS);
  return {
    stated: from === "defined-hosts-only" ? [] : names.filter((name) => !meansAllHosts(name)),
    all: names.some(meansAllHosts),
    only: from === "annotation-only",
    specOnly: from === "defined-hosts-only",
  };
}

export function hostsOf(stated: readonly string[], implied: readonly string[], answer: Answer): Host[] {
  return [
    ...stated.map((hostname) => ({ hostname, stated: true, answer })),
    ...implied.map((hostname) => ({ hostname, stated: false, answer })),
  ];
}
