// The `aws:` keys that are not stored with a record, as a `Connection` is: they are credentials, or say how this
// machine reaches AWS. The program reads them from its configuration, and the provider gets them from the engine.
import { durationSeconds } from "../base/duration";
import { quoted, UserError } from "../base/errors";
import type { Connection } from "./connection";

// Each table gives a key, and the variable that can say the same.
export const KEY_SETTINGS = {
  accessKey: "AWS_ACCESS_KEY_ID",
  secretKey: "AWS_SECRET_ACCESS_KEY",
  token: "AWS_SESSION_TOKEN",
} as const;
export const CREDENTIAL_SETTINGS = {
  ...KEY_SETTINGS,
  assumeRoleWithWebIdentity: "AWS_ROLE_ARN and AWS_WEB_IDENTITY_TOKEN_FILE",
} as const;
export const FILE_SETTINGS = {
  sharedCredentialsFile: "AWS_SHARED_CREDENTIALS_FILE",
  sharedCredentialsFiles: "AWS_SHARED_CREDENTIALS_FILE",
  sharedConfigFiles: "AWS_CONFIG_FILE",
} as const;
export const NETWORK_SETTINGS = {
  httpProxy: "HTTP_PROXY",
  httpsProxy: "HTTPS_PROXY",
  noProxy: "NO_PROXY",
  customCaBundle: "AWS_CA_BUNDLE",
  useFipsEndpoint: "AWS_USE_FIPS_ENDPOINT",
  useDualstackEndpoint: "AWS_USE_DUALSTACK_ENDPOINT",
  ec2MetadataServiceEndpoint: "AWS_EC2_METADATA_SERVICE_ENDPOINT",
} as const;
export const VARIABLES = { ...CREDENTIAL_SETTINGS, ...FILE_SETTINGS, ...NETWORK_SETTINGS } as const;

export type SettingKey = keyof typeof VARIABLES;

/** The keys that a `Connection` has fields for. */
export const CONNECTION_KEYS = [
  "region",
  "profile",
  "endpoints",
  "assumeRole",
  "assumeRoles",
  "allowedAccountIds",
  "forbiddenAccountIds",
] as const;
const OTHER_KEYS = ["skipMetadataApiCheck", "stsRegion"] as const;
/** Every key that is followed. */
export const PROVIDER_KEYS = [...(Object.keys(VARIABLES) as SettingKey[]), ...CONNECTION_KEYS, ...OTHER_KEYS];

type Key = (typeof PROVIDER_KEYS)[number];

/** An explicit provider's settings, as text, by their keys. */
export type Values = Readonly<Record<string, string>>;

/** A role as the configuration spells it. */
export interface RoleSetting {
  readonly roleArn?: string;
  readonly duration?: string;
}

export class StackSettings {
  /** @param keys The credentials of the run's explicit providers. */
  constructor(
    private readonly read: (key: string) => string | undefined = () => undefined,
    private readonly keys: ReadonlyMap<string, Values> = new Map(),
  ) {}

  /** The settings that a connection goes by. An explicit provider takes nothing from the stack. */
  for({ provider, keysOf }: Connection): StackSettings {
    if (!provider) return this;
    const keys = keysOf && this.keys.get(keysOf);
    if (keysOf && !keys) {
      throw new UserError(
        `It needs the keys of the AWS provider ${quoted(keysOf.replace(/.*?::/, ""))}, which only the program has. ` +
          "To refresh or destroy, add `--run-program`. To delete a record, keep that provider, with keys, and an " +
          "import of pulumi-kube-route53 in the program until the record is gone.",
      );
    }
    const values = { ...provider, ...(keys || {}) };
    return new StackSettings((key) => values[key.replace("aws:", "")]);
  }

  get(key: Key): string | undefined {
    return this.read(`aws:${key}`) || undefined;
  }

  /** The setting, or else its variable. */
  orVariable(key: keyof typeof NETWORK_SETTINGS): string | undefined {
    const variable = VARIABLES[key];
    const lowerCase = variable.endsWith("_PROXY") ? process.env[variable.toLowerCase()] : undefined;
    return this.get(key) ?? (process.env[variable] || lowerCase || undefined);
  }

  /** A setting that holds a list, or one object in place of it. */
  list<T>(key: Key): T[] {
    const text = this.get(key) ?? "[]";
    try {
      return [JSON.parse(text) ?? []].flat() as T[];
    } catch {
      // The parser's own message would quote the text, which may be a secret.
      throw new UserError(`aws:${key} is not a list or an object. Set its parts with \`pulumi config set --path\`.`);
    }
  }

  /** An entry that names no role is switched off. To pass over one that does would mean another account. */
  roles<T extends RoleSetting>(): T[] {
    const key = this.list("assumeRoles").length > 0 ? "assumeRoles" : "assumeRole";
    return this.list<T>(key).filter((role) => {
      if (role.roleArn || !JSON.stringify(role).includes(":role/")) return role.roleArn;
      throw new UserError(
        `aws:${key} names a role, but not as \`roleArn\`. Write each role as { roleArn: "arn:..." }.`,
      );
    });
  }

  endpoint(service: "route53" | "sts" | "sso"): string | undefined {
    return this.list<Record<string, string>>("endpoints").find((entry) => entry[service])?.[service];
  }

  /** Those of a table's keys that are set. */
  setKeys(table: Partial<typeof VARIABLES>): SettingKey[] {
    return (Object.keys(table) as SettingKey[]).filter((key) => this.get(key) !== undefined);
  }

  /** Those that are set, and that their variables do not repeat. */
  unrepeatedKeys(table: Partial<typeof VARIABLES>): SettingKey[] {
    return this.setKeys(table).filter((key) => {
      const variable = process.env[VARIABLES[key]];
      const same = [variable ?? "false", JSON.stringify([variable])];
      return !same.includes(this.get(key) ?? "");
    });
  }
}

export const describeKeys = (keys: readonly string[]): string => keys.map((key) => `aws:${key}`).join(" and ");

/** The `duration` of a role. */
export function secondsIn(duration: string): number {
  const seconds = durationSeconds(String(duration));
  if (seconds > 0) return seconds;
  throw new UserError("The `duration` of a role in the stack's `aws:` configuration is malformed. Write it as 1h30m.");
}
