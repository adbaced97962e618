import { describe, expect, test } from "vitest";
import { violations } from "./invariants";
import { parseLine } from "./record-lines";
import { editZone, emulate, markerNames, zoneLines } from "./zones";

describe("record lines", () => {
  const lines = [
    "*.apps.example.com A alias www.example.com",
    "api.example.com CNAME blue.example.net [ttl=0 id=blue weight=0]",
    "example.com MX 10 a.example.net, 20 b.example.net",
    'example.com TXT "a, b [c]", "say \\"x, y\\"" "more" [ttl=60]',
    "www.example.com A 192.0.2.1, 192.0.2.2",
  ];

  test("read back as they were seeded, markers apart", async () => {
    const records = [...lines, '_pulumi-owner.www.example.com TXT "x"'];
    const emulator = await emulate({ zones: [{ name: "example.com", records }] });
    expect(zoneLines(emulator, "example.com")).toEqual(lines);
    expect(markerNames(emulator, "example.com")).toEqual(["_pulumi-owner.www.example.com"]);
  });

  test("edit a zone", async () => {
    const emulator = await emulate({ zones: [{ name: "example.com", records: [lines[1]!] }] });
    editZone(emulator, "example.com", ["api.example.com A 192.0.2.9", "delete api.example.com CNAME [id=blue]"]);
    expect(zoneLines(emulator, "example.com")).toEqual(["api.example.com A 192.0.2.9"]);
  });
});

describe("the checks after each commit", () => {
  const a = "*.x A 192.0.2.1";
  const cname = "*.x CNAME y";
  const marker = '_pulumi-owner-wildcard.x TXT "m"';
  const hashed = '_pulumi-owner-0123.x TXT "m"';

  test.each([
    [
      "a change of type in one commit",
      [
        [a, marker],
        [cname, marker],
      ],
      [],
    ],
    ["a removal", [[a, marker], []], []],
    ["a gap", [[a], [], [cname]], ["*.x was missing after commit 1"]],
    ["a gap in one type", [[a], [cname], [a]], ["*.x A was missing after commit 1"]],
    ["a marker first", [[], [marker], [marker, a]], ["_pulumi-owner-wildcard.x stood alone after commit 1"]],
    ["a hashed marker alone", [[a], [a, hashed]], ["_pulumi-owner-0123.x stood alone after commit 1"]],
    ["a marker that was alone before", [[marker], [marker, "b.x A 192.0.2.2"]], []],
  ])("%s", (_, history: string[][], expected: string[]) => {
    const [before, ...commits] = history.map((lines) => lines.map((line) => parseLine(line, "Z")));
    expect(violations(before!, commits)).toEqual(expected);
  });
});
