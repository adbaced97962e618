// The parameters of SVCB and HTTPS records (RFC 9460).
import { addressType, canonicalAddress } from "./address";
import { quoted, UserError } from "../base/errors";

/** In the order of their numbers, which is their order in a record. */
const KEYS = ["mandatory", "alpn", "no-default-alpn", "port", "ipv4hint", "ech", "ipv6hint", "dohpath", "ohttp"];
const FLAGS = ["no-default-alpn", "ohttp"];

function rank(key: string): number {
  if (KEYS.includes(key)) return KEYS.indexOf(key);
  throw new UserError(`${quoted(key)} is not one of the parameters ${KEYS.join(", ")}`);
}

function hints(value: string, type: "A" | "AAAA"): string {
  const addresses = value.split(",");
  const wrong = addresses.find((address) => addressType(address) !== type);
  if (wrong !== undefined) throw new UserError(`${quoted(wrong)} is not an ${type === "A" ? "IPv4" : "IPv6"} address`);
  return addresses.map(canonicalAddress).sort().join(",");
}

function canonicalParam(key: string, value: string): string {
  if (FLAGS.includes(key) !== (value === "")) throw new UserError(`${key} ${value ? "takes no" : "needs a"} value`);
  switch (key) {
    case "mandatory":
      return value
        .toLowerCase()
        .split(",")
        .map(rank)
        .sort()
        .map((index) => KEYS[index])
        .join(",");
    case "port":
      if (!/^\d+$/.test(value) || Number(value) > 65535) throw new UserError("the port must be from 0 to 65535");
      return String(Number(value));
    case "ipv4hint":
      return hints(value, "A");
    case "ipv6hint":
      return hints(value, "AAAA");
    default:
      return value;
  }
}

export function canonicalServiceParams(words: readonly string[]): string {
  const params = new Map<number, string>();
  for (const word of words) {
    const [written = "", ...rest] = word.split("=");
    const key = written.toLowerCase();
    const position = rank(key);
    if (params.has(position)) throw new UserError(`${key} is given twice`);
    const value = canonicalParam(key, rest.join("=").replace(/^"(.*)"$/s, "$1"));
    params.set(position, value === "" ? key : `${key}="${value}"`);
  }
  return KEYS.flatMap((_, position) => params.get(position) ?? []).join(" ");
}
