// The claims at each name before a deployment and after it, as far as its preview shows them.
import type { RecordSet } from "../../dns/record-set";
import { UNKNOWN } from "../../dns/unknown";
import type { Inputs } from "../../lifecycle/inputs";
import type { Outputs } from "../../lifecycle/state";
import { keeping, setsOf, slotsMeet, type Claim, type Want } from "../../ownership/claim";
import { adoptedOwner } from "../../ownership/plan";
import type { StoredResource } from "../stored-resource";
import { doubtAbout } from "./doubts";
import { foundThere, isBlocked } from "./forecast";
import type { Step } from "./preview";
import { isVeiled, unlistedSet, veiledWant, withoutSecrets } from "./veiled";
import { rulesOut, shownSelector, standIn, Zones, type KnownZone } from "./zones";

export interface NameClaims {
  readonly zone: KnownZone;
  readonly name: string;
  readonly before: Claim[];
  /** Claims that stay are the same objects as in `before`. The last written is last. */
  readonly after: Claim[];
  /** Sets that stand at the name although no claim in the preview says so, and that a new claim takes as they are. */
  readonly found: Set<RecordSet>;
  /** Why the records of a claim may change although the preview shows them alike. */
  readonly doubts: Map<Claim, string>;
}

interface Old {
  readonly at: NameClaims;
  readonly inputs: Inputs;
  readonly claim: Claim;
}

function claimOf(want: Want, { owner, __context: context }: Inputs, { urn, id = "" }: StoredResource): Claim {
  return { ...want, owner: owner ?? context.defaultOwner, resource: urn, token: id };
}

/** What an old resource has in the zone. After a refresh that found drift, its inputs show what is live. */
function standing(inputs: Inputs, { status, __state: state }: Partial<Outputs>, zone: KnownZone): Want {
  const place = standIn(zone, inputs.name);
  const want = veiledWant(inputs, place);
  // A secret `__state` does not say whether there is a claim. Assuming one shows a deletion rather than hiding it.
  if (typeof state === "object" && state.written === undefined && status !== "unmanaged") return keeping(want);
  if (status !== "pending" && status !== "blocked") return want;
  // The inputs of a held record are those that it last published.
  const held = inputs.__hold && status === "pending" && veiledWant({ ...inputs, __hold: undefined }, place);
  return held && setsOf(held).length > 0 ? held : { ...keeping(want), shared: want.shared, sets: [unlistedSet(want)] };
}

class Deployment {
  private readonly zones = new Zones();
  private readonly names = new Map<KnownZone, Map<string, NameClaims>>();
  /** The claims that go, and that a pending claim may yet inherit. */
  private readonly released = new Set<Claim>();

  get all(): NameClaims[] {
    return [...this.names.values()].flatMap((names) => [...names.values()]);
  }

  locate({ inputs, outputs }: StoredResource): KnownZone {
    return this.zones.ofOld(withoutSecrets(inputs), outputs);
  }

  addOld(resource: StoredResource, zone: KnownZone, op: Step["op"]): Old {
    const inputs = withoutSecrets(resource.inputs);
    const outputs: Partial<Outputs> = resource.outputs;
    const at = this.at(zone, inputs.name, `old ${resource.id}`);
    const claim = claimOf(standing(inputs, outputs, zone), inputs, resource);
    at.before.push(claim);
    const leftAlone = op !== "update" && (resource.retainOnDelete === true || outputs.status === "unmanaged");
    if (op === "same" || leftAlone) at.after.push(claim);
    else if (op !== "update" && !resource.pendingReplacement) this.released.add(claim);
    return { at, inputs, claim };
  }

  addNew(resource: StoredResource, step: Step, old: Old | undefined): void {
    const given = withoutSecrets(resource.inputs);
    const inPlace = step.op === "update" ? old : undefined;
    const inputs = inPlace && given.name === UNKNOWN ? { ...given, name: inPlace.inputs.name } : given;
    const at =
      inPlace?.at ??
      this.at(this.zones.ofNew(inputs, step.leavesZone ? old?.at.zone : undefined), inputs.name, `new ${resource.urn}`);
    const declared = veiledWant(inputs, standIn(at.zone, inputs.name));
    const want = isBlocked(step.warnings) ? keeping(declared) : declared;
    const claim = claimOf(want, inputs, resource);
    // Withdrawing leaves a record that is unmanaged.
    const leftAlone = inPlace && step.old?.outputs.status === "unmanaged" && setsOf(want).length === 0 && !inputs.adopt;
    if (want.pending || leftAlone) {
      const kept = inPlace?.claim ?? this.inherit(at, claim, inputs);
      if (kept) at.after.push(kept);
      return;
    }
    // The state of an unmanaged record already says what is there.
    const found = inPlace && setsOf(inPlace.claim).length > 0 ? [] : foundThere(want, step.warnings);
    if (found.length > 0) at.before.unshift({ ...claim, sets: found });
    for (const set of found) at.found.add(set);
    at.after.push(claim);
    const doubt = doubtAbout(given, want, step);
    if (doubt) at.doubts.set(claim, doubt);
  }

  private inherit(at: NameClaims, heir: Claim, { adopt }: Inputs): Claim | undefined {
    const owners = [heir.owner, adoptedOwner(adopt)];
    const claim = at.before.find(
      (old) => this.released.has(old) && setsOf(old).length > 0 && owners.includes(old.owner) && slotsMeet(old, heir),
    );
    if (claim) this.released.delete(claim);
    return claim;
  }

  /** Names that are not shown cannot be compared, so each is taken to be a name of its own. */
  private at(zone: KnownZone, name: string, identity: string): NameClaims {
    const names = this.names.get(zone) ?? new Map<string, NameClaims>();
    const key = isVeiled(name) ? identity : name;
    const at = names.get(key) ?? { zone, name, before: [], after: [], found: new Set(), doubts: new Map() };
    this.names.set(zone, names.set(key, at));
    return at;
  }
}

/** How much a record says of its zone. Those that say more go first, so that the others can join their zones. */
function vagueness({ next }: Step): number {
  const { id, name } = next ? shownSelector(withoutSecrets(next.inputs)) : {};
  return id ? 0 : name ? 1 : 2;
}

/** A move to a zone that the provider could not look up is an update to Pulumi, but a replacement in DNS. */
function withMove(step: Step, zone: KnownZone | undefined): Step {
  const moves = step.op === "update" && step.next && zone && rulesOut(withoutSecrets(step.next.inputs), zone);
  // `retainOnDelete` does not reach a delete that an update makes.
  return moves
    ? { ...step, op: "replace", leavesZone: true, old: step.old && { ...step.old, retainOnDelete: false } }
    : step;
}

export function claimsByName(shown: readonly Step[]): NameClaims[] {
  const deployment = new Deployment();
  const zones = shown.map(({ old }) => old && deployment.locate(old));
  const steps = shown.map((step, index) => withMove(step, zones[index]));
  const olds = new Map(
    steps.map((step, index) => [step, step.old && deployment.addOld(step.old, zones[index] ?? {}, step.op)]),
  );
  for (const step of steps.toSorted((a, b) => vagueness(a) - vagueness(b))) {
    if (step.next) deployment.addNew(step.next, step, olds.get(step));
  }
  return deployment.all;
}
