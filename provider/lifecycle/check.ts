import { isDeepStrictEqual } from "node:util";
import { reasonOf, UserError } from "../base/errors";
import { addressType } from "../dns/address";
import { ARGUMENT_SCHEMAS } from "../dns/argument-schemas";
import { SHARED_CHECK } from "../dns/health-check";
import {
  describeFaults,
  parseArgument,
  parseDeclaration,
  type Fault,
  type ParsedArguments,
} from "../dns/parse-declaration";
import { defined } from "../base/defined";
import { containsUnknown, UNKNOWN } from "../dns/unknown";
import { assertInZone } from "../dns/zone";
import { assertSwappable } from "../ownership/size";
import { formerArguments, formerOf, isAwsRecord } from "./aws-state";
import { claimantOf, CONTENT_KEYS, omit, slotOf, wantIn, type Inputs, type Props, type RunContext } from "./inputs";
import { identityOf, type Entry, type Program } from "./program";
import { noteSecrets, redact } from "./redact";
import { rivalry } from "./rivals";
import { withOldSecretsListed, withSecretInputsMarked } from "./secret-outputs";
import { assumedZone, whereabouts, type Located, type ZoneHints } from "./zone-hints";

export interface Checked {
  readonly inputs: Props;
  readonly failures: Fault[];
}

const isContent = (key: string): boolean => CONTENT_KEYS.includes(key);
const isHidden = (key: string): boolean => key.startsWith("__");
const isHeld = ({ __hold: hold }: Props): boolean => Boolean(hold) && (hold as unknown) !== UNKNOWN;

/** The arguments in canonical form. Those of a held record that say what to publish are not looked at. */
function parseProps(news: Props): ParsedArguments {
  const given = omit(news, isHidden);
  return parseDeclaration(isHeld(news) ? { ...omit(given, isContent), targets: [] } : given);
}

/**
 * After a refresh the old inputs show what is live, and `ignoreChanges` copies those. Where that is no record, as
 * when it was deleted, what was last declared stands in.
 */
function parseDespiteDrift(olds: Partial<Props>, news: Props): ParsedArguments {
  const parsed = parseProps(news);
  if (parsed.faults.length === 0 || olds.__declared === undefined) return parsed;
  const copied = omit(olds.__declared as object, (key) => !isDeepStrictEqual(olds[key], news[key]));
  return parseProps({ ...news, ...copied });
}

/** A held record stays as it is, and so should its preview. Only a valid routing of its own set reaches it. */
function heldContent(olds: Partial<Props>, news: Props, { inputs }: ParsedArguments): Record<string, unknown> {
  const { value: routing } = parseArgument("routing", ARGUMENT_SCHEMAS.routing, news.routing);
  const own = routing?.setIdentifier === news.__hold?.setIdentifier ? routing : undefined;
  if (olds.name !== inputs.name) {
    // It may inherit a set, and then needs these settings to make that set's check again.
    const { value: healthCheck } = parseArgument("healthCheck", ARGUMENT_SCHEMAS.healthCheck, news.healthCheck);
    return defined({ ...inputs, routing: own, healthCheck: own && !own.healthCheckId ? healthCheck : undefined });
  }
  // After a refresh the old inputs show the live routing, which nobody has asked for.
  const { routing: declared } = (olds.__declared ?? olds) as Partial<Inputs>;
  const content = omit(olds, (key) => !isContent(key));
  return defined({ ...omit(inputs, isContent), ...content, routing: declared && (own ?? declared) });
}

/** Whether unknown targets could turn out to be an alias, which has no TTL. A saved plan has to allow for both. */
function mayBecomeAlias({ targets, preferCname, whenEmpty }: Readonly<Record<string, unknown>>): boolean {
  const hasAddress = [targets].flat().some((target) => typeof target === "string" && addressType(target));
  return containsUnknown(targets) && !hasAddress && preferCname !== true && typeof whenEmpty !== "object";
}

/** The inputs that the engine displays and stores. */
function checkedInputs(olds: Partial<Props>, news: Props, parsed: ParsedArguments): Props {
  const hidden = omit(news, (key) => !isHidden(key) || news[key] === null);
  const shown = isHeld(news) ? heldContent(olds, news, parsed) : parsed.inputs;
  const inputs = { ...shown, ...(mayBecomeAlias(shown) && { ttl: UNKNOWN }), ...hidden } as Props;
  return isHeld(news) ? withOldSecretsListed(olds, inputs) : inputs;
}

function positionFaults(olds: Partial<Props>, news: Props, { ignoredPositions = [] }: RunContext): Fault[] {
  const key = news.targets === undefined ? "values" : "targets";
  const [path] = ignoredPositions;
  if (!path || ![olds[key], news[key]].some((list) => Array.isArray(list) && list.length > 1)) return [];
  const reason = `${path} is a position in a list that is stored sorted, so it may not be the value that you mean. Ignore all of \`${key}\`, or move that value to a record of its own with \`shared: true\`.`;
  return [{ property: "ignoreChanges", reason }];
}

/** A component that names a contributor gives each a set of its own. */
function sharingFaults({ known }: ParsedArguments, { __context: { contributor } }: Props): Fault[] {
  return known.shared && known.healthCheck && !contributor ? [{ property: "healthCheck", reason: SHARED_CHECK }] : [];
}

type Fields = Readonly<Record<string, unknown>> | undefined;

function withOldValue(olds: unknown, news: unknown, [key, ...rest]: readonly string[]): unknown {
  if (key === undefined) return olds;
  if (news === UNKNOWN || news == null) return news;
  return defined({ ...news, [key]: withOldValue((olds as Fields)?.[key], (news as Fields)?.[key], rest) });
}

/**
 * `ignoreChanges` for a `route53.Record`. The engine would look for each path in the old inputs, which on the day of
 * the move are still the AWS resource's, and have other names.
 */
function withIgnoredKept<T extends object>(olds: object, news: T, paths: readonly string[]): T {
  return paths.reduce((inputs, path) => withOldValue(olds, inputs, path.split(".")) as T, news);
}

export class Checker {
  constructor(
    private readonly hints: ZoneHints,
    private readonly program: Program,
  ) {}

  async check(stored: Partial<Props>, given: Props): Promise<Checked> {
    const { run = {}, ...__context } = given.__context;
    const asked = { ...given, ...Object.fromEntries((run.unknown ?? []).map((key) => [key, UNKNOWN])), __context };
    const { olds, news } = await this.succeeding(stored, asked, run);
    this.program.stack = news;
    for (const props of [olds, news]) noteSecrets(props);
    if (news.__keep ?? run.unknown) return { inputs: this.freeze(olds, news), failures: [] };
    const parsed = parseDespiteDrift(olds, news);
    const inputs = checkedInputs(olds, news, parsed);
    const faults = [...parsed.faults, ...positionFaults(olds, news, run), ...sharingFaults(parsed, news)];
    const { accountFault } = __context;
    const located = parsed.known.name !== undefined && !faults.some(({ property }) => /^(zone|aws)/.test(property));
    const complete =
      parsed.declaration !== undefined && !containsUnknown(inputs) ? (inputs as unknown as Inputs) : undefined;
    if (accountFault) faults.push({ property: "aws", reason: accountFault });
    else if (located && !isDeepStrictEqual(olds, inputs))
      faults.push(...(await this.zoneFaults(olds, inputs as unknown as Located, complete)));
    const valid = faults.length === 0 ? complete : undefined;
    const identity = valid ? { urn: __context.urn, name: valid.name, slot: slotOf(valid) } : identityOf(inputs);
    const { retainOnDelete } = run;
    this.program.declare({ ...identity, inputs: valid, retainOnDelete, run, awaitsCreate: !olds.__context });
    // Where types collide the planner refuses the second, which for a component's host is no failure.
    const isContender = ({ slot, inputs: its }: Entry): boolean =>
      slot.family === identity.slot.family || !(valid?.onConflict ?? its?.onConflict);
    const rival = valid && (await rivalry(this.hints, valid, this.program.at(valid.name).filter(isContender)));
    if (rival) faults.push({ property: "name", reason: rival });
    // Given a property, the engine would print its value, secret or not.
    return {
      inputs: isHeld(news) ? withSecretInputsMarked(inputs) : inputs,
      failures: faults.map((fault) => ({ property: "", reason: redact(describeFaults([fault]), news) })),
    };
  }

  /** Both sides as a record's inputs, with what the new ones take over from the old. */
  private async succeeding(
    stored: Partial<Props>,
    asked: Props,
    { ignored = [] }: RunContext,
  ): Promise<{ olds: Partial<Props>; news: Props }> {
    if (!isAwsRecord(stored)) {
      return { olds: stored, news: stored.__context ? withIgnoredKept(stored, asked, ignored) : asked };
    }
    const { __context } = asked;
    const olds = { ...(await formerArguments(this.hints, stored, asked as unknown as Located)), __context };
    // State shows this input, and the digest of a short secret is soon guessed.
    const __former = __context.secrets?.some(isContent) ? [] : formerOf(stored);
    return { olds, news: { ...withIgnoredKept(olds, asked, ignored), __former } };
  }

  /** The inputs of a resource that is to stay as it is: its old ones, or else some that stand for no record. */
  private freeze(olds: Partial<Props>, news: Props): Props {
    const given = identityOf(news);
    const isNew = !olds.__context;
    const inputs = isNew
      ? defined({ name: given.name, __context: news.__context, __keep: true as const })
      : (olds as Props);
    const identity = news.__keep ? identityOf(inputs) : { ...given, urn: inputs.__context.urn };
    this.program.declare({ ...identity, frozen: news.__keep ? "kept" : "unknown", awaitsCreate: isNew });
    return withSecretInputsMarked(inputs);
  }

  private async zoneFaults(olds: Partial<Props>, located: Located, complete: Inputs | undefined): Promise<Fault[]> {
    const found = await this.hints.search(located);
    // A record that exists keeps its zone when a second zone of the same name appears.
    const moved = !isDeepStrictEqual(whereabouts(olds as Partial<Located>), whereabouts(located));
    if (found instanceof UserError && moved) return [{ property: "zone", reason: found.message }];
    const zone = found && !(found instanceof UserError) ? found : assumedZone(located);
    try {
      assertInZone(located.name, zone);
      if (complete)
        assertSwappable({ name: located.name, zone }, wantIn(complete, zone), claimantOf(complete, "").owner);
      return [];
    } catch (error) {
      return [{ property: "name", reason: reasonOf(error) }];
    }
  }
}
