import * as pulumi from "@pulumi/pulumi";
import type { Fault } from "../../dns/parse-declaration";

/** An error that fails the program, and that Pulumi prints as its message alone. */
export function programError(message: string): Error {
  // On Node 20, Pulumi's runner takes a minute to format some stack traces, even those that it does not print.
  return Object.assign(new pulumi.RunError(message), { stack: message });
}

/** @param component Such as `KubernetesDns "edge"`. */
export function faultsMessage(component: string, faults: readonly Fault[]): string {
  const lines = faults.map(({ property, reason }) => `\n  - ${property}: ${reason}`);
  return `${component} cannot use its arguments:${lines.join("")}`;
}

export function faultsError(component: string, faults: readonly Fault[]): Error {
  return programError(faultsMessage(component, faults));
}
