// Records that their sources cannot have as they ask: what is refused, what has lost its address for good, and what is
// internal in a public zone. What an earlier release published stays.
import { quoted } from "../../base/errors";
import { isPrivateAddress } from "../../dns/address";
import { toEngine } from "../../dns/unknown";
import { isReleased, type Endpoint } from "../read/endpoint";
import { isMisplaced, mayBeMisplaced } from "./horizon";
import { warningAbout, type Placed, type Denial } from "./placement";
import type { Settings } from "../settings";
import { hasUnlistedType } from "./tenancy";
import { listed, type Warning } from "../warning";

export interface Verdict {
  /** One that is dropped does not exist, one that is held stays as it is, and one that is exempt follows its source. */
  readonly fate?: "dropped" | "held" | "exempt";
  readonly warnings: readonly Warning[];
}

/** What becomes of a record that is held. */
export const staying = ({ standing = "none" }: Placed): string =>
  standing === "none" ? "Nothing new is published for it." : "Its record stays as it is.";

const INTERNAL = "Its address is internal, and its zone is public.";
const TO_REMOVE = "To take it out of that zone, name the private one in an `aws-hosted-zone-id` annotation";
const RULE_FIX = "Name it in a `hostname` annotation, or set `allowPrivateTargets`.";

/** A verdict with a warning for all the endpoints together. */
function verdict(
  fate: Verdict["fate"],
  record: Placed,
  about: readonly Endpoint[],
  warning: Omit<Warning, "sources">,
): Verdict {
  const reason = fate === "held" ? `${staying(record)} ${warning.reason}` : warning.reason;
  return { fate, warnings: [warningAbout(record, about, { ...warning, reason })] };
}

function internalVerdict(record: Placed, about: readonly Endpoint[]): Verdict | undefined {
  const { standing = "none", isSplit } = record;
  const targets = about.flatMap((endpoint) => endpoint.targets).map(toEngine<string>);
  // `draftRecord` deals with a rule's private addresses one by one.
  if (!isSplit && targets.length > 0 && targets.every(isPrivateAddress)) return undefined;
  const fix = isSplit ? `${TO_REMOVE}; if it is meant, set \`allowPrivateTargets\`.` : RULE_FIX;
  const found = {
    kind: "internal",
    detail: targets.length > 0 ? `Found ${listed(targets.map(quoted))}.` : undefined,
  } as const;
  if (standing === "earlier") {
    return verdict("exempt", record, about, {
      ...found,
      reason: `${INTERNAL} It stays there, as it is live. ${fix}`,
      note: true,
    });
  }
  const isSure = about.every(
    ({ isMeantInternal, faults = [], options }) => isMeantInternal && faults.length === 0 && !options.paused,
  );
  const fate = standing === "none" || (standing === "published" && isSure) ? "dropped" : "held";
  if (isSplit && fate === "dropped") return { fate, warnings: [] };
  if (isSplit) return verdict(fate, record, about, { ...found, reason: `${INTERNAL} ${fix}`, note: true });
  const reason = `A host that only a rule implies gets no internal load balancer in a public zone. ${fix}`;
  return verdict(fate, record, about, { ...found, reason, skipped: true });
}

/** A NodePort Service that has no Nodes to publish has lost whatever load balancer it had. */
function hasLeftBalancer(
  { origin, targets, pending, isPartial, faults = [], options }: Endpoint,
  { live }: Placed,
): boolean {
  const lacksNodes = isPartial || (origin === "cluster" && pending !== undefined && targets.length === 0);
  return lacksNodes && faults.length === 0 && !options.paused && live?.published === true && !live.fromCluster;
}

const NO_NODE = "It is a NodePort Service, and no Node is known. Pass the Nodes in `objects`.";
const PARTIAL =
  "With externalTrafficPolicy Local, only the nodes that run one of its pods answer. " +
  "List their addresses in a `target` annotation, or use the policy Cluster.";
const SAY_SCHEME =
  "the annotation `service.beta.kubernetes.io/aws-load-balancer-scheme`, as `internal` or `internet-facing`.";
const DOUBTS = {
  "internal by default": `Its zone is public, and its load balancer's controller makes it internal by default. Give its Service ${SAY_SCHEME}`,
  "no Service seen": `Its zone is public, and its network load balancer may be internal. Pass its Service or let discovery list Services, or give the Ingress or Gateway ${SAY_SCHEME}`,
};

/** Targets that may not answer get no new record. It is held, and so takes over one that is live under a former name. */
function doubtVerdict(record: Placed, contenders: readonly Endpoint[], settings: Settings): Verdict | undefined {
  const isNew = (record.standing ?? "none") === "none";
  if (contenders.every(({ isPartial }) => isPartial)) {
    if (isNew) return verdict("held", record, contenders, { kind: "invalid", reason: PARTIAL, skipped: true });
    return verdict(undefined, record, contenders, {
      kind: "ignored",
      reason: `Its record is live, and follows every node. ${PARTIAL}`,
    });
  }
  const doubt = contenders[0]?.doubt;
  if (!isNew || !doubt || !contenders.every((one) => mayBeMisplaced(one, record, settings))) return undefined;
  return verdict("held", record, contenders, { kind: "internal", reason: DOUBTS[doubt], skipped: true });
}

export function refused(record: Placed, { keeps, ...problem }: Denial): Verdict {
  const fate = keeps ? "held" : "dropped";
  const tell = (one: Endpoint): Verdict => verdict(fate, record, [one], { ...problem, skipped: true });
  return { fate, warnings: record.endpoints.flatMap((one) => tell(one).warnings) };
}

/** For a record that is not refused. Undefined if it goes the usual way. */
export function verdictOn(record: Placed, contenders: readonly Endpoint[], settings: Settings): Verdict | undefined {
  const { standing = "none" } = record;
  if (hasUnlistedType(record, settings)) {
    const reason = `Its ${record.type} record stays, as it is live. To allow new ones, add the type to \`recordTypes\`.`;
    return verdict("exempt", record, contenders, { kind: "ignored", reason, note: true });
  }
  if (contenders.every((one) => isReleased(one) || hasLeftBalancer(one, record))) {
    const start =
      standing === "none" ? "" : "Its address has been released, so its record is withdrawn, within `maxDeletes`. ";
    const warnings = contenders.map((one) => {
      const reason = one.faults?.[0]?.reason ?? (one.isPartial ? PARTIAL : NO_NODE);
      return warningAbout(record, [one], { kind: "invalid", reason: start + reason, skipped: true });
    });
    return { fate: "dropped", warnings };
  }
  const isInternal = contenders.every((one) => isMisplaced(one, record, settings));
  return (isInternal ? internalVerdict(record, contenders) : undefined) ?? doubtVerdict(record, contenders, settings);
}
