// The parts of `watch` that need no cluster and no Pulumi. The engine tests have the rest.
import { describe, expect, test, vi } from "vitest";
import { strayTarget } from "../../provider/watch/targets";
import { kubeRoute53 } from "../cli/command";

describe("the targets", () => {
  const COMPONENT = "urn:pulumi:dev::test::kube-route53:index:KubernetesDns";
  const record = (name: string, parent: string) => ({
    urn: `${COMPONENT}$pulumi-nodejs:dynamic/route53:Record::${name}`,
    parent: `${COMPONENT}::${parent}`,
  });

  test.each([
    ["edge", record("edge/a.example.com/public/set=x", "edge"), false],
    ["edge", record("edge-2/a.example.com/public", "edge-2"), false],
    ["edge", record("edge/east/a.example.com/private", "edge/east"), true],
    ["*.apps", record("web.apps/a.example.com/public", "web.apps"), true],
    ["a.b (c)", record("axb (c)/a.example.com/public", "axb (c)"), false],
  ])("of %s, beside %j, reach too far: %s", (name, resource, stray) => {
    expect(strayTarget([`${COMPONENT}::${name}`], [resource])).toBe(stray ? resource.urn : undefined);
  });
});

test.each([
  [["--interval", "60"], /such as 10m/],
  [["--interval", "0s"], /from 1s to 168h/],
  [["--interval", "1000h"], /from 1s to 168h/],
  [["--listen", "8080"], /HOST:PORT/],
  [["--listen", ":70000"], /HOST:PORT/],
  [["--once", "--listen", ":0"], /'--once' cannot be used with/],
])("watch %j is refused", async (flags, message) => {
  expect(await kubeRoute53(["watch", ...flags])).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
});

test("a standing confirmation of deletions is refused", async () => {
  vi.stubEnv("KUBE_ROUTE53_ALLOW_DELETES", "edge");
  const { code, stderr } = await kubeRoute53(["watch", "--once"]);
  vi.unstubAllEnvs();
  expect([code, stderr]).toEqual([2, expect.stringContaining("Unset it, and give it to one `pulumi up`")]);
});
