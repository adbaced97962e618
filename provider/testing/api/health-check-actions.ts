import { invalidInput } from "../aws-error";
import { HEALTH_CHECK } from "../schema";
import type { HealthCheck, HealthCheckConfig } from "../types";
import { compareBytes } from "../zone/names";
import { type Actions, pageSize } from "./call";
import { type Element, read, textAt } from "./xml";

const CHECKER_REGIONS = ["us-east-1", "us-west-1", "us-west-2", "eu-west-1", "ap-southeast-1", "sa-east-1"];

function readConfig(node: unknown): HealthCheckConfig {
  const unknownElement = (name: string): string =>
    `The Route 53 emulator does not implement ${name} in a health check.`;
  return read(node, HEALTH_CHECK, unknownElement) as HealthCheckConfig;
}

function elementOf(check: HealthCheck): Element {
  const { ChildHealthChecks: children, ...config } = check.HealthCheckConfig;
  return { ...check, HealthCheckConfig: { ...config, ChildHealthChecks: children && { ChildHealthCheck: children } } };
}

export const HEALTH_CHECK_ACTIONS: Actions = {
  CreateHealthCheck(call) {
    const { state, caller, body } = call;
    const config = readConfig(body?.HealthCheckConfig);
    const check = state.healthChecks.create(caller.account, textAt(body, "CallerReference") ?? "", config);
    call.created = check.Id;
    return { HealthCheck: elementOf(check) };
  },

  GetHealthCheck: ({ state, caller, id }) => ({ HealthCheck: elementOf(state.healthChecks.get(id, caller.account)) }),

  UpdateHealthCheck({ state, caller, id, body = {} }) {
    const { HealthCheckVersion: given, ...changes } = body;
    const version = given === undefined ? undefined : Number(given);
    return { HealthCheck: elementOf(state.healthChecks.update(id, readConfig(changes), version, caller.account)) };
  },

  DeleteHealthCheck({ state, caller, id }) {
    state.healthChecks.delete(id, caller.account);
    return {};
  },

  ListHealthChecks(call) {
    const [size, marker = ""] = [pageSize(call, 1000), call.parameters.marker];
    const checks = call.state.healthChecks
      .list(call.caller.account)
      .filter(({ Id }) => Id >= marker)
      .sort((left, right) => compareBytes(left.Id, right.Id));
    const HealthChecks = { HealthCheck: checks.slice(0, size).map(elementOf) };
    const next = checks[size];
    return { HealthChecks, Marker: marker, IsTruncated: !!next, NextMarker: next?.Id, MaxItems: size };
  },

  GetHealthCheckStatus({ state: { healthChecks }, caller, id }) {
    const { Type, IPAddress, FullyQualifiedDomainName } = healthChecks.get(id, caller.account).HealthCheckConfig;
    if (Type === "CALCULATED") throw invalidInput("The status of a calculated health check cannot be requested.");
    const Status = healthChecks.down.has(IPAddress ?? FullyQualifiedDomainName ?? "")
      ? "Failure: Connection timed out."
      : `Success: ${Type === "TCP" ? "Connection established" : "HTTP Status Code 200, OK"}.`;
    const StatusReport = { Status, CheckedTime: new Date().toISOString() };
    const observations = CHECKER_REGIONS.map((Region) => ({ Region, IPAddress: "192.0.2.53", StatusReport }));
    return { HealthCheckObservations: { HealthCheckObservation: observations } };
  },
};
