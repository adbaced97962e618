// Records that their sources cannot have as they ask: what has lost its address for good, what is internal in a public
// zone, and what may not answer. What an earlier release published stays.
import { quoted } from "../../base/errors";
import { isPrivateAddress } from "../../dns/address";
import { toEngine } from "../../dns/unknown";
import { isReleased, isSound, sourcesOf, type Endpoint } from "../read/endpoint";
import type { Settings } from "../settings";
import { listed, type Notice, type Warning } from "../warning";
import { isMisplaced, mayBeMisplaced } from "./horizon";
import type { Placed } from "./placement";
import { hasUnlistedType } from "./tenancy";

/** One that is dropped does not exist, one that is held stays as it is, and one that is exempt follows its source. */
export type Fate = "dropped" | "held" | "exempt";

/** Gathers what the sources of one record are told. */
export class Notices {
  readonly warnings: Warning[] = [];

  constructor(private readonly record: Placed) {}

  warn(about: readonly Endpoint[], notice: Notice): void {
    this.warnings.push({ ...notice, hostname: this.record.hostname, sources: about.flatMap(sourcesOf) });
  }

  /** Gives the fate back, so that a rule can decide and say why in one step. */
  rule(fate: Fate, about: readonly Endpoint[], notice: Notice): Fate {
    const staying = this.record.standing === "none" ? "Nothing new is published for it." : "Its record stays as it is.";
    const reason = fate === "held" ? `${staying} ${notice.reason}` : notice.reason;
    this.warn(about, { ...notice, reason, skipped: !notice.note });
    return fate;
  }
}

export const INTERNAL = "Its address is internal, and its zone is public.";
export const RULE_FIX = "Name it in a `hostname` annotation, or set `allowPrivateTargets`.";
const SPLIT_FIX =
  "To take it out of that zone, name the private one in an `aws-hosted-zone-id` annotation; " +
  "if it is meant, set `allowPrivateTargets`.";

function internalFate({ standing, isSplit }: Placed, about: readonly Endpoint[], notices: Notices): Fate | undefined {
  const targets = about.flatMap((endpoint) => endpoint.targets).map(toEngine<string>);
  // `draftRecord` deals with a rule's private addresses one by one.
  if (!isSplit && targets.length > 0 && targets.every(isPrivateAddress)) return undefined;
  const detail = targets.length > 0 ? `Found ${listed(targets.map(quoted))}.` : undefined;
  const rule = (fate: Fate, cause: string, note: boolean): Fate =>
    notices.rule(fate, about, { kind: "internal", reason: `${cause} ${isSplit ? SPLIT_FIX : RULE_FIX}`, detail, note });

  if (standing === "earlier") return rule("exempt", `${INTERNAL} It stays there, as it is live.`, true);
  const isSure = about.every((endpoint) => endpoint.isMeantInternal && isSound(endpoint));
  const fate = standing === "none" || (standing === "published" && isSure) ? "dropped" : "held";
  if (isSplit) return fate === "dropped" ? fate : rule(fate, INTERNAL, true);
  return rule(fate, "A host that only a rule implies gets no internal load balancer in a public zone.", false);
}

/** A NodePort Service that has no Nodes to publish has lost whatever load balancer it had. */
function hasLeftBalancer(endpoint: Endpoint, { live }: Placed): boolean {
  const { origin, targets, pending, isPartial } = endpoint;
  const lacksNodes = isPartial || (origin === "cluster" && pending !== undefined && targets.length === 0);
  return lacksNodes && isSound(endpoint) && live?.published === true && !live.fromCluster;
}

const WITHDRAWN = "Its address has been released, so its record is withdrawn, within `maxDeletes`. ";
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

/** For a record that is not refused. Undefined if it goes the usual way. */
export function fateOf(
  record: Placed,
  contenders: readonly Endpoint[],
  settings: Settings,
  notices: Notices,
): Fate | undefined {
  const isNew = record.standing === "none";
  if (hasUnlistedType(record, settings)) {
    const reason = `Its ${record.type} record stays, as it is live. To allow new ones, add the type to \`recordTypes\`.`;
    return notices.rule("exempt", contenders, { kind: "ignored", reason, note: true });
  }
  if (contenders.every((one) => isReleased(one) || hasLeftBalancer(one, record))) {
    for (const one of contenders) {
      const cause = one.faults?.[0]?.reason ?? (one.isPartial ? PARTIAL : NO_NODE);
      notices.rule("dropped", [one], { kind: "invalid", reason: isNew ? cause : WITHDRAWN + cause });
    }
    return "dropped";
  }
  const isInternal = contenders.every((one) => isMisplaced(one, record, settings));
  const fate = isInternal && internalFate(record, contenders, notices);
  if (fate) return fate;

  // Targets that may not answer get no new record. It is held, and so takes over one that is live under a former name.
  if (contenders.every(({ isPartial }) => isPartial)) {
    if (isNew) return notices.rule("held", contenders, { kind: "invalid", reason: PARTIAL });
    notices.warn(contenders, { kind: "ignored", reason: `Its record is live, and follows every node. ${PARTIAL}` });
  }
  const doubt = contenders[0]?.doubt;
  if (!isNew || !doubt || !contenders.every((one) => mayBeMisplaced(one, record, settings))) return undefined;
  return notices.rule("held", contenders, { kind: "internal", reason: DOUBTS[doubt] });
}
