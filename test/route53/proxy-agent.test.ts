import { expect, test } from "vitest";
import { isExempt } from "../../provider/base/no-proxy";

test.each([
  ["route53.amazonaws.com", undefined, false],
  ["route53.amazonaws.com", "*", true],
  ["route53.amazonaws.com", "example.com, AMAZONAWS.com", true],
  ["route53.amazonaws.com", ".amazonaws.com", true],
  ["route53.amazonaws.com", "*.amazonaws.com", true],
  ["route53.amazonaws.com", ".route53.amazonaws.com", false],
  ["route53.amazonaws.com", "aws.com,,", false],
  ["route53.amazonaws.com", "amazonaws.com:443", true],
  ["route53.amazonaws.com", "amazonaws.com:80", false],
  ["192.0.2.7", "192.0.2.0/24", true],
  ["192.0.2.7", "192.0.2.7:443", true],
  ["192.0.2.7", "192.0.2.8,198.51.100.0/24,192.0.2.0/99,::/0", false],
  ["2001:db8::1", "[2001:db8::1]:443", true],
  ["localhost", undefined, true],
  ["127.0.0.2", undefined, true],
  ["::1", undefined, true],
])("%s with NO_PROXY=%s goes past the proxy: %s", (host, except, exempt) =>
  expect(isExempt(host, 443, except)).toBe(exempt),
);
