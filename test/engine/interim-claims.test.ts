import { test } from "vitest";
import { scenario, succeeded } from "../support";

const www = (id, args) => `new DnsRecord("${id}", { name: "www.example.com", ${args} });`;
const TEXT = www("r0", `type: "TXT", values: ["hello"]`);
const FAILING = `const lb = new Upstream("lb", { value: "192.0.2.2", fails: true });`;

test("a set that waits for a resource goes with the first run that no longer declares that resource", () =>
  scenario({
    steps: [
      { program: www("r0", `targets: ["192.0.2.1"]`), zone: ["www.example.com A 192.0.2.1"] },
      {
        program: [FAILING, TEXT, www("r1", "targets: [lb.value]")].join("\n"),
        flags: ["--continue-on-error"],
        fails: "lb",
        zone: ["www.example.com A 192.0.2.1", 'www.example.com TXT "hello"'],
      },
      { program: TEXT, zone: ['www.example.com TXT "hello"'] },
    ],
  }));

test("a set that waits for a resource made in an apply outlasts runs that fail, and goes with that resource", () => {
  const failed = {
    program: [FAILING, TEXT, `lb.value.apply((address) => { ${www("r1", "targets: [address]")} });`].join("\n"),
    flags: ["--continue-on-error"],
    fails: "lb",
    zone: ["www.example.com A 192.0.2.1", 'www.example.com TXT "hello"'],
  };
  return scenario({
    steps: [
      {
        program: [www("r0", `targets: ["192.0.2.1"]`), www("r1", `type: "TXT", values: ["hello"]`)].join("\n"),
        zone: failed.zone,
      },
      failed,
      failed,
      { program: TEXT, zone: ['www.example.com TXT "hello"'] },
    ],
  });
});

test("no set waits for a resource that has a claim and is not in the state", () =>
  scenario({
    steps: [
      {
        program: [www("r0", `targets: ["192.0.2.1"]`), www("r1", `type: "TXT", values: ["hello"]`)].join("\n"),
        zone: ["www.example.com A 192.0.2.1", 'www.example.com TXT "hello"'],
      },
      {
        before: async ({ stack }) => succeeded(await stack.run(["state", "delete", "--yes", await stack.urn("r1")])),
        program: TEXT,
        zone: ['www.example.com TXT "hello"'],
      },
      {
        program: [TEXT, www("r1", `targets: ["192.0.2.2"]`)].join("\n"),
        zone: ["www.example.com A 192.0.2.2", 'www.example.com TXT "hello"'],
      },
    ],
  }));
