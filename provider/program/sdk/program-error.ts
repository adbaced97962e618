import * as pulumi from "@pulumi/pulumi";
import type { Fault } from "../../dns/parse-declaration";
import { redacted } from "../../inspect/secrets";
import { at } from "../../kubernetes/objects/manifest";
import { peek } from "./internals";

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

/** These hold resources, which may be waiting for the component. Their faults quote no value. */
const OBJECTS = ["services", "ingresses", "objects", "clusters"];

function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  const isData = typeof value === "object" && value !== null && !pulumi.Resource.isInstance(value);
  return isData ? Object.values(value).flatMap(textsIn) : [];
}

/** The faults, less whatever they quote of a secret among the arguments. */
export function withoutSecrets(faults: readonly Fault[], args: object): Promise<Fault[]> {
  const hide = async ({ property, reason }: Fault): Promise<Fault> => {
    const [key = ""] = property.split(/\W/);
    const { value, secret } = await peek(OBJECTS.includes(key) ? undefined : at(args, key));
    return { property, reason: secret ? redacted(reason, property, textsIn(value)) : reason };
  };
  return Promise.all(faults.map(hide));
}

export function faultsError(component: string, faults: readonly Fault[]): Error {
  return programError(faultsMessage(component, faults));
}
