// A health check's caller reference does for it what a marker does for a record. It is set with the check's creation and
// cannot be edited, so no check of ours is ever unmarked. It holds only digests, since any argument may be a secret:
//
//   kube-route53.<stack>.<the zones whose records may name it>.<what makes it unique>
import { createHash } from "node:crypto";

const FORMAT = /^kube-route53\.([\w-]{12})\.((?:[\w-]{4})+)\.[\w-]{8}$/;
/** So many fit in the 64 characters of a reference. */
const MOST_ZONES = 7;

const digest = (text: string, length: number): string =>
  createHash("sha256").update(text).digest("base64url").slice(0, length);

export const stackMark = (stack: string, stackId = ""): string => digest(`${stack} ${stackId}`, 12);

/** Two zones with one mark cost only a needless look at the other. */
export const zoneMark = (zoneId: string): string => digest(zoneId, 4);

/** How the references start of the checks that a stack's records in a zone share, also with those in `others`. */
export function scopeOf(stack: string, zoneId: string, others: readonly string[] = []): string {
  const own = zoneMark(zoneId);
  const marks = [...new Set([own, ...others])].sort();
  const start = Math.floor(marks.indexOf(own) / MOST_ZONES) * MOST_ZONES;
  return `kube-route53.${stack}.${marks.slice(start, start + MOST_ZONES).join("")}.`;
}

export const referenceIn = (scope: string, seed: string): string => scope + digest(scope + seed, 8);

/** Undefined for a check that this library did not make. */
export function readReference(reference: string): { stack: string; zones: string[] } | undefined {
  const [, stack, zones] = FORMAT.exec(reference) ?? [];
  return stack && zones ? { stack, zones: zones.match(/.{4}/g) ?? [] } : undefined;
}
