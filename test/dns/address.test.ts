import { expect, test } from "vitest";
import { isPrivateAddress } from "../../provider/dns/address";

test.each(["10.0.0.5", "::ffff:10.0.0.5", "fd00::1", "127.0.0.1", "::1", "169.254.1.1", "fe80::1", "0.0.0.0", "::"])(
  "the internet cannot reach %s",
  (address) => expect(isPrivateAddress(address)).toBe(true),
);

test.each(["1.2.3.4", "192.0.2.1", "2001:db8::1", "localhost"])("%s is no private address", (text) => {
  expect(isPrivateAddress(text)).toBe(false);
});
