import { accessDenied, AwsError } from "../aws-error";
import { type Caller, DEFAULT_ACCOUNT, type EmulatorState, newId } from "../state";
import type { Actions, Call } from "./call";
import type { Element } from "./xml";

const DEFAULT_CALLER: Caller = {
  account: DEFAULT_ACCOUNT,
  arn: `arn:aws:iam::${DEFAULT_ACCOUNT}:user/emulator`,
  userId: "AIDAEMULATOR",
};

/** Signatures are not verified: any key that `AssumeRole` did not issue belongs to the default account. */
export function identify(state: EmulatorState, accessKeyId: string, sessionToken: unknown): Caller {
  if (accessKeyId === "")
    throw new AwsError("MissingAuthenticationToken", "Request is missing Authentication Token", 403);
  const session = state.sessions.get(accessKeyId);
  if (session && session.sessionToken !== sessionToken) {
    throw new AwsError("InvalidClientTokenId", "The security token included in the request is invalid.", 403);
  }
  return session ?? DEFAULT_CALLER;
}

function validationError(field: string, value: string): AwsError {
  const message = `1 validation error detected: Value '${value}' at '${field}' failed to satisfy constraint`;
  return new AwsError("ValidationError", message);
}

function assumeRole({ state, caller, parameters, log }: Call): Element {
  const { roleArn = "", sessionName = "", externalId } = log;
  const [, account, roleName] = /^arn:[\w-]+:iam::(\d{12}):role\/(?:.+\/)?([\w+=,.@-]+)$/.exec(roleArn) ?? [];
  if (account === undefined) throw validationError("roleArn", roleArn);
  if (!/^[\w+=,.@-]{2,64}$/.test(sessionName)) throw validationError("roleSessionName", sessionName);
  const duration = parameters.DurationSeconds ?? "3600";
  if (!(Number(duration) >= 900 && Number(duration) <= 43_200)) throw validationError("durationSeconds", duration);

  const granted = state.settings.roles?.some(
    (role) => role.roleArn === roleArn && (role.externalId === undefined || role.externalId === externalId),
  );
  if (granted === false) throw accessDenied(caller.arn, "sts:AssumeRole", roleArn);

  const issued = { accessKeyId: newId("ASIA"), secretAccessKey: newId("secret"), sessionToken: newId("token") };
  const arn = `arn:aws:sts::${account}:assumed-role/${roleName}/${sessionName}`;
  const userId = `AROAEMULATOR:${sessionName}`;
  state.sessions.set(issued.accessKeyId, { account, arn, userId, sessionToken: issued.sessionToken });
  log.issued = issued;
  const Credentials = {
    AccessKeyId: issued.accessKeyId,
    SecretAccessKey: issued.secretAccessKey,
    SessionToken: issued.sessionToken,
    Expiration: new Date(Date.now() + Number(duration) * 1000).toISOString(),
  };
  return { AssumeRoleResult: { Credentials, AssumedRoleUser: { Arn: arn, AssumedRoleId: userId } } };
}

export const STS_ACTIONS: Actions = {
  AssumeRole: assumeRole,
  GetCallerIdentity: ({ caller }) => ({
    GetCallerIdentityResult: { Arn: caller.arn, UserId: caller.userId, Account: caller.account },
  }),
};
