// What the watcher knows of one of a component's records, and whether a wish takes a write.
import { isDeepStrictEqual } from "node:util";
import type { RecordSet } from "../dns/record-set";
import { defined } from "../dns/schema";
import type { Remembered } from "../kubernetes/guard/remembered";
import { omit, wantIn, type Inputs, type Props } from "../lifecycle/inputs";
import type { Done } from "./consent";
import type { Host } from "./hosts";
import type { Wish } from "./outlook";
import { Deferred, shapeOf, type Put, type Round, type Written } from "./round";
import { isUnrecorded, type ChildClaim, type Scope, type Template } from "./unrecorded";

/** What a turn at a wish has to go by. */
export interface Attempt extends Pick<Put, "hasNeighbour"> {
  readonly round: Round;
  readonly scope: Scope;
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
  /** It has been written since the latest run began. */
  isNewer = false;
  /** No run has recorded its claim. */
  isCreated = false;
  /** As the zone's listing had it, until it is written. */
  found?: Remembered;
  /** What a run is writing, or its delete. Meanwhile the watcher leaves it alone. */
  lent?: Props | "delete";
  private notice?: string;
  private inputs?: Inputs;
  /** See `Put.expected`. With none, the watcher only reads. */
  private expected?: readonly string[] = [NO_CLAIM];

  /** @param isRemembered The component has published it. With no claim it is blocked, or has been deleted. */
  listed(own: ChildClaim | undefined, isRemembered: boolean): void {
    const isLive = Boolean(own?.claim.sets.length);
    this.status = isLive ? "published" : "waiting";
    this.expected = isRemembered && !isLive ? [] : [shapeOf(own?.claim.sets)];
    this.isCreated = own !== undefined && isUnrecorded(own.claim);
    this.unrecorded = own && (this.unrecorded ?? (this.isCreated ? own.record : undefined));
    [this.signature, this.inputs, this.found] = [undefined, undefined, own?.record];
  }

  /** Nothing asks for it. If it comes back, a successor may have displaced it. */
  left(): void {
    [this.signature, this.inputs] = [undefined, undefined];
    if (this.found) this.found = { ...this.found, sets: undefined };
  }

  private expect(sets: readonly RecordSet[] | undefined): void {
    this.expected = [...new Set([...(this.expected ?? []), shapeOf(sets)])].slice(-MOST_EXPECTED);
  }

  private isAsLive(inputs: Inputs, { zone }: Scope): boolean {
    if (this.inputs) return isSameContent(this.inputs, inputs);
    return !inputs.__hold && isDeepStrictEqual(this.found?.sets, wantIn(inputs, zone).sets);
  }

  private defer(error: unknown): undefined {
    // One that is unconfirmed is tried again, like one that has failed.
    if (!(error instanceof Deferred) || error.why === "unconfirmed") throw error;
    [this.status, this.hurries, this.demands] = ["waiting", true, error.why === "unexpected"];
    return undefined;
  }

  /** Publishes a wish, as far as that may go ahead of a run. `again` asks the zone although nothing has changed. */
  async follow(wish: Wish, { round, scope, template, hasNeighbour }: Attempt, again: boolean): Promise<Written | void> {
    const { record, signature, inputs: own } = wish;
    const draft = record.outcome instanceof Promise ? undefined : record.outcome.draft;
    const isLive = Boolean(this.expected?.length) && !this.expected?.includes(NO_CLAIM);
    const takesRun = !own || "whenEmpty" in own.values;
    // A record with no address of its own still follows its routing: a weight of 0 must not wait.
    const goes = !takesRun && (Boolean(draft?.sets.length) || (isLive && "routing" in own.values));
    this.hurries = takesRun;
    const inputs = goes ? await round.check(propsOf(template, wish)) : undefined;
    if (!inputs || (!again && this.isAsLive(inputs, scope))) {
      [this.signature, this.inputs] = [signature, inputs ?? this.inputs];
      return;
    }

    const sending: Put["sending"] = (claim) => {
      this.expect(claim?.sets);
      this.isCreated = claim !== undefined && isUnrecorded(claim);
      [this.unrecorded, this.isNewer] = [record.remembered, true];
    };
    const [before, { expected }] = [this.notice, this];
    [this.inputs, this.found, this.signature] = [undefined, undefined, undefined];
    const written = await round.put({ scope, inputs, expected, hasNeighbour, sending }).catch((error: unknown) => {
      [this.status, this.hurries] = ["waiting", true];
      return this.defer(error);
    });
    this.signature = signature;
    if (!written) return;
    const { status, notice, sets } = written;
    this.expect(sets);
    if (sets.length > 0) this.expected = this.expected?.filter((shape) => shape !== NO_CLAIM);
    const awaitsAdoption = inputs.adopt && status !== "published" && !again && expected?.length !== 0;
    [this.status, this.notice, this.inputs] = [awaitsAdoption ? "waiting" : status, notice, inputs];
    // A run may be able to adopt what is there now.
    if (again && inputs.adopt && before !== undefined && notice !== before) this.demands = true;
    return { ...written, notice: notice === before || awaitsAdoption || expected?.length === 0 ? undefined : notice };
  }

  /** Where nothing may go ahead: whether what the last run was refused could be written now. */
  async lookAgain(round: Round, scopeOf: (inputs: Inputs) => Scope | undefined): Promise<void> {
    const { inputs } = this;
    const scope = inputs && scopeOf(inputs);
    if (scope) await round.put({ scope, inputs, expected: [], sending() {} }).catch((error) => this.defer(error));
  }

  /** Gives the inputs for a run to write. It may have listed the cluster before the watcher's last write. */
  lend(news: Props): Props {
    const { inputs } = this;
    const isNewer = this.isNewer && inputs && isDeepStrictEqual(inputs.__context.secrets, news.__context.secrets);
    return (this.lent = isNewer
      ? ({ ...omit(inputs, isOfRun), ...omit(news, (key) => !isOfRun(key)) } as Props)
      : news);
  }

  /** Whether the watcher has published just what the run is writing. */
  get isAhead(): boolean {
    const { lent, inputs, unrecorded } = this;
    return typeof lent === "object" && !!unrecorded && !!inputs && isSameContent(inputs, lent);
  }

  /** @param sets What the run wanted, if that can be told. */
  returned(status: Done["status"], sets: readonly RecordSet[] | undefined): void {
    const inputs = typeof this.lent === "object" ? (this.lent as unknown as Inputs) : undefined;
    [this.lent, this.signature, this.found, this.inputs] = [undefined, undefined, undefined, status && inputs];
    if (status === undefined) return void (this.expected = undefined);
    // A delete ends only the claim that state knows of.
    if (status === "deleted") return this.isCreated ? undefined : this.listed(undefined, false);
    if (status === "published" || status === "withdrawn") this.expected = sets && [shapeOf(sets)];
    [this.status, this.isCreated, this.hurries, this.demands] = [status, false, false, false];
  }

  /** A run has succeeded, and remembers it so. */
  recorded(remembered: Remembered | undefined): void {
    this.demands = false;
    if (this.isNewer) return;
    this.unrecorded = this.isCreated ? (remembered ?? this.unrecorded) : undefined;
    this.expected = this.expected?.slice(-1);
    if (this.status !== "waiting") return;
    // The run has found nothing to write, so whatever the zone holds is accounted for.
    [this.signature, this.inputs, this.expected] = [undefined, undefined, undefined];
  }
}
