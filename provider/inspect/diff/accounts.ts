// The accounts as the stack reaches them. Where the preview hides a setting, nothing else may stand in for it.
import { previewDeadlineMs } from "../../base/deadlines";
import { UserError } from "../../base/errors";
import { Accounts } from "../../reconcile/account";
import { HIDDEN } from "../placeholders";
import { KEY_SETTINGS, StackSettings } from "../../route53/stack-settings";

export function accountsOf(config: Readonly<Record<string, string>>): Accounts {
  // With the same key id, the environment holds the rest of the same credentials.
  const sameKey = config["aws:accessKey"] !== undefined && config["aws:accessKey"] === process.env.AWS_ACCESS_KEY_ID;
  const read = (key: string): string | undefined => {
    if (!config[key]?.includes(HIDDEN)) return config[key];
    const [, variable] = Object.entries(KEY_SETTINGS).find(([setting]) => `aws:${setting}` === key) ?? [];
    if (sameKey && variable) return process.env[variable];
    const fix = variable
      ? "Set aws:accessKey as plain text, and give this command the same keys in AWS_ACCESS_KEY_ID and its companions."
      : "Set it as plain text, or in the environment alone.";
    throw new UserError(`The preview hides ${key}, and other credentials could be another account's. ${fix}`);
  };
  return new Accounts(previewDeadlineMs, new StackSettings(read));
}
