import { defined } from "../base/defined";
import type { AssumeRole, AwsOptions } from "../dns/zone";

/** A role, with the session settings that only the stack's `aws:` configuration can give. */
export interface Role extends AssumeRole {
  readonly durationSeconds?: number;
  readonly policy?: string;
  readonly policyArns?: readonly string[];
  readonly sourceIdentity?: string;
  readonly tags?: Readonly<Record<string, string>>;
  readonly transitiveTagKeys?: readonly string[];
}

/** Everything that says how to reach an account. It is stored in state, so it never holds a credential. */
export interface Connection {
  readonly region?: string;
  readonly profile?: string;
  readonly endpoint?: string;
  readonly stsEndpoint?: string;
  /** Assumed in order, each with the credentials of the one before. */
  readonly roles?: readonly Role[];
  /** The stack's guards against credentials of the wrong account. */
  readonly allowedAccountIds?: readonly string[];
  readonly forbiddenAccountIds?: readonly string[];
  /** Set if it is an explicit AWS provider's: the rest of that one's settings, which replace the stack's. */
  readonly provider?: Readonly<Record<string, string>>;
  /** Which provider that is, if it has credentials. They come from the program, in each run. */
  readonly keysOf?: string;
}

/**
 * Lays `aws` options over a connection, field by field; later ones win. A profile or a role names an account of its
 * own, to which the earlier roles and guards do not apply.
 */
export function connectionWith(base: Connection, ...layers: readonly (AwsOptions | undefined)[]): Connection {
  return layers.reduce<Connection>((connection, { assumeRole, ...plain } = {}) => {
    const account = { roles: assumeRole && [assumeRole], allowedAccountIds: undefined, forbiddenAccountIds: undefined };
    return defined({ ...connection, ...defined(plain), ...((assumeRole ?? plain.profile) && account) });
  }, base);
}

/** Equal for connections that are the same, whatever the order of their keys. */
export function connectionKey(connection: Connection): string {
  return JSON.stringify(connection, (_, value: unknown) =>
    typeof value === "object" && value && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort())
      : value,
  );
}

/** Equal for connections that are known to draw on one account's rate limit. */
export function accountKey({ endpoint, profile, roles, keysOf }: Connection): string {
  return `${endpoint} ${roles?.at(-1)?.roleArn.split(":")[4] ?? profile ?? keysOf}`;
}
