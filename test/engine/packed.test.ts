import { expect, test } from "vitest";
import { parsePreview, PREVIEW } from "../../provider/cli/diff/preview";
import { createStack, editZone, emulate, markerNames, succeeded, zoneLines } from "../support";

const program = (ip) => `new KubernetesDns("edge", { zones: ["example.com"], waitForSync: true, ingresses: [{
  metadata: { name: "shop" }, spec: { rules: [{ host: "shop.example.com" }] }, status: { loadBalancer: { ingress: [{ ip: "${ip}" }] } },
}] });`;

test("a child that is stored in short is planned, refreshed, reviewed and destroyed like any other", async () => {
  const emulator = await emulate();
  const stack = createStack(emulator, { env: { PULUMI_EXPERIMENTAL: "true" } });
  // A preview blanks this word out of every text.
  succeeded(await stack.run(["config", "set", "--secret", "word", "zone"]));
  const { output } = succeeded(
    await stack.preview({ program: program("192.0.2.1"), flags: ["--save-plan", "plan.json"] }),
  );
  expect(output).toMatch(/"shop\.example\.com".*"192\.0\.2\.1".*ttl *: 300/s);
  succeeded(await stack.up({ flags: ["--plan", "plan.json"] }));
  const { outputs } = (await stack.state()).deployment.resources.find(({ type }) => type.endsWith(":Record"));
  expect(outputs).toMatchObject({ __context: expect.any(String), __state: expect.any(String), status: "published" });
  succeeded(await stack.refresh({ flags: ["--expect-no-changes"] }));

  const { steps } = parsePreview(PREVIEW.parse(await stack.previewJson({ program: program("192.0.2.2") })));
  expect(steps).toMatchObject([{ old: { __state: { zone: { id: "ZTEST1" } } }, next: { onConflict: "warn" } }]);

  editZone(emulator, "ZTEST1", ["shop.example.com A 192.0.2.9"]);
  expect(succeeded(await stack.up({ flags: ["--refresh"] })).output).toContain("Drift");
  expect(zoneLines(emulator, "ZTEST1")).toEqual(["shop.example.com A 192.0.2.2"]);
  succeeded(await stack.destroy());
  expect([zoneLines(emulator, "ZTEST1"), markerNames(emulator, "ZTEST1")]).toEqual([[], []]);
});
