import { writeFileSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { version } from "../../package.json";
import { kubeRoute53 } from "./command";
import { zoneWith } from "./zone";

test("--version", async () => {
  expect(await kubeRoute53(["--version"])).toEqual({ code: 0, stdout: `${version}\n`, stderr: "" });
});

test.each(["", "diff", "audit", "explain", "import", "export", "release", "watch", "emulator"])(
  "%j has help with examples",
  async (command) => {
    const { code, stdout } = await kubeRoute53([command || [], "--help"].flat());
    expect(code).toBe(0);
    expect(stdout).toMatch(/Examples:\n.*kube-route53[^]*Exit status/);
  },
);

test.each([
  ["", "Usage:"],
  ["adit", "Did you mean audit?"],
  ["audit", "--zone <zone> is missing"],
  ["audit --zones example.com", "Did you mean --zone?"],
  ["release --zone example.com", "--owner"],
  ["diff --format yaml", "text, markdown, json"],
  ["audit --zone exa..mple", "--zone: "],
  ["audit --zone example.org", "no hosted zone named example.org"],
  ["audit --zone example.com", "ZTEST1), private zone example.com (ZTEST2)"],
  ["audit --zone ZTEST1 --role-arn dns", '--role-arn: "dns" is not a role ARN'],
  ["audit --zone ZTEST1 --txt-prefix a --txt-suffix b", "--txt-prefix, --txt-suffix: "],
  ["import --zone ZTEST1 --from nobody", '"nobody" owns no record'],
  ["import --zone ZTEST1 --zone ZTEST2", "Give one --zone"],
])("`%s` is an error", async (line, message) => {
  await zoneWith([], { zones: [{ name: "example.com" }, { name: "example.com", private: true }] });
  const { code, stdout, stderr } = await kubeRoute53(line.split(" ").filter(Boolean));
  expect({ code, stdout }).toEqual({ code: 2, stdout: "" });
  expect(stderr).toContain(message);
  expect(stderr).not.toMatch(/^\s+at /m);
});

test("--role-arn chooses the account", async () => {
  await zoneWith([], { zones: [{ name: "example.com", account: "222222222222" }] });
  const audit = ["audit", "--zone", "example.com"];
  expect((await kubeRoute53(audit)).code).toBe(2);
  expect((await kubeRoute53([...audit, "--role-arn", "arn:aws:iam::222222222222:role/dns"])).code).toBe(0);
});

test("--profile chooses the credentials", async () => {
  const { emulator } = await zoneWith();
  vi.stubEnv("AWS_ACCESS_KEY_ID", undefined);
  writeFileSync(
    process.env.AWS_SHARED_CREDENTIALS_FILE!,
    "[dns]\naws_access_key_id=dns-key\naws_secret_access_key=test\n",
  );
  expect((await kubeRoute53(["audit", "--zone", "ZTEST1", "--profile", "dns"])).code).toBe(0);
  expect(new Set(emulator.requests.map(({ accessKeyId }) => accessKeyId))).toEqual(new Set(["dns-key"]));
});

test.each([
  [true, /^Looking for the zone\.\.\.<erase>Reading example.com: 3 record sets \(\d+ s\)[^\n]*<erase>Exported/],
  [false, /^Exported/],
])("where standard error is a terminal (%s), a slow command shows progress and removes it", async (isTTY, shown) => {
  const { emulator } = await zoneWith(["a.example.com A 192.0.2.1", "b.example.com A 192.0.2.1"], { pageSize: 3 });
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => void vi.useRealTimers());
  // A second passes at each request.
  vi.spyOn(emulator.requests as object[], "push").mockImplementation(() => (vi.advanceTimersByTime(1000), 0));
  const { stdout, stderr } = await kubeRoute53(["export", "--zone", "ZTEST1"], "", isTTY);
  expect(stderr.replaceAll("\r\x1b[K", "<erase>")).toMatch(shown);
  expect(stdout).toMatch(/^; The records of/);
});

test("one cause at 400 records is one message", async () => {
  const hosts = Array.from({ length: 400 }, (_, n) => `h${n}.example.com`);
  await zoneWith(hosts.map((host) => `${host} CNAME 192.0.2.1`));
  const file = hosts.map((host) => `${host}. HINFO a b\n`).join("") + "www A 192.0.2.1";
  const exported = await kubeRoute53(["export", "--zone", "ZTEST1"]);
  const imported = await kubeRoute53(["import", "--zone", "example.com", "--zone-file", "-"], file);
  expect([exported, imported].map(({ stderr }) => stderr.match(/^warning: .*/gm))).toEqual([
    [expect.stringMatching(/Skipped h0.example.com CNAME: .* 399 more: h1.example.com, .*, h399.example.com.$/)],
    [expect.stringMatching(/line 1: Skipped h0.example.com HINFO: .* 399 more: line 2, .*, line 400.$/)],
  ]);
});

test("an emulator that has stopped is named as the likely cause", async () => {
  await (await zoneWith()).emulator.close();
  const { stderr } = await kubeRoute53(["export", "--zone", "ZTEST1"]);
  expect(stderr).toMatch(/ECONNREFUSED 127.0.0.1:\d+\.\nNothing listens there. If that is the emulator/);
});
