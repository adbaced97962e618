// From a zone file to the record sets that Route 53 can hold.
import { quoted, UserError } from "../../base/errors";
import { isWithin } from "../name";
import { isRecordType, type RecordType } from "../record-type";
import { isText } from "../txt";
import { valueSet } from "../values";
import { forEachLine, unreadable, type Remark } from "./entries";
import { recordsOf, type FileRecord } from "./records";
import { isRelative, readName, readValue, targetWord } from "./spelling";
import { COMMENTED_SET } from "./write";

export interface FileSet {
  readonly line: number;
  readonly name: string;
  readonly type: RecordType;
  readonly ttl: number;
  readonly values: readonly string[];
}

export interface LeftOut {
  readonly line: number;
  readonly name: string;
  readonly type: string;
  readonly reason: string;
  /** Whether resolvers will miss it, unlike what Route 53 makes for itself. */
  readonly missed: boolean;
}

export interface ZoneFile {
  readonly sets: readonly FileSet[];
  readonly leftOut: readonly LeftOut[];
  readonly warnings: readonly Remark[];
}

const SIGNING_TYPES = ["CDNSKEY", "CDS", "DNSKEY", "NSEC", "NSEC3", "NSEC3PARAM", "RRSIG", "TYPE65534"];
const GODADDY_SITE = /^(Parked|Forwarded|WebsiteBuilder Site|GoCentral Published Site)$/i;
/** Cloudflare writes its "Auto" as a TTL of 1. */
const CLOUDFLARE_AUTO = { written: 1, meant: 300 };

const isFromCloudflare = ({ type, data, comment }: FileRecord): boolean =>
  comment.includes("cf_tags=") || (["SOA", "NS"].includes(type) && /\.ns\.cloudflare\.com\.?$/i.test(data[0] ?? ""));

function whyLeftOut({ name, type, data }: FileRecord, zone: string): Pick<LeftOut, "reason" | "missed"> | undefined {
  const missed = (reason: string): Pick<LeftOut, "reason" | "missed"> => ({ reason, missed: true });
  if (!isWithin(name, zone)) return missed(`It is outside the zone ${zone}.`);
  if (name === zone && ["SOA", "NS"].includes(type)) return { reason: "It belongs to the zone itself.", missed: false };
  if (SIGNING_TYPES.includes(type)) return { reason: "Route 53 makes its own, if it signs the zone.", missed: false };
  if (!isRecordType(type)) return missed(`Route 53 has no ${type} records.`);
  if (name === zone && type === "CNAME") {
    return missed("The apex of a zone cannot be a CNAME. Declare its addresses, or an alias.");
  }
  if (type === "A" && GODADDY_SITE.test(data.join(" "))) {
    return missed("It stands for a site at GoDaddy. Declare that site's addresses.");
  }
  return undefined;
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
  throw new UserError(
    `${quoted(word)} has no final dot, so it means ${name}. Add the dot, or write that name in full.`,
  );
}

/** DMARC, DKIM and CAA separate their tags with the character that starts a comment. */
function assertTextWhole({ type, data, comment }: FileRecord): void {
  if (!(isText(type) || type === "CAA") || data.at(-1)?.endsWith('"') || !/;\s*[a-z]+=/i.test(comment)) return;
  throw new UserError(
    "A semicolon outside quotes starts a comment, which cuts the text short. Put the text in quotes.",
  );
}

/** A transfer ends with its SOA again. `dig` keeps what came before a failure, which would pass for the whole zone. */
function assertTransferWhole(text: string, records: readonly FileRecord[]): void {
  if (records.filter(({ type }) => type === "SOA").length > 1 || text.includes(";; XFR size:")) return;
  const index = text.split("\n").findIndex((line) => /^; (Transfer failed|<<>> DiG .*\baxfr\b)/i.test(line));
  if (index === -1) return;
  const reason = "This transfer did not finish. Run it again, or remove this line if the file has the whole zone.";
  throw unreadable([{ line: index + 1, text: reason }]);
}

function assertCnamesAlone(sets: ReadonlyMap<string, FileSet>): void {
  forEachLine(sets.values(), ({ name, type, values }) => {
    const cname = sets.get(`${name} CNAME`);
    if (!cname || (type === "CNAME" && values.length === 1)) return;
    const fault = type === "CNAME" ? "several CNAMEs" : `a CNAME, in line ${cname.line}, beside its ${type}`;
    throw new UserError(`${name} has ${fault}. A CNAME must be the only record at its name: remove one.`);
  });
}

function commentedSets(text: string): Remark[] {
  return text.split("\n").flatMap((content, index) => {
    if (!content.startsWith(COMMENTED_SET)) return [];
    return { line: index + 1, text: `Only a comment, so not declared: ${content.slice(COMMENTED_SET.length)}` };
  });
}

/** Throws an error that names each line that cannot be read. */
export function readZoneFile(text: string, zone: string): ZoneFile {
  const records = recordsOf(text, zone);
  const foreign = records.find(({ type, name }) => type === "SOA" && name !== zone);
  if (foreign) throw unreadable([{ line: foreign.line, text: `This is the zone ${foreign.name}, not ${zone}.` }]);
  if (!records.some(({ name }) => isWithin(name, zone))) throw new UserError(`It has no record of the zone ${zone}.`);
  assertTransferWhole(text, records);

  const cloudflare = records.some(isFromCloudflare);
  const names = namesAndParents(records);
  const gathered = new Map<string, FileSet & { ttl: number; values: string[] }>();
  const leftOut = new Map<string, LeftOut>();
  const warnings = commentedSets(text);
  forEachLine(records, (record) => {
    const { line, name, data, origin } = record;
    const key = `${name} ${record.type}`;
    const why = whyLeftOut(record, zone);
    if (why) return void leftOut.set(key, leftOut.get(key) ?? { line, name, type: record.type, ...why });

    const type = record.type as RecordType;
    assertTextWhole(record);
    const value = readValue(type, data, origin);
    assertMeantRelative(targetWord(type, data), origin, names);
    const ttl = cloudflare && record.ttl === CLOUDFLARE_AUTO.written ? CLOUDFLARE_AUTO.meant : record.ttl;
    const set = gathered.get(key) ?? { line, name, type, ttl, values: [] };
    if (set.ttl !== ttl) {
      warnings.push({ line, text: `${key} has the TTLs ${set.ttl} and ${ttl}. A record set has one: the lowest.` });
    }
    if (set.values.length === 0 && record.comment.includes("cf-proxied:true")) {
      warnings.push({ line, text: `Cloudflare proxies ${key}. Route 53 will send clients straight to the origin.` });
    }
    set.ttl = Math.min(set.ttl, ttl);
    set.values.push(value);
    gathered.set(key, set);
  });
  for (const set of gathered.values()) set.values = valueSet(set.values);
  assertCnamesAlone(gathered);
  return { sets: [...gathered.values()], leftOut: [...leftOut.values()], warnings };
}
