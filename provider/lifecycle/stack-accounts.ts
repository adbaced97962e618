// The provider's accounts, reached with the stack's `aws:` settings. The engine hands those to `configure` from CLI
// 3.139 on: the current ones where the program runs, and otherwise those that the last `up` left in state.
import { Accounts, type Account } from "../reconcile/account";
import type { Connection } from "../route53/connection";
import {
  describeKeys,
  NETWORK_SETTINGS,
  StackSettings,
  VARIABLES,
  type SettingKey,
  type Values,
} from "../route53/stack-settings";
import type { Props } from "./inputs";
import type { Undeployed } from "./program";
import type { RecordProvider } from "./record-provider";

interface Config {
  get(key: string): string | undefined;
}

function notReceived(keys: readonly SettingKey[]): string {
  return (
    `The stack sets ${describeKeys(keys)}, which Pulumi did not hand to this resource: that takes CLI 3.139 or newer, ` +
    `and the default provider. Upgrade, or set ${keys.map((key) => VARIABLES[key]).join(" and ")}`
  );
}

export class StackAccounts {
  private config?: Config;
  private accounts?: Accounts;
  private readonly keys = new Map<string, Values>();
  private warned = false;

  constructor(private readonly report: (line: string) => void) {}

  readonly configure = async ({ config }: { config: Config }): Promise<void> => {
    this.config = config;
  };

  get(connection: Connection): Promise<Account> {
    return (this.accounts ??= new Accounts(undefined, this.settings())).get(connection);
  }

  /**
   * The provider with a `configure`, a `check` that first makes sure that the settings have arrived, and a `read` that
   * takes in the keys of explicit AWS providers.
   */
  serve(provider: RecordProvider): RecordProvider & Pick<StackAccounts, "configure"> {
    return {
      ...provider,
      configure: this.configure,
      check: (olds, news) => provider.check(olds, this.admit(news)),
      read: (id, props) => {
        for (const [keysOf, keys] of Object.entries((props.__undeployed as Undeployed | undefined)?.keys ?? {}))
          this.keys.set(keysOf, keys);
        return provider.read(id, props);
      },
    };
  }

  private settings(): StackSettings {
    return new StackSettings((key) => this.config?.get(key), this.keys);
  }

  private admit(news: Props): Props {
    const settings = this.settings();
    const { stackKeys = [], ...context } = news.__context;
    const missing = stackKeys.filter((key) => settings.get(key) === undefined);
    const ofAccount = missing.filter((key) => !(key in NETWORK_SETTINGS));
    if (ofAccount.length > 0) {
      context.accountFault ??= `${notReceived(ofAccount)}, or name the account with \`aws.profile\` or \`aws.assumeRole\`.`;
    } else if (missing.length > 0 && !this.warned) {
      this.warned = true;
      this.report(`Warning: ${notReceived(missing)}. Until then, changes are sent without it.`);
    }
    return { ...news, __context: context };
  }
}
