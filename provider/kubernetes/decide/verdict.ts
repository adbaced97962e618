// Records that their sources cannot have as they ask: what is refused, what has lost its address for good, and what is
// internal in a public zone. What an earlier release published stays.
import { quoted } from "../../base/errors";
import { isPrivateAddress } from "../../dns/address";
import { allKnown, toEngine } from "../../dns/unknown";
import { isReleased, type Endpoint } from "../read/endpoint";
import { isMisplaced } from "./horizon";
import type { Placed } from "./placement";
import type { Settings } from "../settings";
import { hasUnlistedType } from "./tenancy";
import { listed, type Warning } from "../warning";

interface Finding extends Omit<Warning, "sources" | "hostname"> {
  readonly about: readonly Endpoint[];
}

export interface Verdict {
  /** One that is dropped does not exist, one that is held stays as it is, and one that is exempt follows its source. */
  readonly fate: "dropped" | "held" | "exempt";
  readonly problems: readonly Finding[];
}

const INTERNAL = "Its address is internal, and its zone is public.";
const TO_REMOVE = "To take it out of that zone, name the private one in an `aws-hosted-zone-id` annotation";
const RULE_FIX = "Name it in a `hostname` annotation, or set `allowPrivateTargets`.";

function internalVerdict({ standing = "none", isSplit }: Placed, about: readonly Endpoint[]): Verdict | undefined {
  const targets = about.flatMap((endpoint) => endpoint.targets);
  // `draftRecord` deals with a rule's private addresses one by one.
  if (!isSplit && targets.length > 0 && allKnown(targets) && targets.every(isPrivateAddress)) return undefined;
  const fix = isSplit ? `${TO_REMOVE}; if it is meant, set \`allowPrivateTargets\`.` : RULE_FIX;
  const found = {
    about,
    kind: "internal",
    detail: targets.length > 0 ? `Found ${listed(targets.map(toEngine<string>).map(quoted))}.` : undefined,
  } as const;
  if (standing === "earlier") {
    return {
      fate: "exempt",
      problems: [{ ...found, reason: `${INTERNAL} It stays there, as it is live. ${fix}`, note: true }],
    };
  }
  const isSure = about.every(
    ({ isMeantInternal, faults = [], options }) => isMeantInternal && faults.length === 0 && !options.paused,
  );
  const fate = standing === "none" || (standing === "published" && isSure) ? "dropped" : "held";
  if (isSplit)
    return { fate, problems: fate === "held" ? [{ ...found, reason: `${INTERNAL} ${fix}`, note: true }] : [] };
  const reason = `A host that only a rule implies gets no internal load balancer in a public zone. ${fix}`;
  return { fate, problems: [{ ...found, reason, skipped: true }] };
}

/** A NodePort Service with no Nodes to go by has no address, and whatever load balancer it had is gone. */
function hasLeftBalancer({ origin, targets, pending, faults = [], options }: Endpoint, { live }: Placed): boolean {
  const isWaiting = origin === "cluster" && pending !== undefined && targets.length + faults.length === 0;
  return isWaiting && !options.paused && live?.published === true && !live.fromCluster;
}

/** Undefined for a record that goes the usual way. */
export function verdictOn(record: Placed, contenders: readonly Endpoint[], settings: Settings): Verdict | undefined {
  const { refusal, standing = "none" } = record;
  if (refusal) {
    const { keeps, ...problem } = refusal;
    return {
      fate: keeps ? "held" : "dropped",
      problems: contenders.map((one) => ({ ...problem, about: [one], skipped: true })),
    };
  }
  if (hasUnlistedType(record, settings)) {
    const reason = `Its ${record.type} record stays, as it is live. To allow new ones, add the type to \`recordTypes\`.`;
    return { fate: "exempt", problems: [{ about: contenders, kind: "ignored", reason, note: true }] };
  }
  if (contenders.every((one) => isReleased(one) || hasLeftBalancer(one, record))) {
    const start =
      standing === "none" ? "" : "Its address has been released, so its record is withdrawn, within `maxDeletes`. ";
    const problems = contenders.map((one): Finding => {
      const reason =
        one.faults?.[0]?.reason ?? "It is a NodePort Service, and no Node is known. Pass the Nodes in `objects`.";
      return { about: [one], kind: "invalid", reason: start + reason, skipped: true };
    });
    return { fate: "dropped", problems };
  }
  return contenders.every((one) => isMisplaced(one, record, settings))
    ? internalVerdict(record, contenders)
    : undefined;
}
