import { invalidInput } from "../aws-error";
import { noSuchHealthCheck } from "../health-checks";
import type { Change } from "../record-set";
import type { HealthCheck, HealthCheckConfig } from "../types";
import { type Call, type Handled, pageSize, parameter } from "./call";
import { child, type Element, text, texts } from "./xml";

const CHECKER_REGIONS = ["us-east-1", "us-west-1", "us-west-2", "eu-west-1", "ap-southeast-1", "sa-east-1"];

const flag = (value: string): boolean => value === "true";
const FIELDS = new Map<string, (value: string) => unknown>([
  ...["Type", "IPAddress", "FullyQualifiedDomainName", "ResourcePath"].map((name) => [name, String] as const),
  ...["Port", "RequestInterval", "FailureThreshold", "HealthThreshold"].map((name) => [name, Number] as const),
  ...["EnableSNI", "MeasureLatency", "Inverted", "Disabled"].map((name) => [name, flag] as const),
]);

function readConfig(element: Element = {}): HealthCheckConfig {
  const entries = Object.keys(element)
    .filter((name) => name !== "#text")
    .map((name) => {
      if (name === "ChildHealthChecks") return [name, texts(child(element, name), "ChildHealthCheck")];
      const read = FIELDS.get(name);
      if (!read) throw invalidInput(`The Route 53 emulator does not implement ${name} in a health check.`);
      return [name, read(text(element, name) ?? "")];
    });
  return Object.fromEntries(entries) as HealthCheckConfig;
}

function checkElement(check: HealthCheck): Element {
  const { ChildHealthChecks: children, ...config } = check.HealthCheckConfig;
  return { ...check, HealthCheckConfig: { ...config, ChildHealthChecks: children && { ChildHealthCheck: children } } };
}

export function createHealthCheck({ state, caller, body }: Call): Handled {
  const config = readConfig(child(body, "HealthCheckConfig"));
  const check = state.healthChecks.create(caller.account, text(body, "CallerReference") ?? "", config);
  return { content: { HealthCheck: checkElement(check) }, location: `/2013-04-01/healthcheck/${check.Id}` };
}

export function getHealthCheck({ state, caller, id }: Call): Handled {
  return { content: { HealthCheck: checkElement(state.healthChecks.get(id, caller.account)) } };
}

export function updateHealthCheck({ state, caller, id, body = {} }: Call): Handled {
  const { HealthCheckVersion: given, ...changes } = body;
  const version = given === undefined ? undefined : Number(given);
  const check = state.healthChecks.update(id, readConfig(changes), version, caller.account);
  return { content: { HealthCheck: checkElement(check) } };
}

export function deleteHealthCheck({ state, caller, id }: Call): Handled {
  state.healthChecks.delete(id, caller.account);
  return { content: {} };
}

export function listHealthChecks(call: Call): Handled {
  const [size, marker = ""] = [pageSize(call, 1000), parameter(call, "marker")];
  const checks = call.state.healthChecks
    .list(call.caller.account)
    .filter(({ Id }) => Id >= marker)
    .sort((left, right) => (left.Id < right.Id ? -1 : 1));
  const HealthChecks = { HealthCheck: checks.slice(0, size).map(checkElement) };
  const next = checks[size];
  return { content: { HealthChecks, Marker: marker, IsTruncated: !!next, NextMarker: next?.Id, MaxItems: size } };
}

export function getHealthCheckStatus({ state, caller, id }: Call): Handled {
  const { Type, IPAddress, FullyQualifiedDomainName } = state.healthChecks.get(id, caller.account).HealthCheckConfig;
  if (Type === "CALCULATED") throw invalidInput("The status of a calculated health check cannot be requested.");
  const Status = state.healthChecks.down.has(IPAddress ?? FullyQualifiedDomainName ?? "")
    ? "Failure: Connection timed out."
    : `Success: ${Type === "TCP" ? "Connection established" : "HTTP Status Code 200, OK"}.`;
  const StatusReport = { Status, CheckedTime: new Date().toISOString() };
  const HealthCheckObservation = CHECKER_REGIONS.map((Region) => ({ Region, IPAddress: "192.0.2.53", StatusReport }));
  return { content: { HealthCheckObservations: { HealthCheckObservation } } };
}

/** A set may outlive its health check, and can still be deleted. The error names no record. */
export function checkHealthChecks({ state, caller }: Call, changes: readonly Change[]): void {
  const { healthChecks, settings } = state;
  const exists = (id: string): boolean =>
    healthChecks.hasIssued(id) ? healthChecks.has(id, caller.account) : (settings.healthCheckIds?.includes(id) ?? true);
  for (const { Action, ResourceRecordSet } of changes) {
    const id = ResourceRecordSet.HealthCheckId;
    if (Action !== "DELETE" && id !== undefined && !exists(id)) throw noSuchHealthCheck(id);
  }
}
