import { expect, test } from "vitest";
import { diffOf, marked } from "../cli/command";
import { createStack, emulate, succeeded } from "../support";

const COUNT = 12;
const numbers = Array.from({ length: COUNT }, (_, n) => n);

const program = `
  const services = (label, domain, status) => ${JSON.stringify(numbers)}.map((n) => ({
    kind: "Service",
    metadata: { name: label + n, annotations: { "external-dns.alpha.kubernetes.io/hostname": label + n + "." + domain } },
    spec: { type: "LoadBalancer" },
    status,
  }));
  const slow = new Upstream("slow", { value: 1 }).value;
  const ready = { loadBalancer: { ingress: [{ ip: "192.0.2.1" }] } };
  new KubernetesDns("edge", { zones: ["example.com"], services: [
    ...services("blocked", "example.com", ready),
    ...services("equal", "example.com", ready),
    ...services("outside", "example.org", ready),
    ...services("pending", "example.com", {}),
    ...services("late", "example.com", {}).map((service, n) =>
      ({ source: slow.apply(() => service), hostnames: ["late" + n + ".example.com"] })),
  ] });`;

/** How many of the warnings are about each group of hosts, and how many hosts those name. */
function tally(warnings: string[], labels: string[]) {
  return labels.map((label) => {
    const about = warnings.filter((text) => text.includes(label));
    return `${label}: ${about.length} for ${new Set(about.join().match(new RegExp(`${label}\\d+`, "g"))).size}`;
  });
}

test("many hosts with one cause make one warning, which an `up` precedes with the first", async () => {
  const records = numbers.flatMap((n) => [
    `blocked${n}.example.com A 198.51.100.${n}`,
    `equal${n}.example.com A 192.0.2.1`,
  ]);
  const stack = createStack(await emulate({ zones: [{ name: "example.com", records }] }));
  const early = ["blocked", "equal", "outside", "pending"];
  const once = early.map((label) => `${label}: 1 for ${COUNT}`);

  const preview = await stack.previewJson({ program });
  expect(
    tally(
      preview.diagnostics.map(({ message }) => message),
      early,
    ),
  ).toEqual(once);
  expect(tally(marked((await diffOf(stack, preview)).stdout, "!"), early)).toEqual(once);

  const { output } = succeeded(await stack.up());
  const warnings = output.split("Diagnostics:")[1].match(/warning: .*(\n +Nothing was changed.*)?/g);
  expect(tally(warnings, [...early, "late"]), output).toEqual([
    "blocked: 2 for 12",
    "equal: 2 for 12",
    "outside: 1 for 12",
    "pending: 1 for 12",
    "late: 2 for 12",
  ]);
});

test("many refused records make one warning, by which a `diff` that cannot read the zone knows them all", async () => {
  const records = numbers.map((n) => `taken${n}.example.com A 198.51.100.${n}`);
  const emulator = await emulate({ zones: [{ name: "example.com", records }] });
  const stack = createStack(emulator);
  const preview = await stack.previewJson({
    program: `for (const n of ${JSON.stringify(numbers)}) {
      new DnsRecord("a" + n, { name: "taken" + n + ".example.com", targets: ["192.0.2.1"] });
      new DnsRecord("txt" + n, { name: "taken" + n + ".example.com", type: "TXT", values: ["fine"] });
    }`,
  });
  expect(
    tally(
      preview.diagnostics.map(({ message }) => message),
      ["taken"],
    ),
  ).toEqual([`taken: 1 for ${COUNT}`]);

  const live = await diffOf(stack, preview);
  emulator.addFault({ kind: "denied", times: Infinity });
  for (const { code, stdout } of [live, await diffOf(stack, preview)]) {
    expect([code, marked(stdout, "x").length, marked(stdout, "+").length], stdout).toEqual([1, COUNT, COUNT]);
    expect(marked(stdout, "!").length, stdout).toBeLessThanOrEqual(3);
  }
});
