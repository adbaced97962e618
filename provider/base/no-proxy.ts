// NO_PROXY by Go's rules, which both kubectl and the AWS provider follow.
import { BlockList, isIP, isIPv6 } from "node:net";

const LOOPBACK = ["localhost", "127.0.0.0/8", "::1"];

function isInRange(host: string, address: string, bits: string | undefined): boolean {
  const [family, width] = isIPv6(address) ? (["ipv6", 128] as const) : (["ipv4", 32] as const);
  const prefix = Number(bits ?? width);
  if (isIP(host) !== isIP(address) || !(Number.isInteger(prefix) && prefix >= 0 && prefix <= width)) return false;
  const range = new BlockList();
  range.addSubnet(address, prefix, family);
  return range.check(host, family);
}

/** An entry is `*`, an address, a range, or a domain with those below it. A dot in front leaves out the domain itself. */
function matches(entry: string, host: string, port: number): boolean {
  const pattern = entry.endsWith(`:${port}`) && !isIP(entry) ? entry.slice(0, entry.lastIndexOf(":")) : entry;
  const [address = "", bits] = pattern.replace(/[[\]]/g, "").split("/");
  if (isIP(address)) return isInRange(host, address, bits);
  return pattern === "*" || pattern === host || host.endsWith(`.${pattern.replace(/^\*?\./, "")}`);
}

export function isExempt(host: string, port: number, except = ""): boolean {
  const entries = [...LOOPBACK, ...except.toLowerCase().split(/[\s,]+/)];
  return entries.some((entry) => entry !== "" && matches(entry, host, port));
}
