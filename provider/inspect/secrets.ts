// Reports end up in logs and pull requests, so they show no more of a secret than Pulumi does.
import { redact } from "../lifecycle/redact";

/** The fields that can hold a secret. A number is a place in a list of values or owners. */
const FIELDS = /^(owner|contributor|dnsName|setIdentifier|healthCheckId|\d+)$/;

/** A part of a report on one name, with the texts that `secretsAt` gave blanked out. */
export function withoutSecrets<T extends { readonly name: string }>(part: T, secrets: readonly string[] = []): T {
  if (secrets.length === 0) return part;
  const resource = { name: part.name, secrets, __context: { urn: "", defaultOwner: "", secrets: ["secrets"] } };
  return JSON.parse(JSON.stringify(part), (key, value: unknown) => {
    if (typeof value !== "string") return value;
    if (key === "message") return redact(value, resource);
    return FIELDS.test(key) && secrets.includes(value) ? "[secret]" : value;
  }) as T;
}
