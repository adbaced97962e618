// The dynamic provider of `DnsRecord`: a thin shell between the engine's calls and the modules that answer them.
import { randomBytes } from "node:crypto";
import { messageOf, UserError } from "../base/errors";
import type { Accounts } from "../reconcile/account";
import { isAccountFailure } from "../route53/errors";
import { Checker, type Checked } from "./check";
import { diff, type Difference } from "./diff";
import type { Inputs, Props } from "./inputs";
import { refresh } from "./read";
import { redact } from "./redact";
import { withSecretsMarked } from "./secret-outputs";
import { storedOutputs, type Outputs } from "./state";
import { Waiting } from "./waiting";
import { remove, UnfinishedError, write } from "./write";
import { ZoneHints } from "./zone-hints";

export interface RecordProvider {
  check(olds: Partial<Props>, news: Props): Promise<Checked>;
  diff(id: string, olds: Props, news: Props): Promise<Difference>;
  create(news: Props): Promise<{ id: string; outs: object }>;
  read(id: string, props: Props): Promise<{ id?: string; props?: object; inputs?: object }>;
  update(id: string, olds: Props, news: Props): Promise<{ outs: object }>;
  delete(id: string, props: Props): Promise<void>;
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
  newToken = (): string => randomBytes(8).toString("hex"),
): RecordProvider {
  const hints = new ZoneHints(accounts);
  const checker = new Checker(hints);
  const waiting = new Waiting();

  async function put(news: Props, token: string, olds?: Outputs): Promise<object> {
    const outputs = await write(accounts, news, token, olds);
    waiting.note(outputs);
    return withSecretsMarked(outputs);
  }

  return {
    check: (olds, news) => checker.check(olds, news),
    diff: (_, olds, news) =>
      reporting(olds, async () => {
        const stored = storedOutputs(olds);
        const difference = await diff(hints, stored, news as unknown as Inputs);
        if (!difference.changes) waiting.note(stored);
        return difference;
      }),
    create: (news) =>
      reporting(news, async () => {
        const token = newToken();
        return { id: token, outs: await put(news, token) };
      }),
    read: (id, props) =>
      fromState(props, async (stored) => {
        const refreshed = await refresh(accounts, stored);
        // The engine's display of a refresh says that a resource changed, but not how.
        if (refreshed?.outputs.drift) report(`Drift: ${refreshed.outputs.drift}`);
        return refreshed ? { id, props: withSecretsMarked(refreshed.outputs), inputs: refreshed.inputs } : {};
      }),
    update: (_, olds, news) =>
      reporting(news, async () => {
        const stored = storedOutputs(olds);
        return { outs: await put(news, stored.__state.token, stored) };
      }),
    delete: (_, props) => fromState(props, (stored) => remove(accounts, stored, waiting.beside(stored))),
  };
}
