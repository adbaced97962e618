// Health checks, to and from Route 53's own spelling.
import type { HealthCheck, HealthCheckConfig } from "@aws-sdk/client-route-53";
import { addressType, canonicalAddress } from "../dns/address";
import type { CheckSpec, ListedCheck } from "../dns/health-check";
import { defined } from "../base/defined";

export function configOf(spec: CheckSpec): HealthCheckConfig {
  if ("anyOf" in spec) return { Type: "CALCULATED", ChildHealthChecks: [...spec.anyOf], HealthThreshold: 1 };
  const { protocol, target, host } = spec;
  const name = addressType(target) ? host : target;
  return defined({
    Type: protocol,
    IPAddress: addressType(target) && target,
    FullyQualifiedDomainName: name,
    EnableSNI: protocol === "HTTPS" ? name !== undefined : undefined,
    Port: spec.port,
    ResourcePath: spec.path,
    RequestInterval: spec.interval,
    FailureThreshold: spec.threshold,
  });
}

function specOf(config: Partial<HealthCheckConfig>): CheckSpec | undefined {
  const { Type: protocol, IPAddress: address, FullyQualifiedDomainName: name = "" } = config;
  if (protocol === "CALCULATED" && config.HealthThreshold === 1)
    return { anyOf: (config.ChildHealthChecks ?? []).toSorted() };
  if (protocol !== "HTTPS" && protocol !== "HTTP" && protocol !== "TCP") return undefined;
  return defined({
    protocol,
    target: address ? canonicalAddress(address) : name,
    host: (address && name) || undefined,
    port: config.Port ?? 0,
    path: config.ResourcePath || undefined,
    interval: config.RequestInterval ?? 0,
    threshold: config.FailureThreshold ?? 0,
  });
}

export function listedCheck({ Id = "", CallerReference = "", HealthCheckConfig }: Partial<HealthCheck>): ListedCheck {
  const config: Partial<HealthCheckConfig> = HealthCheckConfig ?? {};
  const { ChildHealthChecks: children = [], Disabled: disabled, Inverted: inverted } = config;
  return { id: Id, reference: CallerReference, spec: specOf(config), children, disabled, inverted };
}
