// From a zone file to the record sets that Route 53 can hold.
import { isDeepStrictEqual } from "node:util";
import { quoted, UserError } from "../../base/errors";
import type { Declaration } from "../declaration";
import { isWithin } from "../name";
import { setsCollide } from "../record-set";
import { isRecordType, type RecordType } from "../record-type";
import { defined } from "../../base/defined";
import { isText } from "../txt";
import { valueSet } from "../values";
import { faultAt, recordsOf, unreadable, unreadLines, type FileRecord, type Remark } from "./records";
import { readRouting } from "./route53";
import { isRelative, readName, readValue, targetWord } from "./spelling";

/** It has an alias, or else a TTL and values. */
export interface FileSet extends Pick<Declaration, "name" | "ttl" | "alias" | "routing"> {
  readonly line: number;
  readonly type: RecordType;
  readonly values?: string[];
}

export interface ZoneFile {
  /** In the order of the file. */
  readonly sets: readonly FileSet[];
  /** Names each set that is left out, with the reason. */
  readonly skipped: readonly string[];
  /** The lines that resolvers will miss, and those whose meaning changes. */
  readonly remarks: readonly Remark[];
}

const MAX_ROUTED_SETS = 100;
const SIGNING_TYPES = ["CDNSKEY", "CDS", "NSEC", "NSEC3", "NSEC3PARAM", "RRSIG", "TYPE65534"];
const GODADDY_SITE = /^(Parked|Forwarded|WebsiteBuilder Site|GoCentral Published Site)$/i;
/** Cloudflare writes its "Auto" as a TTL of 1. */
const CLOUDFLARE_AUTO = { written: 1, meant: 300 };
/** Its old exports have neither tags nor its name servers, only this advice at their top. */
const CLOUDFLARE_ADVICE = /^;;.{0,100}update the SOA record with the correct authoritative/im;

const isOfZone = ({ name, type }: FileRecord, zone: string): boolean => name === zone && ["SOA", "NS"].includes(type);

const isFromCloudflare = (record: FileRecord, zone: string): boolean =>
  record.comment.includes("cf_tags=") ||
  (isOfZone(record, zone) && /\.ns\.cloudflare\.com\.?$/i.test(record.data[0] ?? ""));

/** Why nobody will miss a record. */
function whyNeedless(record: FileRecord, zone: string): string | undefined {
  if (isOfZone(record, zone)) return "It belongs to the zone itself.";
  const isSigning = SIGNING_TYPES.includes(record.type) && isWithin(record.name, zone);
  return isSigning ? "Route 53 makes its own, if it signs the zone." : undefined;
}

/** Why Route 53 cannot take a record. */
function whyUnfit({ name, type, data }: FileRecord, zone: string): string | undefined {
  if (!isWithin(name, zone)) return `It is outside the zone ${zone}.`;
  if (type === "DNSKEY") {
    return "The zone is signed, and its keys stay behind. Remove its DS at the registrar before you move it.";
  }
  if (!isRecordType(type)) return `Route 53 has no ${type} records.`;
  if (name === zone && type === "CNAME") {
    return "The apex of a zone cannot be a CNAME. Declare its addresses, or an alias.";
  }
  const isSite = type === "A" && GODADDY_SITE.test(data.join(" "));
  return isSite ? "It stands for a site at GoDaddy. Declare that site's addresses." : undefined;
}

/** The names of the records, and every name above them. */
function namesAndParents(records: readonly FileRecord[]): Set<string> {
  const names = new Set<string>();
  for (let { name } of records) {
    for (; !names.has(name); name = name.slice(name.indexOf(".") + 1)) names.add(name);
  }
  return names;
}

/** By the standard, `mx.example.net` lies in this zone. Unless the file has names under `net`, a dot was forgotten. */
function assertMeantRelative(word: string | undefined, origin: string, names: ReadonlySet<string>): void {
  if (word === undefined || origin === "" || !isRelative(word)) return;
  const name = readName(word, origin);
  const labels = name.slice(0, -origin.length - 1).split(".");
  if (labels.length === 1 || names.has(`${labels.at(-1)}.${origin}`)) return;
  const fix = "Add the dot, or write that name in full.";
  throw new UserError(`${quoted(word)} has no final dot, so it means ${name}. ${fix}`);
}

/** One line as a set of its own, with no TTL yet. */
function setOf(record: FileRecord, names: ReadonlySet<string>): FileSet {
  const { line, name, data, alias, origin, comment } = record;
  const type = record.type as RecordType;
  // DMARC, DKIM and CAA separate their tags with the character that starts a comment.
  if (!alias && (isText(type) || type === "CAA") && !data.at(-1)?.endsWith('"') && /;\s*[a-z]+=/i.test(comment)) {
    const fix = "Put the text in quotes.";
    throw new UserError(`A semicolon outside quotes starts a comment, which cuts the text short. ${fix}`);
  }
  const values = alias ? undefined : [readValue(type, data, origin)];
  assertMeantRelative(alias ? data[0] : targetWord(type, data), origin, names);
  return { line, name, type, alias, values, routing: readRouting(comment) };
}

/** Throws unless the file is of this zone, and has all of it. */
function assertWhole(text: string, zone: string, records: readonly FileRecord[], remarks: readonly Remark[]): void {
  const soas = records.filter(({ type }) => type === "SOA");
  const foreign = soas.find(({ name }) => name !== zone);
  if (foreign) throw faultAt(foreign.line, `This is the zone ${foreign.name}, not ${zone}.`);
  // Any line of prose passes for a record of some type.
  const isRecord = ({ type }: FileRecord): boolean => isRecordType(type) || type === "SOA";
  if (!records.some((record) => isRecord(record) && isWithin(record.name, zone))) {
    throw unreadable(remarks, `It has no record of the zone ${zone} that Route 53 can hold.`);
  }
  // A transfer ends with its SOA again. `dig` keeps what came before a failure, which would pass for the whole zone.
  if (soas.length > 1 || text.includes(";; XFR size:")) return;
  const line = text.split("\n").findIndex((one) => /^; (Transfer failed|<<>> DiG .*\baxfr\b)/i.test(one)) + 1;
  const fix = "Run it again, or remove this line if the file has the whole zone.";
  if (line > 0) throw faultAt(line, `This transfer did not finish. ${fix}`);
}

/** The sets of a name, once a line has joined them. */
function withLine(sets: FileSet[], part: FileSet): FileSet[] {
  const { name, type, routing, alias, values = [] } = part;
  const kin = sets.filter((set) => set.type === type);
  const same = kin.find((set) => set.routing?.setIdentifier === routing?.setIdentifier);
  if (same && isDeepStrictEqual([same.routing, same.alias], [routing, alias])) {
    same.values?.push(...values);
    return sets;
  }
  if (!same && kin.length >= MAX_ROUTED_SETS) {
    throw new UserError(`Route 53 holds ${MAX_ROUTED_SETS} sets of one name and type. Remove some.`);
  }
  const rival = same ?? sets.find((set) => setsCollide({ type: set.type, routing: set.routing }, { type, routing }));
  if (!rival) return [...sets, part];
  const what = `this ${type} of ${name} beside the ${rival.type} in line ${rival.line}`;
  throw new UserError(`Route 53 cannot hold ${what}. Remove one.`);
}

/** It throws only where the file as a whole is in doubt. */
export function readZoneFile(text: string, zone: string): ZoneFile {
  const { records, remarks } = recordsOf(text, zone);
  assertWhole(text, zone, records, remarks);
  const cloudflare = CLOUDFLARE_ADVICE.test(text) || records.some((record) => isFromCloudflare(record, zone));
  const names = namesAndParents(records);
  const setsByName = new Map<string, FileSet[]>();
  // These go by name and type. A set has one TTL, and so have the routed sets of one name and type.
  const ttls = new Map<string, number>();
  const skipped = new Map<string, string>();
  const proxied = new Set<string>();

  const unread = unreadLines(records, (record) => {
    const { line, name, type, alias, comment } = record;
    const key = `${name} ${type}`;
    const needless = whyNeedless(record, zone);
    const reason = needless ?? whyUnfit(record, zone);
    if (reason) {
      if (!needless && !skipped.has(key)) remarks.push({ line, text: `Skipped ${key}: ${reason}` });
      return void skipped.set(key, `Skipped ${key}: ${reason}`);
    }
    setsByName.set(name, withLine(setsByName.get(name) ?? [], setOf(record, names)));
    if (comment.includes("cf-proxied:true") && !proxied.has(key)) {
      proxied.add(key);
      remarks.push({ line, text: `Cloudflare proxies ${key}. Route 53 will send clients straight to the origin.` });
    }
    if (alias) return;
    const ttl = cloudflare && record.ttl === CLOUDFLARE_AUTO.written ? CLOUDFLARE_AUTO.meant : record.ttl;
    const before = ttls.get(key) ?? ttl;
    if (before !== ttl) remarks.push({ line, text: `${key} has the TTLs ${before} and ${ttl}. It gets the lowest.` });
    ttls.set(key, Math.min(before, ttl));
  });
  const whole = (set: FileSet): FileSet =>
    defined(set.values ? { ...set, ttl: ttls.get(`${set.name} ${set.type}`), values: valueSet(set.values) } : set);
  const sets = [...setsByName.values()].flat().sort((a, b) => a.line - b.line);
  return { sets: sets.map(whole), skipped: [...skipped.values()], remarks: [...remarks, ...unread] };
}
