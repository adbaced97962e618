import { UNKNOWN, type Written } from "../../dns/unknown";
import type { RecordOptions } from "../read/endpoint";
import type { Settings } from "../settings";
import { Annotations } from "./annotations";
import { readRouting } from "./routing";
import { parseFlag, parseTtl, wordOf } from "./syntax";

const ALIAS_STACKS: Partial<Record<Written, string>> = { a: "ipv4", aaaa: "ipv6" };

const ALIAS_OPTIONS = [
  "alias",
  "gardener/ip-stack",
  "dualstack",
  "aws-target-hosted-zone",
  "aws-evaluate-target-health",
];

function readAlias(annotations: Annotations, settings: Settings): RecordOptions {
  const word = annotations.option("alias", wordOf("true", "false", "a", "aaaa"));
  const alias = word === undefined || word === UNKNOWN ? word : word !== "false";
  const stack =
    annotations.option("gardener/ip-stack", wordOf("ipv4", "dual-stack", "ipv6")) ?? ALIAS_STACKS[word ?? ""];
  const dualStack = annotations.option("dualstack", parseFlag);
  return {
    alias,
    preferCname: typeof alias === "boolean" ? !alias : (alias ?? settings.preferCname),
    ipv6: stack === undefined ? (dualStack ?? settings.ipv6) : stack === UNKNOWN ? UNKNOWN : stack !== "ipv4",
    aliasOnlyIpv6: stack === "ipv6",
  };
}

export function readPause(annotations: Annotations): RecordOptions["paused"] {
  const ignore = annotations.option("gardener/ignore", wordOf("true", "reconcile", "full", "false"));
  const isMistyped = ignore === undefined && annotations.texts("gardener/ignore").length > 0;
  if (ignore === "full" || isMistyped) return "deletion too";
  return ignore === "true" || ignore === "reconcile" ? "updates" : undefined;
}

/** The options that annotations give, over the component's defaults. Faults are left in `annotations`. */
export function readOptions(annotations: Annotations, settings: Settings): RecordOptions {
  // The class chooses among Gardener's controllers, all of which this replaces.
  annotations.tolerate("gardener/class");
  const { routing, setIdentifier, isRoutingFaulty, evaluateTargetHealth, annotated } = readRouting(
    annotations,
    settings.routing,
  );
  return {
    routing,
    setIdentifier,
    isRoutingFaulty,
    ...readAlias(annotations, settings),
    ttl: annotations.option(["ttl", "gardener/ttl"], parseTtl) ?? settings.ttl,
    aliasZoneId: annotations.text("aws-target-hosted-zone"),
    evaluateTargetHealth: annotations.option("aws-evaluate-target-health", parseFlag) ?? evaluateTargetHealth,
    zoneId: annotations.option("aws-hosted-zone-id", (text) => text.replace(/^\/?hostedzone\//, "").toUpperCase()),
    paused: readPause(annotations),
    annotated: annotated ?? (annotations.has(...ALIAS_OPTIONS) ? "alias options" : undefined),
  };
}
