// From a zone file to the record sets that Route 53 can hold.
import { quoted, UserError } from "../../base/errors";
import { isWithin } from "../name";
import { isRecordType, type RecordType } from "../record-type";
import { isText } from "../txt";
import { unreadable, unreadLines, type Remark } from "./entries";
import { recordsOf, type FileRecord } from "./records";
import { readAlias, readRouting } from "./route53";
import { Sets, type FileSet } from "./sets";
import { isRelative, readName, readValue, targetWord } from "./spelling";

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
  /** The lines that could not be read, and those whose meaning changes. */
  readonly remarks: readonly Remark[];
}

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

function whyLeftOut(record: FileRecord, zone: string): Pick<LeftOut, "reason" | "missed"> | undefined {
  const { name, type, data } = record;
  const missed = (reason: string): Pick<LeftOut, "reason" | "missed"> => ({ reason, missed: true });
  if (!isWithin(name, zone)) return missed(`It is outside the zone ${zone}.`);
  if (isOfZone(record, zone)) return { reason: "It belongs to the zone itself.", missed: false };
  if (SIGNING_TYPES.includes(type)) return { reason: "Route 53 makes its own, if it signs the zone.", missed: false };
  if (type === "DNSKEY") {
    return missed("The zone is signed, and its keys stay behind. Remove its DS at the registrar before you move it.");
  }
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

function dataOf(record: FileRecord, names: ReadonlySet<string>, cloudflare: boolean): Pick<FileSet, "ttl" | "values"> {
  const { data, origin, ttl } = record;
  const type = record.type as RecordType;
  assertTextWhole(record);
  const value = readValue(type, data, origin);
  assertMeantRelative(targetWord(type, data), origin, names);
  return { ttl: cloudflare && ttl === CLOUDFLARE_AUTO.written ? CLOUDFLARE_AUTO.meant : ttl, values: [value] };
}

/** It throws only where the file as a whole is in doubt. */
export function readZoneFile(text: string, zone: string): ZoneFile {
  const { records, remarks } = recordsOf(text, zone);
  const foreign = records.find(({ type, name }) => type === "SOA" && name !== zone);
  if (foreign) throw unreadable([{ line: foreign.line, text: `This is the zone ${foreign.name}, not ${zone}.` }]);
  // Any line of prose passes for a record of some type.
  const isRecord = ({ type }: FileRecord): boolean => isRecordType(type) || ["SOA", "AWS"].includes(type);
  if (!records.some((record) => isRecord(record) && isWithin(record.name, zone))) {
    throw unreadable(remarks, `It has no record of the zone ${zone} that Route 53 can hold.`);
  }
  assertTransferWhole(text, records);

  const cloudflare = CLOUDFLARE_ADVICE.test(text) || records.some((record) => isFromCloudflare(record, zone));
  const names = namesAndParents(records);
  const sets = new Sets();
  const leftOut = new Map<string, LeftOut>();
  const proxied = new Map<string, Remark>();
  const unread = unreadLines(records, (written) => {
    const { line, name, comment } = written;
    const { type, alias } =
      written.type === "AWS" ? readAlias(written.data, written.origin) : { ...written, alias: undefined };
    const key = `${name} ${type}`;
    const why = whyLeftOut({ ...written, type }, zone);
    if (why) return void leftOut.set(key, leftOut.get(key) ?? { line, name, type, ...why });

    const data = alias ? { alias } : dataOf(written, names, cloudflare);
    sets.add({ line, name, type: type as RecordType, routing: readRouting(comment), ...data });
    if (comment.includes("cf-proxied:true") && !proxied.has(key)) {
      proxied.set(key, { line, text: `Cloudflare proxies ${key}. Route 53 will send clients straight to the origin.` });
    }
  });
  return {
    sets: sets.all(),
    leftOut: [...leftOut.values()],
    remarks: [...remarks, ...unread, ...sets.changes, ...proxied.values()],
  };
}
