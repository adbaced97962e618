import { BlockList, isIP, SocketAddress } from "node:net";
import { quoted, unlessInvalid, UserError } from "../base/errors";
import { looksRelative, parseHostname } from "./name";

/** The record type that holds this address, or undefined if it is not one. */
export function addressType(text: string): "A" | "AAAA" | undefined {
  const version = text.includes("%") ? 0 : isIP(text);
  if (version === 0) return undefined;
  return version === 4 ? "A" : "AAAA";
}

/** The one spelling of a valid address (RFC 5952 for IPv6). */
export function canonicalAddress(address: string): string {
  return addressType(address) === "AAAA" ? new SocketAddress({ address, family: "ipv6" }).address : address;
}

const familyOf = (address: string): "ipv4" | "ipv6" => (addressType(address) === "A" ? "ipv4" : "ipv6");

function rangesOf(subnets: readonly string[]): BlockList {
  const ranges = new BlockList();
  for (const [network = "", bits] of subnets.map((subnet) => subnet.split("/")))
    ranges.addSubnet(network, Number(bits), familyOf(network));
  return ranges;
}

const PRIVATE_RANGES = rangesOf([
  ...["10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10", "fc00::/7"],
  // The machine itself and its link, which a local cluster gives as a load balancer's address.
  ...["0.0.0.0/8", "127.0.0.0/8", "169.254.0.0/16", "::/127", "fe80::/10"],
]);

/** Whether this is an address that the internet cannot reach. A hostname is not. */
export function isPrivateAddress(text: string): boolean {
  return addressType(text) !== undefined && PRIVATE_RANGES.check(text, familyOf(text));
}

const GLOBAL_IPV6 = rangesOf(["2000::/3"]);
/** See RFC 5735, 5156 and 9637. */
const SPECIAL_RANGES = rangesOf([
  ...["192.0.0.0/24", "192.88.99.0/24", "198.18.0.0/15", "224.0.0.0/3", "2001::/23", "2002::/16", "3ffe::/16"],
  // For documentation.
  ...["192.0.2.0/24", "198.51.100.0/24", "203.0.113.0/24", "2001:db8::/32", "3fff::/20"],
]);

/** Whether an ordinary host on the internet can have this address. */
export function isRoutableAddress(address: string): boolean {
  const family = familyOf(address);
  if (family === "ipv6" && !GLOBAL_IPV6.check(address, family)) return false;
  return !isPrivateAddress(address) && !SPECIAL_RANGES.check(address, family);
}

/** Validates an address or a fully qualified hostname, and gives its canonical form. */
export function parseTarget(text: string): string {
  if (addressType(text)) return canonicalAddress(text);
  const hostname = unlessInvalid(() => parseHostname(text));
  if (hostname !== undefined && !looksRelative(hostname)) return hostname;
  throw new UserError(
    `${quoted(text)} is neither an IP address nor a full hostname. Write one like "192.0.2.10" or "lb.example.com".`,
  );
}

/** The hostname among canonical targets, if they are not addresses. */
export function hostnameOf(targets: readonly string[]): string | undefined {
  return targets.find((target) => !addressType(target));
}
