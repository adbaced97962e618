import { test } from "vitest";
import { scenario } from "../support";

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
