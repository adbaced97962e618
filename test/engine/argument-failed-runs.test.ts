import { expect, test } from "vitest";
import { createStack, emulate, failed, UPSTREAM_FAILURE } from "../support";

test("whichever argument comes from a resource that fails, the run reports that failure and nothing else", async () => {
  const program = `
    const broken = new Upstream("lb", { value: 1, fails: true });
    const from = (value) => broken.value.apply(() => value);
    const targets = ["192.0.2.1"];
    [
      { type: "MX", values: [from("10 mail.example.net")] },
      { type: "TXT", values: ["known", pulumi.secret(from("text"))] },
      { type: from("CNAME"), values: from(["lb.example.net"]) },
      { targets: [from("192.0.2.1")] },
      { targets: from(targets) },
      { type: "A", alias: { dnsName: from("d1.cloudfront.net"), evaluateTargetHealth: true } },
      { targets: [], whenEmpty: { cname: from("sorry.example.net") } },
      { targets, routing: { setIdentifier: from("blue"), weight: from(1) } },
      { targets, zone: { name: from("example.com") }, ttl: from(60) },
      { targets, owner: from("team"), adopt: { from: from("old") } },
      { targets, aws: { assumeRole: { roleArn: from("arn:aws:iam::123456789012:role/dns") } } },
      { targets, name: from("late.example.com") },
    ].forEach((args, index) => new DnsRecord("r" + index, { name: "r" + index + ".example.com", ...args }));`;
  const { output } = failed(await createStack(await emulate()).up({ program, flags: ["--continue-on-error"] }));
  expect(output).toContain(UPSTREAM_FAILURE);
  expect(output).not.toMatch(/TypeError|unhandled|has a problem|r\d+\.example\.com/);
});
