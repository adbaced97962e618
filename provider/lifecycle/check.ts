import { isDeepStrictEqual } from "node:util";
import { DEFAULT_TTL } from "../dns/declaration";
import { UserError } from "../base/errors";
import { describeFaults, parseDeclaration, type Fault, type ParsedArguments } from "../dns/parse-declaration";
import { containsUnknown, UNKNOWN } from "../dns/unknown";
import { assertInZone } from "../dns/zone";
import { assertSwappable } from "../ownership/size";
import { argumentsOf, CONTENT_KEYS, omit, wantIn, type Inputs, type Props } from "./inputs";
import { redact } from "./redact";
import { Rivals } from "./rivals";
import { assumedZone, whereabouts, type Located, type ZoneHints } from "./zone-hints";

export interface Checked {
  readonly inputs: Props;
  readonly failures: Fault[];
}

const isContent = (key: string): boolean => CONTENT_KEYS.includes(key);

/** The arguments in canonical form. Those of a held record that say what to publish are not looked at. */
function parseProps(news: Props): ParsedArguments {
  const given = argumentsOf(news);
  const held = news.__hold !== undefined && news.__hold !== null && (news.__hold as unknown) !== UNKNOWN;
  return parseDeclaration(held ? { ...omit(given, isContent), targets: [] } : given);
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

/** The inputs that the engine displays and stores. */
function checkedInputs(olds: Partial<Props>, news: Props, parsed: ParsedArguments): Props {
  const hidden = omit(news, (key) => !key.startsWith("__") || news[key] === null);
  let shown = parsed.inputs;
  if (hidden.__hold !== undefined && hidden.__hold !== UNKNOWN && olds.name === shown.name) {
    // A held record stays as it is, and so should its preview.
    shown = { ...omit(shown, isContent), ...omit(olds, (key) => !isContent(key)) };
  } else if (
    olds.name !== undefined &&
    olds.ttl === undefined &&
    shown.ttl === DEFAULT_TTL &&
    containsUnknown(shown.targets)
  ) {
    // An alias whose target is not known yet is not about to gain a TTL.
    shown = omit(shown, (key) => key === "ttl");
  }
  return { ...shown, ...hidden } as Props;
}

export class Checker {
  private readonly rivals: Rivals;

  constructor(private readonly hints: ZoneHints) {
    this.rivals = new Rivals(hints);
  }

  async check(olds: Partial<Props>, news: Props): Promise<Checked> {
    const parsed = parseDespiteDrift(olds, news);
    const inputs = checkedInputs(olds, news, parsed);
    const faults = [...parsed.faults];
    const { accountFault } = news.__context;
    const located = parsed.known.name !== undefined && !faults.some(({ property }) => /^(zone|aws)/.test(property));
    const complete =
      parsed.declaration !== undefined && !containsUnknown(inputs) ? (inputs as unknown as Inputs) : undefined;
    if (accountFault) faults.push({ property: "aws", reason: accountFault });
    else if (located && !isDeepStrictEqual(olds, inputs))
      faults.push(...(await this.zoneFaults(olds, inputs as unknown as Located, complete)));
    const rival = faults.length === 0 && complete && (await this.rivals.admit(complete));
    if (rival) faults.push({ property: "name", reason: rival });
    // Given a property, the engine would print its value, secret or not.
    return {
      inputs,
      failures: faults.map((fault) => ({ property: "", reason: redact(describeFaults([fault]), news) })),
    };
  }

  private async zoneFaults(olds: Partial<Props>, located: Located, complete: Inputs | undefined): Promise<Fault[]> {
    const found = await this.hints.find(located);
    // A record that exists keeps its zone when a second zone of the same name appears.
    const moved = !isDeepStrictEqual(whereabouts(olds as Partial<Located>), whereabouts(located));
    if (found instanceof UserError && moved) return [{ property: "zone", reason: found.message }];
    const zone = found && !(found instanceof UserError) ? found : assumedZone(located);
    try {
      assertInZone(located.name, zone);
      if (complete)
        assertSwappable(
          { name: located.name, zone },
          wantIn(complete, zone),
          complete.owner ?? complete.__context.defaultOwner,
        );
      return [];
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return [{ property: "name", reason: error.message }];
    }
  }
}
