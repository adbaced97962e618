// Reports end up in logs and pull requests, so they show no more of a secret than Pulumi does.
import { quoted } from "../base/errors";
import { redact } from "../lifecycle/redact";
import { setsOf } from "../ownership/claim";
import { isSealed } from "../ownership/marker";
import { claimsIn } from "../ownership/marker-claims";
import type { NameView } from "../ownership/name-view";
import { ownersOf, type Holder } from "../reconcile/holders";
import type { ListedZone } from "../reconcile/listing";
import { namelessViews } from "./offline";
import { HIDDEN } from "./placeholders";

/** The fields that can hold a secret. A number is a place in a list of values or owners. */
const FIELDS = /^(owner|contributor|dnsName|setIdentifier|healthCheckId|\d+)$/;

/** What may be a secret at a name. A sealed marker says that something is, but not what. */
export function secretsAt({ sets, markerSets }: Pick<NameView, "sets" | "markerSets">): string[] {
  if (!isSealed(markerSets)) return [];
  const claims = claimsIn(markerSets) ?? [];
  const claimed = claims.flatMap((claim) => [...setsOf(claim), ...(claim.next?.sets ?? [])]);
  const data = [...sets, ...claimed].flatMap(({ values = [], alias, routing }) => {
    return [...values, alias?.dnsName, routing?.setIdentifier, routing?.healthCheckId];
  });
  const owners = claims.flatMap(({ owner, contributor }) => [owner, contributor]);
  return [...data, ...owners].filter((text) => text !== undefined);
}

/** A zone's owners, for a message. One that stands only at names with secrets may be a secret itself. */
export function shownOwners(
  listed: ListedZone,
  holdersAt: (view: NameView) => readonly Pick<Holder, "owner">[],
): string {
  const views = [...listed.views, ...namelessViews(listed)];
  const open = ownersOf(views.filter(({ markerSets }) => !isSealed(markerSets)).flatMap(holdersAt));
  const hasMore = ownersOf(views.flatMap(holdersAt)).length > open.length;
  return [...open.map(quoted), ...(hasMore ? [HIDDEN] : [])].join(", ");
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
    return FIELDS.test(key) && secrets.includes(value) ? HIDDEN : value;
  }) as T;
}
