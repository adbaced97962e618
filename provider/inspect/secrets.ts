// Reports end up in logs and pull requests, so they show no more of a secret than Pulumi does.
import { redact } from "../lifecycle/redact";
import { setsOf } from "../ownership/claim";
import { isSealed } from "../ownership/marker";
import type { NameView } from "../ownership/name-view";
import { claimsIn } from "../reconcile/holders";

/** The fields that can hold a secret. A number is a place in a list of values or owners. */
const FIELDS = /^(owner|contributor|dnsName|setIdentifier|healthCheckId|\d+)$/;

/** What may be a secret at a name. A sealed marker says that something is, but not what. */
export function secretsAt({ sets, markerSets }: Pick<NameView, "sets" | "markerSets">): string[] {
  if (!isSealed(markerSets)) return [];
  const claims = claimsIn(markerSets) ?? [];
  const claimed = claims.flatMap((claim) => [...setsOf(claim), ...(claim.next?.sets ?? [])]);
  const data = [...sets, ...claimed].flatMap(({ values = [], alias, routing }) => [
    ...values,
    ...[alias?.dnsName, routing?.setIdentifier, routing?.healthCheckId],
  ]);
  return [...data, ...claims.flatMap(({ owner, contributor }) => [owner, contributor])].filter(
    (text) => text !== undefined,
  );
}

export function redacted(text: string, name: string, secrets: readonly string[]): string {
  const resource = { name, secrets, __context: { urn: "", defaultOwner: "", secrets: ["secrets"] } };
  return redact(text, resource);
}

/** A part of a report on one name, with the texts that `secretsAt` gave blanked out. */
export function withoutSecrets<T extends { readonly name: string }>(part: T, secrets: readonly string[] = []): T {
  if (secrets.length === 0) return part;
  return JSON.parse(JSON.stringify(part), (key, value: unknown) => {
    if (typeof value !== "string") return value;
    if (key === "message") return redacted(value, part.name, secrets);
    return FIELDS.test(key) && secrets.includes(value) ? "[secret]" : value;
  }) as T;
}
