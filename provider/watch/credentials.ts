// The watcher reaches AWS as the provider of its last run would.
import { Accounts } from "../reconcile/account";
import { KEY_SETTINGS, StackSettings, type Values } from "../route53/stack-settings";

export interface Credentials {
  /** The stack's `aws:` configuration. */
  readonly settings: Values;
  /** Those of the explicit providers. */
  readonly keys: Readonly<Record<string, Values>>;
  /** The run's `AWS_` variables. */
  readonly variables: NodeJS.ProcessEnv;
}

/** These have no say in which account is reached, or are taken over from the run. */
const IS_HARMLESS = /^AWS_(REGION|DEFAULT_REGION|SDK_.*|ACCESS_KEY_ID|SECRET_ACCESS_KEY|SESSION_TOKEN)$/;

/** The stack's environment, as from Pulumi ESC, may give a run keys that the watcher's process lacks. */
export function accountsFor({ settings, keys, variables }: Credentials): Accounts {
  const hasOtherKeys = variables.AWS_ACCESS_KEY_ID !== process.env.AWS_ACCESS_KEY_ID && !settings["aws:accessKey"];
  const taken = Object.entries(KEY_SETTINGS).map(([key, name]) => [`aws:${key}`, variables[name]]);
  const all = { ...settings, ...(hasOtherKeys && Object.fromEntries(taken)) };
  return new Accounts(undefined, new StackSettings((key) => all[key], new Map(Object.entries(keys))));
}

/** Set if the watcher might reach another account than its runs do. */
export function whyOtherAccount({ variables }: Credentials): string | undefined {
  const names = Object.keys({ ...variables, ...process.env }).filter((name) => name.startsWith("AWS_"));
  const other = names.find((name) => !IS_HARMLESS.test(name) && process.env[name] !== variables[name]);
  return other && `Its runs have another ${other} than the watcher. Give the watcher the same.`;
}
