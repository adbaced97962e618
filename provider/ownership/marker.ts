// The marker of a name: where it stands, and its text. The formats are described in docs/dev/markers.md.
import { createCipheriv, createDecipheriv, createHash, randomBytes } from "node:crypto";
import { brotliCompressSync, brotliDecompressSync, constants } from "node:zlib";
import { z } from "zod";
import { ownerSchema, RESERVED_LABEL, storedValuesSchema, ttlSchema } from "../dns/argument-schemas";
import { isWildcard, MAX_NAME_LENGTH, parseHostname, unescapeName } from "../dns/name";
import { setKey, type RecordSet } from "../dns/record-set";
import { RECORD_TYPES } from "../dns/record-type";
import { routingSchema } from "../dns/routing-schema";
import { chosen, parsedString } from "../dns/schema";
import { joinedTxt } from "../dns/txt";
import type { Zone } from "../dns/zone";
import { zoneIdSchema } from "../dns/zone-schema";
import type { Claim, Want } from "./claim";

export interface Marker {
  /** Changes on every write, so that no two states of a marker are ever equal. */
  readonly revision: string;
  /** The last written is last. */
  readonly claims: readonly Claim[];
}

export type MarkerReading =
  | { readonly kind: "absent" }
  | { readonly kind: "valid"; readonly marker: Marker }
  | { readonly kind: "newer" }
  | { readonly kind: "damaged"; readonly reason: string };

const MARKER_TTL = 300;
/** With its header, quoted and split, a part stays within the 4,000 characters of one value. */
const PART_LENGTH = 3800;
const PART = /^pulumi-owner\/(\d+) (\d+)\/(\d+) (.*)$/s;
/** The most that a compressed marker may expand to. Two claims for each of 100 weighted aliases take a quarter. */
const MAX_TEXT_LENGTH = 512 * 1024;
// The best quality takes eight times as long, and saves a few percent.
const COMPRESSION = { params: { [constants.BROTLI_PARAM_QUALITY]: 10 } };

const CIPHER = "aes-256-gcm";
/** Each key encrypts one text, so the nonce need not vary. */
const NONCE = Buffer.alloc(12);
const TAG_LENGTH = 16;

const expand = (bytes: Buffer): string => brotliDecompressSync(bytes, { maxOutputLength: MAX_TEXT_LENGTH }).toString();

function decrypt(bytes: Buffer, key: string): Buffer {
  const decipher = createDecipheriv(CIPHER, Buffer.from(key, "hex"), NONCE, { authTagLength: TAG_LENGTH });
  decipher.setAuthTag(bytes.subarray(-TAG_LENGTH));
  return Buffer.concat([decipher.update(bytes.subarray(0, -TAG_LENGTH)), decipher.final()]);
}

const unpack = (body: string): string => expand(Buffer.from(body, "base64"));

/** For each format, how to get from its joined parts and its set identifier to the marker's text. */
const FORMATS = new Map<string, (body: string, key: string) => string>([
  ["1", (body): string => body],
  ["2", unpack],
  ["3", (body, key): string => expand(decrypt(Buffer.from(body, "base64"), key))],
  ["4", (body): string => body],
  ["5", unpack],
]);

/** Versions 0.1 and 0.2 take a field that they do not know for damage. A later format tells them to upgrade instead. */
function hasLaterFields({ claims }: Marker): boolean {
  return claims.some(({ next, sets }) => next ?? sets.some(({ routing }) => routing?.azAffinity));
}

export function hashedMarkerName(name: string, zoneName: string): string {
  return `${RESERVED_LABEL}-${createHash("sha256").update(name).digest("hex").slice(0, 32)}.${zoneName}`;
}

export function markerName(name: string, zoneName: string): string {
  const beside = isWildcard(name) ? `${RESERVED_LABEL}-wildcard${name.slice(1)}` : `${RESERVED_LABEL}.${name}`;
  return unescapeName(beside).length <= MAX_NAME_LENGTH ? beside : hashedMarkerName(name, zoneName);
}

/** Where the marker of a name with these sets may stand. The first that holds anything counts. */
export function markerNames({ name, zone }: { name: string; zone: Zone }, sets: readonly RecordSet[]): string[] {
  const isDelegation = name !== zone.name && sets.some(({ type }) => type === "NS");
  return [...new Set([markerName(name, zone.name), ...(isDelegation ? [hashedMarkerName(name, zone.name)] : [])])];
}

export function isMarkerName(name: string): boolean {
  return name.startsWith(RESERVED_LABEL);
}

/** JSON in plain ASCII with no quotes or backslashes, whose handling in TXT values Route 53 does not document. */
function textOf(marker: Marker): string {
  return JSON.stringify(marker)
    .replace(/[%'\\]|[^ -~]/gu, (char) => (char === "'" ? "%27" : encodeURIComponent(char)))
    .replaceAll('"', "'");
}

function inParts(format: number, body: string): RecordSet {
  const count = Math.ceil(body.length / PART_LENGTH);
  const values = Array.from({ length: count }, (_, index) => {
    const part = body.slice(index * PART_LENGTH, (index + 1) * PART_LENGTH);
    return `pulumi-owner/${format} ${index + 1}/${count} ${part}`;
  });
  return { type: "TXT", ttl: MARKER_TTL, values: values.sort() };
}

/** Format 1, which every version reads, or 4. `size.ts` chooses the format. */
export function encodeMarker(marker: Marker): RecordSet {
  return inParts(hasLaterFields(marker) ? 4 : 1, textOf(marker));
}

function compress(marker: Marker): Buffer | undefined {
  const text = textOf(marker);
  return text.length > MAX_TEXT_LENGTH ? undefined : brotliCompressSync(text, COMPRESSION);
}

/** Format 2, or 5. Undefined where readers would refuse to expand it. */
export function compressMarker(marker: Marker): RecordSet | undefined {
  const bytes = compress(marker);
  return bytes && inParts(hasLaterFields(marker) ? 5 : 2, bytes.toString("base64"));
}

/**
 * Format 3: format 2, encrypted. The key is the set's identifier, which Route 53's API shows and DNS does not. A name
 * holds one SECONDARY set of a type, and no simple one beside it, so of two first writers one still fails.
 */
export function sealMarker(marker: Marker): RecordSet | undefined {
  const bytes = compress(marker);
  if (!bytes) return undefined;
  const key = randomBytes(32);
  const cipher = createCipheriv(CIPHER, key, NONCE);
  const body = Buffer.concat([cipher.update(bytes), cipher.final(), cipher.getAuthTag()]).toString("base64");
  return { ...inParts(3, body), routing: { setIdentifier: key.toString("hex"), failover: "SECONDARY" } };
}

/** For a marker that can be read: whether it is in format 3. */
export function isSealed(sets: readonly RecordSet[]): boolean {
  return sets[0]?.routing !== undefined;
}

const id = z.string().regex(/^[\w-]{1,64}$/);
const hostname = parsedString(parseHostname);
const recordType = z.enum(RECORD_TYPES);
const common = { type: recordType, routing: routingSchema.optional() };

const aliasSet = z.strictObject({
  ...common,
  alias: z.strictObject({ dnsName: hostname, hostedZoneId: zoneIdSchema, evaluateTargetHealth: z.boolean() }),
});

const valueSets = RECORD_TYPES.map((type) =>
  z.strictObject({
    ...common,
    type: z.literal(type),
    ttl: ttlSchema,
    values:
      type === "CNAME"
        ? storedValuesSchema(type).refine(({ length }) => length === 1)
        : storedValuesSchema(type).or(z.tuple([])),
  }),
);

const claimedSet = chosen<RecordSet>((value) => {
  const { type, alias } = Object(value) as Record<string, unknown>;
  return (alias === undefined && valueSets[RECORD_TYPES.findIndex((known) => known === type)]) || aliasSet;
});

const distinct = (keys: readonly string[]): boolean => new Set(keys).size === keys.length;

const wantSchema = z.strictObject({
  family: recordType,
  setIdentifier: z.string().optional(),
  contributor: z.string().optional(),
  sets: z.array(claimedSet).refine((sets) => distinct(sets.map(setKey))),
  shared: z.literal(true).optional(),
  pending: z.literal(true).optional(),
  fallback: z.strictObject({ cname: hostname, ttl: ttlSchema }).optional(),
}) satisfies z.ZodType<Want>;

const markerSchema: z.ZodType<Marker> = z.strictObject({
  revision: id,
  claims: z
    .array(
      z.strictObject({ owner: ownerSchema, resource: id, token: id, ...wantSchema.shape, next: wantSchema.optional() }),
    )
    .refine((claims) => distinct(claims.map(({ token }) => token))),
});

function joinParts(values: readonly string[]): { format: string; body: string } | undefined {
  const [, format = ""] = PART.exec(values[0] ?? "") ?? [];
  const parts = new Map<number, string>();
  for (const value of values) {
    const [, itsFormat, index, count, text] = PART.exec(value) ?? [];
    if (text === undefined || itsFormat !== format || Number(count) !== values.length) return undefined;
    parts.set(Number(index), text);
  }
  const ordered = values.map((_, index) => parts.get(index + 1));
  return ordered.includes(undefined) ? undefined : { format, body: ordered.join("") };
}

/** Reads the sets that stand at a marker's name. Anyone with access to the zone may have written them. */
export function decodeMarker(sets: readonly RecordSet[]): MarkerReading {
  const reading = readings.get(sets) ?? decode(sets);
  readings.set(sets, reading);
  return reading;
}

/** Each planner asks again about the sets of one listing. */
const readings = new WeakMap<readonly RecordSet[], MarkerReading>();

function decode(sets: readonly RecordSet[]): MarkerReading {
  const [set] = sets;
  if (!set) return { kind: "absent" };
  const damaged = (reason: string): MarkerReading => ({ kind: "damaged", reason });
  // A tool that copies zones may cut the strings elsewhere.
  const values = sets.flatMap((each) => each.values ?? []).map(joinedTxt);
  const formats = values.flatMap((value) => /^pulumi-owner\/(\d+)/.exec(value)?.[1] ?? []);
  if (formats.some((format) => !FORMATS.has(format))) return { kind: "newer" };
  if (sets.length > 1 || set.type !== "TXT" || !set.values || (set.routing && !formats.includes("3")))
    return damaged("it is not one plain TXT set");
  const joined = joinParts(values);
  const open = joined && FORMATS.get(joined.format);
  if (!open) return damaged("a value is missing from it, or does not belong in it");
  let data: unknown;
  try {
    data = JSON.parse(decodeURIComponent(open(joined.body, set.routing?.setIdentifier ?? "").replaceAll("'", '"')));
  } catch {
    return damaged("its text is garbled, or too long");
  }
  const result = markerSchema.safeParse(data);
  return result.success ? { kind: "valid", marker: result.data } : damaged("its contents are not valid");
}
