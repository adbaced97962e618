// The dynamic provider of `DnsRecord`: a thin shell between the engine's calls and the modules that answer them.
import { randomBytes } from "node:crypto";
import { FEW } from "../base/alike";
import { messageOf, UserError } from "../base/errors";
import { defined } from "../base/defined";
import { containsUnknown, fromEngine, toEngine } from "../dns/unknown";
import type { Accounts } from "../reconcile/account";
import { isAccountFailure } from "../route53/errors";
import { departures, formerOf, isAwsRecord } from "./aws-state";
import { Checker, type Checked } from "./check";
import { diff, type Difference } from "./diff";
import { Home, type Backend } from "./home";
import type { Inputs, Props } from "./inputs";
import { leftBehind } from "./interim";
import { leftBehindNotice } from "./phrases";
import { Program, UNDEPLOYED_ID, type Undeployed } from "./program";
import { refresh } from "./read";
import type { Recorded } from "./recorded";
import { redact } from "./redact";
import { withSecretsMarked } from "./secret-outputs";
import { inputsOf, type Outputs } from "./state";
import { storedOutputs } from "./stored";
import { UnfinishedError, Writer } from "./write";
import { ZoneHints } from "./zone-hints";

export interface RecordProvider {
  check(olds: Partial<Props>, news: Props): Promise<Checked>;
  diff(id: string, olds: Props, news: Props): Promise<Difference>;
  create(news: Props): Promise<{ id: string; outs: object }>;
  read(id: string, props: Props): Promise<{ id?: string; props?: object; inputs?: object }>;
  update(id: string, olds: Props, news: Props): Promise<{ outs: object }>;
  delete(id: string, props: Props): Promise<void>;
}

export interface Surroundings {
  readonly newToken?: () => string;
  readonly recorded?: Recorded;
  readonly backend?: Backend;
}

/** Makes sure that an error names its record and gives away no secret. */
async function reporting<T>(props: Props, operation: () => Promise<T>): Promise<T> {
  try {
    return await operation();
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const name = String(props.name);
    const message = redact(error.message.startsWith(name) ? error.message : `${name}: ${error.message}`, props);
    if (!(error instanceof UnfinishedError)) throw new UserError(message);
    // With these fields, the engine keeps the resource and updates it in the next run.
    const properties = { ...withSecretsMarked(error.outputs), __provider: props.__provider };
    throw Object.assign(new UserError(message), { id: error.outputs.__state.token, properties, reasons: [message] });
  }
}

/** Refresh and delete have only the account settings in state, which the program may have changed since. */
function fromState<T>(props: Props, operation: (stored: Outputs) => Promise<T>): Promise<T> {
  return reporting(props, async () => {
    const stored = storedOutputs(props);
    const { profile, roles = [] } = stored.__state.connection;
    const settings = [...(profile ? [`the profile ${profile}`] : []), ...roles.map(({ roleArn }) => roleArn)];
    return operation(stored).catch((error: unknown) => {
      if (!isAccountFailure(error) || settings.length === 0) throw error;
      throw new UserError(
        `${messageOf(error)} This used ${settings.join(" and ")}, as stored by the last \`pulumi up\`. If that has changed, ` +
          "first run `pulumi up` without `--refresh`, with the record still declared.",
      );
    });
  });
}

export function createRecordProvider(
  accounts: Pick<Accounts, "get">,
  report: (line: string) => void,
  { newToken = (): string => randomBytes(8).toString("hex"), recorded, backend }: Surroundings = {},
): RecordProvider {
  const home = new Home(backend);
  const hints = new ZoneHints(accounts);
  const program = new Program(hints);
  const checker = new Checker(hints, program);
  let reading: ReturnType<Recorded> | undefined;
  const readState: Recorded = async (stack) => (reading ??= recorded?.(stack));
  const writer = new Writer(accounts, program, readState, report);

  // A provider is not told when its last record has been read, so it cannot sum them up.
  let drifted = 0;
  function reportDrift(description: string): void {
    if (++drifted <= FEW) report(`Drift: ${description}`);
    else if (drifted === FEW + 1) report("More records have drifted. `kube-route53 audit` lists them all.");
  }

  /** `olds` is left out where the resource has stood for no record so far. */
  async function put(news: Props, token: string, olds?: Outputs, former?: readonly string[]): Promise<object> {
    const inputs = inputsOf(olds?.__former ? { ...news, __former: olds.__former } : news);
    const frozen = program.entryOf(news)?.frozen;
    if (frozen === "unknown" || containsUnknown(inputs)) {
      throw new UserError(
        "An input is still unknown, as a resource that it comes from failed or was skipped. Deploy that one first.",
      );
    }
    if (frozen) return olds ? withSecretsMarked(olds) : { ...inputs, status: "pending" };
    const [outputs, stamp] = await Promise.all([writer.write(inputs, token, olds, former), home.stamp()]);
    return withSecretsMarked({ ...outputs, __state: defined({ ...outputs.__state, home: stamp }) });
  }

  return {
    check: (olds, news) => checker.check(olds, fromEngine(news) as Props).then(toEngine),
    diff: (_, olds, news) =>
      reporting(olds, async () => {
        const entry = program.entryOf(news);
        if (olds.__keep) return { changes: !entry?.frozen, replaces: [] };
        if (isAwsRecord(olds)) {
          return { changes: true, replaces: await departures(hints, olds, news as unknown as Inputs) };
        }
        const stored = await home.judged(storedOutputs(olds));
        for (const there of await leftBehind(hints, stored))
          report(redact(`warning: ${leftBehindNotice(there.name, there.__state.zone)}`, there));
        const difference = entry?.frozen
          ? { changes: false, replaces: [] }
          : await diff(hints, stored, fromEngine(news) as unknown as Inputs, entry?.run?.stackId);
        if (entry && difference.replaces.length > 0) entry.replaces = stored.__state.token;
        if (entry && entry.frozen !== "unknown" && !difference.changes) entry.outputs = stored;
        return difference;
      }),
    create: (news) =>
      reporting(news, async () => {
        const entry = program.entryOf(news);
        if (entry) entry.awaitsCreate = false;
        const olds = entry?.predecessor;
        const id = olds?.__state.token ?? newToken();
        const outs = await put(news, id, olds).catch((error: unknown) => {
          // The engine believes that the old record is deleted, and would forget it.
          throw olds && !(error instanceof UnfinishedError) ? new UnfinishedError(messageOf(error), olds) : error;
        });
        return { id, outs };
      }),
    async read(id, props) {
      if (props.__undeployed) program.declareUndeployed(props.__undeployed as Undeployed);
      // The word holds for this run only, so a refresh must not find it in the outputs.
      if (id === UNDEPLOYED_ID) return { id, props: {} };
      if (props.__keep) return { id, props };
      return fromState(props, async (stored) => {
        const refreshed = await refresh(accounts, stored);
        // The engine's display of a refresh says that a resource changed, but not how.
        if (refreshed?.outputs.drift) reportDrift(refreshed.outputs.drift);
        return refreshed ? { id, props: withSecretsMarked(refreshed.outputs), inputs: refreshed.inputs } : {};
      });
    },
    update: (id, olds, news) =>
      reporting(news, async () => {
        if (isAwsRecord(olds)) return { outs: await put(news, newToken(), undefined, formerOf(olds)) };
        const stored = olds.__keep ? undefined : await home.judged(storedOutputs(olds));
        return { outs: await put(news, stored?.__state.token ?? id, stored) };
      }),
    async delete(_, props) {
      if (props.__keep) return;
      await fromState(props, async (outputs) => {
        const stored = await home.judged(outputs);
        // `deleteBeforeReplace` and `pulumi:autonaming` would leave a gap. The create that follows updates it instead.
        const replacement = program.replacementOf(stored);
        if (replacement) replacement.predecessor = stored;
        else for (const going of [...(await leftBehind(hints, stored)), stored]) await writer.remove(going);
      });
    },
  };
}
