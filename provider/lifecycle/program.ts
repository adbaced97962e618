// What the program of this run declares. The engine checks every resource before it deletes any, so a delete can tell
// whether its record is still wanted. Of a failure, and of a resource that the engine skips or has yet to hear of, the
// program itself sends word.
import type { Clock } from "../base/clock";
import { unlessInvalid, UserError } from "../base/errors";
import { parseDeclaration } from "../dns/parse-declaration";
import { familyOf, RECORD_TYPES } from "../dns/record-type";
import { defined } from "../base/defined";
import { containsUnknown, ENGINE_UNKNOWN } from "../dns/unknown";
import { describeZone, type Zone } from "../dns/zone";
import { isSameStack, keeping, type Declared, type Slot } from "../ownership/claim";
import { heirOf, type Heir } from "../ownership/plan-release";
import type { Remaining, Unwritten } from "../ownership/plan-remove";
import type { Values } from "../route53/stack-settings";
import { publishesAt, type AwsPlace } from "./aws-state";
import {
  claimantOf,
  describeResource,
  requestOf,
  wantIn,
  type Identity,
  type Inputs,
  type Props,
  type RunContext,
} from "./inputs";
import type { Outputs } from "./state";
import type { ZoneHints } from "./zone-hints";

/** The program's word of what the engine has not deployed. */
export interface Undeployed {
  readonly failed?: true;
  /** The engine has answered a resource before the program loaded this package, so there may be more to tell. */
  readonly missed?: true;
  readonly records?: readonly Identity[];
  /** A record that the AWS provider holds in this run. */
  readonly awsRecord?: AwsPlace;
  /** The credentials of explicit AWS providers, by `Connection.keysOf`. */
  readonly keys?: Readonly<Record<string, Values>>;
}

/** The id of the resource whose read carries that word. */
export const UNDEPLOYED_ID = "undeployed";

export interface Entry extends Identity {
  /** Its checked inputs, if they are valid and known. */
  readonly inputs?: Inputs;
  /** Why it is to stay as it is, whatever its state says. */
  readonly frozen?: "kept" | "unknown";
  readonly retainOnDelete?: true;
  readonly run?: RunContext;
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
  const { known } = parseDeclaration({ name: props.name, zone: props.zone, aws: props.aws, owner: props.owner, type });
  const { setIdentifier } = Object(routing) as Partial<Slot>;
  const vague = props.__keep ?? containsUnknown([type, props.__hold]);
  const slot = {
    family: familyOf(known.type ?? "A"),
    setIdentifier: containsUnknown(setIdentifier) ? undefined : setIdentifier,
    contributor,
  };
  const { name, owner } = known;
  const isLocated = !containsUnknown([props.zone, props.aws, props.__aws]);
  // An identity travels through the engine, from the program to the provider.
  const where = isLocated ? { zone: known.zone, aws: known.aws, __aws: props.__aws } : { zone: ENGINE_UNKNOWN };
  return defined({ urn, name, owner, ...where, slot: vague ? {} : defined(slot) });
}

/** Checks follow each other far more closely than this. */
const QUIET_MS = 250;

export class Program {
  /** Any resource of the program, to tell its stack by. */
  stack?: Pick<Inputs, "__context">;
  private readonly byUrn = new Map<string, Entry>();
  private readonly urnsByName = new Map<string | undefined, Set<string>>();
  /** By URN, the records whose values are still on their way. */
  private readonly expected = new Map<string, Identity>();
  private readonly awsRecords: AwsPlace[] = [];
  private hasFailed = false;

  constructor(private readonly hints: ZoneHints) {}

  declare(entry: Entry): void {
    // The engine checks a replacement twice.
    this.byUrn.set(entry.urn, { replaces: this.byUrn.get(entry.urn)?.replaces, ...entry });
    this.urnsByName.set(entry.name, (this.urnsByName.get(entry.name) ?? new Set()).add(entry.urn));
    if (entry.inputs) this.expected.delete(entry.urn);
    for (const other of entry.run?.neighbours ?? []) {
      if (!this.byUrn.get(other.urn)?.inputs) this.expected.set(other.urn, other);
    }
  }

  declareUndeployed({ failed, records = [], awsRecord }: Undeployed): void {
    if (awsRecord) this.awsRecords.push(awsRecord);
    if (failed) this.hasFailed = true;
    for (const record of records) if (!this.byUrn.has(record.urn)) this.declare(record);
  }

  /** Whether a record of the program has yet to be written at this name. */
  willWrite(name: string): boolean {
    const isComing = this.at(name).some(({ inputs, outputs }) => inputs && !outputs);
    return isComing || [...this.expected.values()].some((other) => other.name === name);
  }

  names(): string[] {
    return [...this.urnsByName.keys()].filter((name) => name !== undefined);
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

  /** What the other resources want at a resource's name in this zone. One whose values are to come is pending. */
  async declared(own: Inputs, zone: Zone): Promise<Declared[]> {
    const { name, __context: context } = own;
    const { urn } = context;
    const stackId = this.entryOf(own)?.run?.stackId;
    const declared: Declared[] = [];
    for (const other of [...this.expected.values()].filter((one) => one.name === name && one.urn !== urn)) {
      const its = await this.hints.find({ ...other, name });
      if (its && its.id !== zone.id) continue;
      const { owner, resource } = claimantOf(
        { ...own, owner: other.owner, __context: { ...context, urn: other.urn } },
        "",
        stackId,
      );
      // One whose type is to come too may be of any.
      for (const family of other.slot.family ? [other.slot.family] : new Set(RECORD_TYPES.map(familyOf))) {
        declared.push({ owner, resource, ...keeping({ ...other.slot, family }), late: true });
      }
    }
    for (const { inputs, outputs } of this.at(name).filter((entry) => entry.urn !== urn)) {
      const its = outputs?.__state.zone ?? (inputs && (await this.hints.find(inputs)));
      const args = outputs ?? inputs;
      if (!args || its?.id !== zone.id || outputs?.status === "unmanaged") continue;
      const want = unlessInvalid(() => wantIn(args, zone));
      const { owner, resource } = claimantOf(args, "", stackId);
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

  /**
   * Who still declares the name of a resource that is going. `spare` leaves out some that have not been written.
   * After a failure nobody can tell: the program may have been cut off from what it would have declared.
   */
  remaining(going: Outputs, spare: (entry: Entry) => boolean = () => false): Remaining {
    const [{ zone }, { urn }] = [going.__state, going.__context];
    if (this.hasFailed) {
      throw new UserError(
        `${going.name} stays in ${describeZone(zone)}, because something has failed in this run. ` +
          "If it is no longer declared, the next `pulumi up` in which nothing fails deletes it.",
      );
    }
    const waiting: Heir[] = [];
    const unwritten: Unwritten[] = [];
    for (const entry of this.at(going.name)) {
      const { outputs, inputs } = entry;
      const successor = { ...entry.slot, label: describeResource(entry.urn) };
      if (!outputs) {
        const withdraws = inputs?.targets?.length === 0 && inputs.whenEmpty === "withdraw" && !inputs.__hold;
        if (!withdraws && !spare(entry)) unwritten.push(successor);
        continue;
      }
      const { status, __state: state } = outputs;
      // Under a new id of the stack, what it found may be the very record that is going.
      const isAnothers = status === "unmanaged" && isSameStack(state.stackId, going.__state.stackId);
      if (status === "withdrawn" || isAnothers) continue;
      if (state.zone.id === zone.id)
        waiting.push(heirOf({ ...requestOf(outputs, zone, state.token), written: state.written }));
      // A record cannot pass to another zone. Zones of one name, as for two VPCs, usually hold separate records.
      else if (
        !state.written?.length &&
        state.zone.private === zone.private &&
        (state.zone.name !== zone.name || entry.urn === urn)
      ) {
        unwritten.push(successor);
      }
    }
    return { waiting, unwritten, handedOver: this.awsRecords.some((record) => publishesAt(going, record)) };
  }
}
