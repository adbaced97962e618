// What the watcher knows of one of a component's records, and whether a wish takes a write.
import { isDeepStrictEqual } from "node:util";
import type { RecordSet } from "../dns/record-set";
import { defined } from "../base/defined";
import type { Remembered } from "../kubernetes/guard/remembered";
import { omit, wantIn, type Inputs, type Props } from "../lifecycle/inputs";
import type { Host } from "./hosts";
import type { Wish } from "./outlook";
import type { Done, Turn } from "./report";
import { Deferred, shapeOf, type Put, type Round, type Written } from "./round";
import { isUnrecorded, type ChildClaim, type Scope, type Template } from "./unrecorded";

/** What a turn at a wish has to go by. */
export interface Attempt extends Pick<Put, "scope" | "hasNeighbour" | "isStanding"> {
  readonly round: Round;
  readonly template: Template;
}

const NO_CLAIM = shapeOf([]);
/** A deployment that listed the cluster earlier may write any of a record's recent addresses. */
const MOST_EXPECTED = 20;

/** The inputs that the watcher and a run do not give alike. */
const isOfRun = (key: string): boolean => ["__context", "__provider", "adopt"].includes(key);

const isSameContent = (a: object, b: object): boolean => isDeepStrictEqual(omit(a, isOfRun), omit(b, isOfRun));

function propsOf({ props }: Template, { record, inputs }: Wish): Props {
  const { urn, secrets: common = [] } = props.__context;
  const secrets = [...common, ...(inputs?.secrets ?? [])].sort();
  const own = { urn: urn + record.remembered.child, secrets: secrets.length > 0 ? secrets : undefined };
  return { ...props, ...inputs?.values, __context: defined({ ...props.__context, ...own }) };
}

export class Child {
  status: Host["status"] = "waiting";
  /** That of the wish which was last dealt with. */
  signature?: string;
  /** Only a run can do what that wish asks for, and should do it soon. */
  hurries = false;
  /** It takes a run, even if the last one has recorded that very wish. */
  demands = false;
  /** The watcher has written it since the last run, or found that an earlier watcher had. */
  unrecorded?: Remembered;
  /** The watcher has written it since the latest run began. */
  isNewer = false;
  /** No run has recorded its claim. */
  isCreated = false;
  /** As the zone's listing had it, until it is written. */
  found?: Remembered;
  /** What a run is writing, or its delete. Meanwhile the watcher leaves it alone. */
  lent?: Props | "delete";
  /** How many versions of it the zone has had that state may lack. */
  private versions = 0;
  private notice?: string;
  /** What it was last written with, by the watcher or by a run. */
  private inputs?: Inputs;
  /** See `Put.expected`. With none, the watcher only reads. */
  private expected?: readonly string[] = [NO_CLAIM];

  /**
   * Whether the zone may have changed for it with no word from the cluster. A blocked name may be free again. And a
   * deployment under way may have listed the last version but one, and written it over the last.
   */
  get isUnsure(): boolean {
    return this.status === "blocked" || this.versions > 1;
  }

  /** A run has published it, so its claim stands until some run deletes it. */
  get isWitness(): boolean {
    return this.status === "published" && !this.isCreated;
  }

  /** The next round has to ask the zone. */
  forget(): void {
    this.signature = this.inputs = this.found = undefined;
  }

  /** @param isRemembered The component has published it. With no claim it is blocked, or has been deleted. */
  listed(own: ChildClaim | undefined, isRemembered: boolean): void {
    const isLive = Boolean(own?.claim.sets.length);
    this.forget();
    this.found = own?.record;
    this.versions = Number(isLive);
    this.status = isLive ? "published" : "waiting";
    this.expected = isRemembered && !isLive ? [] : [shapeOf(own?.claim.sets)];
    this.isCreated = own !== undefined && isUnrecorded(own.claim);
    this.unrecorded = own && (this.unrecorded ?? (this.isCreated ? own.record : undefined));
  }

  private expect(sets: readonly RecordSet[] | undefined): void {
    this.expected = [...new Set([...(this.expected ?? []), shapeOf(sets)])].slice(-MOST_EXPECTED);
  }

  private isAsLive(inputs: Inputs, { zone }: Scope): boolean {
    if (this.inputs) return isSameContent(this.inputs, inputs);
    return !inputs.__hold && isDeepStrictEqual(this.found?.sets, wantIn(inputs, zone).sets);
  }

  /** Gives nothing where the write is left to a run. One that fails or is unconfirmed throws, to be tried again. */
  private async put(round: Round, put: Put): Promise<Written | undefined> {
    try {
      return await round.put(put);
    } catch (error) {
      this.status = "waiting";
      this.hurries = true;
      if (!(error instanceof Deferred) || error.why === "unconfirmed") throw error;
      this.demands = error.why === "unexpected";
      return undefined;
    }
  }

  private async write(inputs: Inputs, { record }: Wish, { round, ...place }: Attempt): Promise<Written | undefined> {
    const { expected, status: formerStatus, notice: formerNotice } = this;
    const sending: Put["sending"] = (claim) => {
      this.expect(claim?.sets);
      this.isCreated = claim !== undefined && isUnrecorded(claim);
      this.unrecorded = record.remembered;
      this.isNewer = true;
      this.versions++;
    };
    this.forget();
    const written = await this.put(round, { ...place, inputs, expected, sending });
    if (!written) return undefined;
    const { status, notice, sets } = written;
    this.expect(sets);
    if (sets.length > 0) this.expected = this.expected?.filter((shape) => shape !== NO_CLAIM);
    // A run has met the same obstacle, and has said so.
    const isKnown = formerStatus === status || expected?.length === 0;
    const mayAdopt = Boolean(inputs.adopt) && (status === "blocked" || status === "unmanaged");
    if (mayAdopt && isKnown && notice !== (formerNotice ?? notice)) this.demands = true;
    this.status = mayAdopt && !isKnown ? "waiting" : status;
    this.notice = notice;
    this.inputs = inputs;
    return { ...written, notice: mayAdopt || isKnown ? undefined : notice };
  }

  /** Publishes a wish, as far as that may go ahead of a run. One that it has dealt with already is tried again. */
  async follow(wish: Wish, attempt: Attempt): Promise<Written | undefined> {
    const { signature, inputs: own, hasSets } = wish;
    const isLive = Boolean(this.expected?.length) && !this.expected?.includes(NO_CLAIM);
    this.hurries = !own || "whenEmpty" in own.values;
    // A record with no address of its own still follows its routing: a weight of 0 must not wait.
    const goes = !this.hurries && (hasSets || (isLive && own?.values.routing !== undefined));
    const inputs = goes ? await attempt.round.check(propsOf(attempt.template, wish)) : undefined;
    const isDone = !inputs || (signature !== this.signature && this.isAsLive(inputs, attempt.scope));
    const written = isDone ? undefined : await this.write(inputs, wish, attempt);
    if (isDone) this.inputs = inputs ?? this.inputs;
    this.signature = signature;
    return written;
  }

  /** Where nothing may go ahead: finds out whether what the last run was refused could be written now. */
  async lookAgain(round: Round, scopeOf: (inputs: Inputs) => Scope | undefined): Promise<undefined> {
    const { inputs } = this;
    const scope = inputs && scopeOf(inputs);
    if (scope) await this.put(round, { scope, inputs, expected: [], sending() {} });
  }

  /** Gives the inputs for a run to write. It may have listed the cluster before the watcher's last write. */
  lend(news: Props): Turn {
    const { inputs: own } = this;
    const isNewer = this.isNewer && own && isDeepStrictEqual(own.__context.secrets, news.__context.secrets);
    const inputs = isNewer ? ({ ...omit(own, isOfRun), ...omit(news, (key) => !isOfRun(key)) } as Props) : news;
    this.lent = inputs;
    return { inputs, isPublished: Boolean(this.unrecorded && own && isSameContent(own, inputs)) };
  }

  /** @param sets What the run wanted, if that can be told. */
  returned(status: Done["status"], sets?: readonly RecordSet[]): void {
    const { lent } = this;
    this.lent = undefined;
    this.forget();
    if (status === undefined) this.expected = undefined;
    // A delete ends only the claim that state knows of.
    else if (status === "deleted" && !this.isCreated) this.listed(undefined, false);
    if (status === undefined || status === "deleted") return;
    if (status === "published" || status === "withdrawn") this.expected = sets && [shapeOf(sets)];
    this.inputs = lent as unknown as Inputs;
    this.status = status;
    this.isCreated = this.hurries = this.demands = false;
  }

  /** A run has succeeded, and remembers it so. */
  recorded(remembered: Remembered | undefined): void {
    this.demands = false;
    if (this.isNewer) return;
    this.versions = 0;
    this.unrecorded = this.isCreated ? (remembered ?? this.unrecorded) : undefined;
    this.expected = this.expected?.slice(-1);
    if (this.status !== "waiting") return;
    // The run has found nothing to write, so whatever the zone holds is accounted for.
    this.forget();
    this.expected = undefined;
  }
}
