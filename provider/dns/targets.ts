import { addressType, canonicalAddress } from "./address";
import { quoted, unlessInvalid, UserError } from "../base/errors";
import { looksRelative, parseHostname } from "./name";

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
