// How the health checks of a zone's sets are faring, and which checks are missing or left over.
import { printable } from "../base/errors";
import { describeProbe, type ListedCheck } from "../dns/health-check";
import type { Zone } from "../dns/zone";
import type { HealthChecks } from "../reconcile/health-checks";
import { ownersOf } from "../reconcile/holders";
import type { AuditFinding, HeldSet } from "./audit";

export interface CheckHealth {
  readonly healthCheckId: string;
  readonly status: "healthy" | "unhealthy" | "missing" | "unknown";
  readonly description?: string;
  /** What the checkers report, or why their reports do not count. */
  readonly detail?: string;
}

/** Route 53 takes a target for healthy where more than this share of its checkers do. */
const QUORUM = 0.18;

type Verdict = Pick<CheckHealth, "status" | "detail">;

const verdict = (isWell: boolean, detail: string): Verdict => ({ status: isWell ? "healthy" : "unhealthy", detail });

async function observed(checks: HealthChecks, { id, spec, children }: ListedCheck): Promise<Verdict> {
  if (!spec) return { status: "unknown" };
  if ("anyOf" in spec) {
    const healthy = (await healthOf(checks, children)).filter(({ status }) => status === "healthy").length;
    return verdict(healthy > 0, `${healthy} of ${children.length} targets are healthy`);
  }
  const reports = await checks.reports(id);
  if (reports.length === 0) return { status: "unknown", detail: "no checker has reported yet" };
  const failures = reports.filter((report) => !report.startsWith("Success"));
  const passing = reports.length - failures.length;
  const detail = [`${passing} of ${reports.length} checkers succeed`, ...failures.slice(0, 1).map(printable)];
  return verdict(passing > reports.length * QUORUM, detail.join("; "));
}

async function verdictOn(checks: HealthChecks, check: ListedCheck): Promise<Verdict> {
  const found = check.disabled ? verdict(true, "it is disabled") : await observed(checks, check);
  if (!check.inverted || found.status === "unknown") return found;
  return verdict(found.status !== "healthy", `it is inverted; ${found.detail}`);
}

export function healthOf(checks: HealthChecks, ids: readonly string[]): Promise<CheckHealth[]> {
  async function ofOne(healthCheckId: string): Promise<CheckHealth> {
    const check = (await checks.list()).find(({ id }) => id === healthCheckId);
    if (!check) return { healthCheckId, status: "missing" };
    const description = check.spec && "target" in check.spec ? printable(describeProbe(check.spec)) : undefined;
    return { healthCheckId, description, ...(await verdictOn(checks, check)) };
  }
  return Promise.all([...new Set(ids)].map(ofOne));
}

/** The checks that sets name and that do not exist, and those that none names. */
export async function checkFindings(
  checks: HealthChecks,
  zone: Zone,
  sets: readonly HeldSet[],
): Promise<AuditFinding[]> {
  const checked = sets.filter(({ routing }) => routing?.healthCheckId);
  const existing = new Set(checked.length > 0 ? (await checks.list()).map(({ id }) => id) : []);
  const missing = checked.flatMap(
    ({ name, type, routing: { healthCheckId: id = "" } = {}, owners }): AuditFinding[] => {
      const message =
        `${name} ${type} names the health check ${printable(id)}, which does not exist, so it may be answered ` +
        "whatever its health. If it was made by `healthCheck`, run `pulumi up` in that stack.";
      return existing.has(id) ? [] : [{ kind: "missing-health-check", name, owners: ownersOf(owners), message }];
    },
  );
  // A check is told by its id alone, as what it probes may be a secret.
  const leftOver = (await checks.unused(zone)).map(({ id }): AuditFinding => {
    const message =
      `The health check ${id} was made for a record of this zone, and none names it now. ` +
      `If no deployment is running, delete it: \`aws route53 delete-health-check --health-check-id ${id}\`.`;
    return { kind: "left-over-health-check", name: zone.name, owners: [], message };
  });
  return [...missing, ...leftOver];
}
