import { within } from "../base/deadlines";
import { messageOf, printable, UserError } from "../base/errors";

/** A failed call, after all its retries. `code` is AWS's, and `detail` is its own text. */
export class Route53Error extends UserError {
  constructor(
    readonly code: string,
    readonly detail: string,
    message: string,
    readonly action: string,
  ) {
    super(message);
  }
}

export function hasCode(error: unknown, ...codes: string[]): error is Route53Error {
  return error instanceof Route53Error && codes.includes(error.code);
}

export const isZoneGone = (error: unknown): boolean => hasCode(error, "NoSuchHostedZone");

/** The codes that one record can bring on its batch: it is invalid, or refers to something that does not exist. */
const REJECTION = /^(Invalid(ChangeBatch|Input|Argument)|Malformed(Input|XML)|NoSuch(HealthCheck|Cidr\w+))$/;

/** Whether Route 53 refused a batch for what is in it. */
export const isRejection = (error: unknown): boolean => error instanceof Route53Error && REJECTION.test(error.code);

export const isDenial = (error: unknown): boolean => hasCode(error, "AccessDenied", "AccessDeniedException");

const WRITE = "ChangeResourceRecordSets";

export function isDeniedWrite(error: unknown): boolean {
  return error instanceof Route53Error && error.action === WRITE && isDenial(error);
}

/** Whether a batch failed because a set was not as it had been read. Guardrails and protections say other things. */
export function isRace(error: unknown): boolean {
  const race = /\] but (it already exists|it was not found|the values provided do not match)/;
  return hasCode(error, "InvalidChangeBatch") && race.test(error.detail);
}

export function isMissingAliasTarget(error: unknown, zoneId: string): boolean {
  return hasCode(error, "InvalidChangeBatch") && error.detail.includes(`zone ${zoneId}, but that target was not found`);
}

const CREDENTIALS = /Credentials|Token|Signature|InvalidAccessKeyId|UnrecognizedClient/;

/** Whether a call failed for who made it. */
export function isAccountFailure(error: unknown): boolean {
  return isDenial(error) || (error instanceof Route53Error && CREDENTIALS.test(error.code));
}

/** Short, since the run itself may be about to grant the access, or to make the zone. */
const REFUSAL_MS = 2000;
const OUTAGE_MS = 60_000;

/** For how long a failure answers further calls: all of them, or those of its kind about the same thing. */
export function reachOf(error: Route53Error, tookMs: number): { ms: number; allCalls?: true } | undefined {
  if (CREDENTIALS.test(error.code)) return { ms: REFUSAL_MS, allCalls: true };
  // IAM can deny a write for one of its names.
  if (isZoneGone(error) || (isDenial(error) && error.action !== WRITE)) return { ms: REFUSAL_MS };
  if (isRejection(error) || isDenial(error) || error.code.startsWith("NoSuch")) return undefined;
  if (/^(List|Get)/.test(error.action)) return { ms: OUTAGE_MS, allCalls: true };
  // After a failed write, the read that finds out whether it committed must still be tried.
  return error.action === WRITE ? { ms: tookMs } : undefined;
}

function advice(action: string, code: string, detail: string): string {
  if (code === "NoSuchHostedZone") {
    return "Check the zone's id and the account. If the zone was made again, run `pulumi up --refresh`.";
  }
  if (code === "InvalidChangeBatch" && detail.includes("that target was not found")) {
    return "Nothing was changed. Check the alias target. If this program makes it, pass its `fqdn`, so that it comes first.";
  }
  if (code === "NoSuchHealthCheck") {
    return (
      "Nothing was changed. Check `healthCheckId`: the health check must exist, in the zone's account. If it belongs " +
      "to another stack's record at this name, as `kube-route53 explain` shows, run `pulumi up` there first."
    );
  }
  if (code === "TooManyHealthChecks") {
    return "Nothing was changed. Delete the health checks that `kube-route53 audit` finds left over, or ask AWS for a higher quota.";
  }
  if (code === "NoSuchChange") return "Run `pulumi up` again. If it stays so, check the endpoint.";
  if (code === "InvalidChangeBatch" && /OCCLUSION/.test(detail)) {
    return (
      "Nothing was changed. Move the records below the delegation to its zone. If only a marker is named, allow " +
      "route53:GetHostedZone, so that this library sees the guardrail and puts the marker elsewhere."
    );
  }
  if (code === "InvalidChangeBatch" && /\bprotect(ed|ion)\b(?![.-]\w)/i.test(detail)) {
    return "Nothing was changed. Undo the change, or have the protection deleted (DeleteResourceRecordSetProtections) and run again.";
  }
  if (REJECTION.test(code)) {
    return "Nothing was changed. Correct the record, or lift the protection, guardrail or quota that Route 53 names.";
  }
  if (code.startsWith("AccessDenied")) {
    if (detail.includes("sts:AssumeRole")) return "Check the role's ARN, its trust policy and the external id.";
    const allow = `Allow route53:${action} for these credentials`;
    if (action !== WRITE) return `${allow}.`;
    return `This call changed nothing. ${allow}; a policy that limits names or types must allow the marker too.`;
  }
  if (/ECONNREFUSED (127\.|::1)/.test(detail)) {
    return "Nothing listens there. If that is the emulator, start it, and set the variables that it prints again.";
  }
  if (/certificate/.test(detail)) return "If a proxy inspects TLS, name its CA in AWS_CA_BUNDLE or aws:customCaBundle.";
  if (code.startsWith("ExpiredToken")) {
    return (
      "Provide fresh AWS credentials. Where they are in the stack's configuration, a refresh or a destroy has those " +
      "of the last `pulumi up`: add `--run-program`."
    );
  }
  if (CREDENTIALS.test(code)) return "Provide valid AWS credentials, or set `aws.profile`.";
  if (/Throttling|PriorRequestNotComplete/.test(code)) {
    return "Something else is using up the account's rate limit. Run again, or raise KUBE_ROUTE53_TIMEOUT.";
  }
  if (action !== WRITE) return "Check the network, the proxy and the endpoint, and run again.";
  return "Check the network and the endpoint, then run `pulumi up --refresh`, as a write may have gone through.";
}

/** Says which call failed, why, and what to do about it. */
export function explain(action: string, error: unknown): Route53Error {
  const code = error instanceof Error ? error.name : "Error";
  // Of a wrong signature, AWS quotes parts of the request: they hold the session token, or a misplaced secret key.
  const said = /Signature/.test(code) ? messageOf(error).replace(/\n.*|'.*'/gs, "") : messageOf(error);
  // A failed connection to several addresses has a code and no message.
  const detail = said || String((error as { code?: unknown }).code ?? "no detail");
  const cause = `The call ${action} failed: ${code === "Error" ? "" : `${code}: `}${printable(detail)}`;
  return new Route53Error(code, detail, `${cause.replace(/\w$/, "$&.")}\n${advice(action, code, detail)}`, action);
}

/** Makes one call, which ends by its deadline and fails only with a `Route53Error`. */
export function attempt<T>(action: string, deadlineMs: number, send: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const late = (): Error =>
    Object.assign(new Error(`no answer within ${deadlineMs / 1000} s`), { name: "TimeoutError" });
  return within(deadlineMs, send, late).catch((error: unknown) => {
    throw explain(action, error);
  });
}
