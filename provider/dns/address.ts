import { BlockList, isIP, SocketAddress } from "node:net";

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

const PRIVATE_RANGES = new BlockList();
PRIVATE_RANGES.addSubnet("10.0.0.0", 8);
PRIVATE_RANGES.addSubnet("172.16.0.0", 12);
PRIVATE_RANGES.addSubnet("192.168.0.0", 16);
PRIVATE_RANGES.addSubnet("100.64.0.0", 10);
PRIVATE_RANGES.addSubnet("fc00::", 7, "ipv6");

/** Whether this is an address that the internet cannot reach. A hostname is not. */
export function isPrivateAddress(text: string): boolean {
  const type = addressType(text);
  return type !== undefined && PRIVATE_RANGES.check(text, type === "A" ? "ipv4" : "ipv6");
}

const UNROUTABLE_RANGES = new BlockList();
UNROUTABLE_RANGES.addSubnet("0.0.0.0", 8);
UNROUTABLE_RANGES.addSubnet("127.0.0.0", 8);
UNROUTABLE_RANGES.addSubnet("169.254.0.0", 16);
UNROUTABLE_RANGES.addSubnet("192.0.0.0", 24);
UNROUTABLE_RANGES.addSubnet("198.18.0.0", 15);
UNROUTABLE_RANGES.addSubnet("224.0.0.0", 3);

const GLOBAL_IPV6 = new BlockList();
GLOBAL_IPV6.addSubnet("2000::", 3, "ipv6");

/** Whether one host on the internet can have this address. Those for documentation stand in for such addresses. */
export function isRoutableAddress(address: string): boolean {
  if (addressType(address) === "AAAA") return GLOBAL_IPV6.check(address, "ipv6");
  return !isPrivateAddress(address) && !UNROUTABLE_RANGES.check(address, "ipv4");
}
