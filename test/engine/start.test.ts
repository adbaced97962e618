import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { checkout, launch } from "../../scripts/toolchain";
import { emulate, failed, scratchFolder, succeeded } from "../support";

function start(args: string[], { cwd = checkout, env = {} } = {}) {
  const npmArgs = ["start", "--silent", "--prefix", checkout, "--", ...args];
  return launch("npm", npmArgs, { cwd, env: { ...process.env, FORCE_COLOR: undefined, ...env } });
}

/** The text under each heading. */
function sections(output: string) {
  const [, ...parts] = output.split(/^== .*\n/m);
  expect(parts, output).toHaveLength(6);
  const [preview, up, zone, secondPreview, destroy, emptied] = parts.map((part) => part.trim());
  return {
    preview,
    up,
    rows: zone!.split("\n").map((row) => row.replace(/ +/g, " ")),
    secondPreview,
    destroy,
    emptied,
  };
}

test("it shows the example from preview to destroy, and leaves the user's account, backend and checkout alone", async () => {
  const usersAccount = await emulate();
  const home = scratchFolder();
  const env = {
    ...usersAccount.env,
    AWS_PROFILE: "production",
    PULUMI_HOME: join(home, "pulumi"),
    PULUMI_BACKEND_URL: `file://${home}`,
  };

  const shown = sections(succeeded(await start([], { env })).stdout);

  expect(shown.preview).toContain("*.apps.example.com");
  expect(shown.preview).toContain("203.0.113.10");
  expect(shown.up).toMatch(/warning: .*shop\.partner\.test/);
  const alb = "k8s-shop-storefro-0123456789-1234567890.us-east-1.elb.amazonaws.com";
  const nlb = "api-0123456789abcdef.elb.us-east-1.amazonaws.com";
  expect(shown.rows).toEqual([
    "NAME TYPE TTL VALUE",
    `api.example.com A - alias to ${nlb}`,
    `api.example.com AAAA - alias to ${nlb}`,
    `*.apps.example.com A - alias to ${alb}`,
    `*.apps.example.com AAAA - alias to ${alb}`,
    "mqtt.example.com A 60 203.0.113.10, 203.0.113.11",
    "",
    "example.com also holds its NS and SOA, and TXT markers that name the owner: 3.",
  ]);
  expect(shown.secondPreview).toMatch(/Resources:\s+5 unchanged/);
  expect(shown.destroy).toContain("5 deleted");
  expect(shown.emptied).toBe("example.com holds only its NS and SOA.");

  expect(usersAccount.requests).toEqual([]);
  expect(readdirSync(home)).toEqual([]);
  expect(existsSync(join(checkout, "Pulumi.demo.yaml"))).toBe(false);
});

test("it takes a user's zone, and a dump that PowerShell saved in the user's folder", async () => {
  const cwd = scratchFolder();
  const endpoint = {
    apiVersion: "externaldns.k8s.io/v1alpha1",
    kind: "DNSEndpoint",
    metadata: { name: "docs" },
    spec: { endpoints: [{ dnsName: "docs.example.org", recordType: "CNAME", targets: ["pages.example.net"] }] },
  };
  const text = `\uFEFF---\nkind: ConfigMap\n---\n${JSON.stringify(endpoint, null, 2)}\n`.replaceAll("\n", "\r\n");
  writeFileSync(join(cwd, "my dump.yaml"), text, "utf16le");

  const shown = sections(succeeded(await start(["--zone", "Example.ORG.", "my dump.yaml"], { cwd })).stdout);

  expect(shown.rows).toContainEqual(expect.stringMatching(/^docs\.example\.org CNAME 300 pages\.example\.net\.?$/));
  expect(shown.emptied).toBe("example.org holds only its NS and SOA.");
});

test("a bad dump ends it with the place, before Pulumi runs", async () => {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, "bad.yaml"), "kind: Service\nmetadata:\n\tname: web\n");
  const { output } = failed(await start(["bad.yaml"], { cwd }));
  expect(output).toMatch(/^error: bad\.yaml:3:1: Tabs are not allowed.*\n$/);
});
