import { addressType } from "../../dns/address";
import { UNKNOWN } from "../../dns/unknown";
import { Annotations } from "../annotations/annotations";
import { listAt, textsOf } from "../manifest";
import type { Answer } from "../endpoint";
import { annotatedAnswer, annotatedNames, hostsOf, statusAnswer, type Host, type Reading } from "./descriptor";

/** Several Gateways' targets together, or one's: addresses beat hostnames. */
export function preferAddresses(targets: readonly string[]): Answer {
  return statusAnswer(targets.filter(addressType), targets);
}

export function gatewayAnswer(manifest: unknown): Answer {
  const annotations = Annotations.of(manifest);
  if (annotations.unknown) return { targets: [UNKNOWN] };
  const answer =
    annotatedAnswer(annotations) ?? preferAddresses(textsOf(listAt(manifest, "status", "addresses"), "value"));
  return { ...answer, faults: annotations.faults };
}

/** A Gateway's listeners are published through its routes, unless its own annotations name hosts. */
export function gatewayHosts({ object: { manifest }, annotations }: Reading): Host[] {
  annotations.tolerate("target");
  const { stated, all } = annotatedNames(annotations);
  const implied = all ? textsOf(listAt(manifest, "spec", "listeners"), "hostname") : [];
  return hostsOf(stated, implied, gatewayAnswer(manifest));
}
