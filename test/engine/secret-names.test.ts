import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { createStack, emulate, succeeded, zoneLines } from "../support";

const HOST = "hush.example.com";
const PLAIN_HASH = createHash("sha256").update(HOST).digest("hex").slice(0, 16);

const program = (ip: string) => `
  const source = { status: { loadBalancer: { ingress: [{ ip: "${ip}" }] } } };
  const services = [{ source, hostnames: pulumi.secret(["${HOST}"]) }];
  new KubernetesDns("edge", { zones: ["example.com"], services, maxDeletes: 0 }, { protect: true });`;

/** Version 0.2 hashed the hostname with no salt. */
const WITH_NO_SALT = `
  const crypto = require("node:crypto");
  crypto.createHmac = () => crypto.createHash("sha256");`;

async function childrenOf(stack) {
  const { resources } = (await stack.state()).deployment;
  return resources.map(({ urn }) => urn.replace(/.*::/, "")).filter((name) => name.includes("/secret="));
}

test("no guess at a secret hostname can be checked against state, and a child of 0.2 keeps its record", async () => {
  const emulator = await emulate();
  const stack = createStack(emulator);
  succeeded(await stack.up({ program: WITH_NO_SALT + program("192.0.2.1") }));
  expect(await childrenOf(stack)).toEqual([`edge/secret=${PLAIN_HASH}/public`]);

  const sizes = [];
  emulator.onCommit(() => void sizes.push(zoneLines(emulator, "example.com").length));
  succeeded(await stack.up({ program: program("192.0.2.1") }));
  expect(JSON.stringify(await stack.state())).not.toContain(PLAIN_HASH);
  const children = await childrenOf(stack);
  expect(children).toHaveLength(1);

  succeeded(await stack.up({ program: program("192.0.2.2") }));
  expect(await childrenOf(stack)).toEqual(children);
  expect(zoneLines(emulator, "example.com")).toEqual([`${HOST} A 192.0.2.2`]);
  expect(sizes).not.toContain(0);
  succeeded(await stack.preview({ flags: ["--expect-no-changes"] }));

  const other = createStack(await emulate());
  succeeded(await other.up({ program: program("192.0.2.1") }));
  expect(await childrenOf(other)).not.toEqual(children);
});
