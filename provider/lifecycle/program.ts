// What the program of this run declares. The engine checks every resource before it deletes any, so a delete can tell
// whether its record is still wanted. Of a resource that the engine skips, the program itself sends word.
import type { Clock } from "../base/clock";
import { unlessInvalid, UserError } from "../base/errors";
import { parseDeclaration } from "../dns/parse-declaration";
import { familyOf } from "../dns/record-type";
import { defined } from "../dns/schema";
import { containsUnknown } from "../dns/unknown";
import type { Zone } from "../dns/zone";
import type { Declared, Slot } from "../ownership/claim";
import { heirOf, type Heir } from "../ownership/plan-release";
import type { Remaining, Unwritten } from "../ownership/plan-remove";
import { claimantOf, describeResource, requestOf, wantIn, type Inputs, type Props } from "./inputs";
import type { Outputs } from "./state";
import type { ZoneHints } from "./zone-hints";

/** Which record a resource is about, as far as that is known. */
export interface Identity {
  readonly urn: string;
  readonly name?: string;
  readonly slot: Partial<Slot>;
}

/** The program's word of the resources that the engine has not deployed. */
export interface Undeployed {
  readonly records: readonly Identity[];
  /** The URNs of its other resources at those names. If the engine deletes one of these, the run is a destroy. */
  readonly beside: readonly string[];
}

/** The id of the resource whose read carries that word. */
export const UNDEPLOYED_ID = "undeployed";

export interface Entry extends Identity {
  /** Its checked inputs, if they are valid and known. */
  readonly inputs?: Inputs;
  /** Why it is to stay as it is, whatever its state says. */
  readonly frozen?: "kept" | "unknown";
  readonly retainOnDelete?: true;
  /** The engine is about to create it, or its replacement. */
  awaitsCreate?: boolean;
  /** The token of the resource that it replaces. */
  replaces?: string;
  /** That resource, if the engine wanted it deleted first. */
  predecessor?: Outputs;
  /** Set once this run has written it, or found nothing to write. */
  outputs?: Outputs;
}

/** For arguments as they were given, which may be invalid or hold unknowns. */
export function identityOf(props: Props): Identity {
  const { urn, contributor } = props.__context;
  const { type, routing } = props.__hold ? { ...props.__hold, routing: props.__hold } : props;
  const { known } = parseDeclaration({ name: props.name, type });
  const { setIdentifier } = Object(routing) as Partial<Slot>;
  const vague = props.__keep ?? containsUnknown([type, props.__hold]);
  const slot = {
    family: familyOf(known.type ?? "A"),
    setIdentifier: containsUnknown(setIdentifier) ? undefined : setIdentifier,
    contributor,
  };
  return defined({ urn, name: known.name, slot: vague ? {} : defined(slot) });
}

/** Checks follow each other far more closely than this. */
const QUIET_MS = 250;

export class Program {
  /** Any resource of the program, to tell its stack by. */
  stack?: Pick<Inputs, "__context">;
  private readonly byUrn = new Map<string, Entry>();
  private readonly urnsByName = new Map<string | undefined, Set<string>>();
  private readonly notChecked = new Set<string>();
  private readonly destroyed = new Set<string>();

  constructor(private readonly hints: ZoneHints) {}

  declare(entry: Entry): void {
    // The engine checks a replacement twice.
    this.byUrn.set(entry.urn, { replaces: this.byUrn.get(entry.urn)?.replaces, ...entry });
    this.urnsByName.set(entry.name, (this.urnsByName.get(entry.name) ?? new Set()).add(entry.urn));
  }

  declareUndeployed({ records, beside }: Undeployed): void {
    for (const record of records.filter(({ urn }) => !this.byUrn.has(urn))) {
      this.declare(record);
      this.notChecked.add(record.urn);
    }
    for (const urn of beside) if (!this.byUrn.has(urn)) this.destroyed.add(urn);
  }

  entryOf({ __context: { urn } }: Pick<Inputs, "__context">): Entry | undefined {
    return this.byUrn.get(urn);
  }

  at(name: string | undefined): Entry[] {
    return [...(this.urnsByName.get(name) ?? [])]
      .flatMap((urn) => this.byUrn.get(urn) ?? [])
      .filter((entry) => entry.name === name);
  }

  /** Waits until no more resources are coming in, so that `declared` knows those that were registered together. */
  async quiet(clock: Clock): Promise<void> {
    for (let seen = -1; seen !== this.byUrn.size; await clock.sleep(QUIET_MS)) seen = this.byUrn.size;
  }

  /** What the other resources want at a resource's name in this zone. */
  async declared({ name, __context: { urn } }: Inputs, zone: Zone): Promise<Declared[]> {
    const declared: Declared[] = [];
    for (const { inputs, outputs } of this.at(name).filter((entry) => entry.urn !== urn)) {
      const its = outputs?.__state.zone ?? (inputs && (await this.hints.find(inputs)));
      const args = outputs ?? inputs;
      if (!args || !its || its instanceof UserError || its.id !== zone.id || outputs?.status === "unmanaged") continue;
      const want = unlessInvalid(() => wantIn(args, zone));
      const { owner, resource } = claimantOf(args, "");
      if (want) declared.push({ owner, resource, ...want });
    }
    return declared;
  }

  /** The entry whose create has yet to come, if the engine is deleting this resource to make room for it. */
  replacementOf(going: Outputs): Entry | undefined {
    const candidates = [
      this.entryOf(going),
      ...this.at(going.name).filter(({ replaces }) => replaces === going.__state.token),
    ];
    return candidates.find((entry) => entry?.awaitsCreate && (entry.inputs ?? entry.frozen === "kept"));
  }

  /** Who still declares the name of a resource that is going. `spare` leaves out some that have not been written. */
  remaining(going: Outputs, spare: (entry: Entry) => boolean = () => false): Remaining {
    const [{ zone }, { urn }] = [going.__state, going.__context];
    const waiting: Heir[] = [];
    const unwritten: Unwritten[] = [];
    // A resource whose name is unknown could have any. One that is only kept has had its name all along.
    const nameless = this.at(undefined).filter((entry) => entry.urn === urn || entry.frozen !== "kept");
    for (const entry of [...this.at(going.name), ...nameless]) {
      const { outputs, inputs } = entry;
      const successor = { ...entry.slot, label: describeResource(entry.urn) };
      if (!outputs) {
        const withdraws = inputs?.targets?.length === 0 && inputs.whenEmpty === "withdraw" && !inputs.__hold;
        const irrelevant = this.notChecked.has(entry.urn) && this.destroyed.has(urn);
        if (!withdraws && !irrelevant && !spare(entry)) unwritten.push(successor);
        continue;
      }
      const { status, __state: state } = outputs;
      if (status === "withdrawn" || status === "unmanaged") continue;
      if (state.zone.id === zone.id) waiting.push(heirOf(requestOf(outputs, zone, state.token)));
      // A record cannot pass to another zone. Zones of one name, as for two VPCs, usually hold separate records.
      else if (
        !state.written?.length &&
        state.zone.private === zone.private &&
        (state.zone.name !== zone.name || entry.urn === urn)
      ) {
        unwritten.push(successor);
      }
    }
    return { waiting, unwritten };
  }
}
