// The dynamic provider of `DnsRecord`: a thin shell between the engine's calls and the modules that answer them.
import { randomBytes } from "node:crypto";
import { UserError } from "../dns/errors";
import type { Accounts } from "../route53/account";
import { Checker, type Checked } from "./check";
import { diff, type Difference } from "./diff";
import type { Inputs, Props } from "./inputs";
import { refresh } from "./read";
import { redact } from "./redact";
import { storedOutputs } from "./state";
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
    const properties = { ...error.outputs, __provider: props.__provider };
    throw Object.assign(new UserError(message), { id: error.outputs.__state.token, properties, reasons: [message] });
  }
}

export function createRecordProvider(
  accounts: Pick<Accounts, "get">,
  report: (line: string) => void,
  newToken = (): string => randomBytes(8).toString("hex"),
): RecordProvider {
  const hints = new ZoneHints(accounts);
  const checker = new Checker(hints);
  return {
    check: (olds, news) => checker.check(olds, news),
    diff: (_, olds, news) => reporting(olds, () => diff(hints, storedOutputs(olds), news as unknown as Inputs)),
    create: (news) =>
      reporting(news, async () => {
        const token = newToken();
        return { id: token, outs: await write(accounts, news, token) };
      }),
    read: (id, props) =>
      reporting(props, async () => {
        const refreshed = await refresh(accounts, storedOutputs(props));
        // The engine's display of a refresh says that a resource changed, but not how.
        if (refreshed?.outputs.drift) report(`Drift: ${refreshed.outputs.drift}`);
        return refreshed ? { id, props: refreshed.outputs, inputs: refreshed.inputs } : {};
      }),
    update: (_, olds, news) =>
      reporting(news, async () => {
        const stored = storedOutputs(olds);
        return { outs: await write(accounts, news, stored.__state.token, stored) };
      }),
    delete: (_, props) => reporting(props, () => remove(accounts, storedOutputs(props))),
  };
}
