import { expect, test } from "vitest";
import { harness } from "./harness";

test("a refresh describes the first few records that have drifted, and then says where to see the rest", async () => {
  const zone = harness();
  const names = Array.from({ length: 20 }, (_, n) => `h${n}.example.com`);
  const records = [];
  for (const name of names) records.push(await zone.create(name, { name, targets: ["192.0.2.1"] }));
  zone.edit(...names.map((name) => `${name} A 192.0.2.9`));
  expect(await zone.together(({ refresh }) => Promise.all(records.map(refresh)))).toEqual(names.map(() => "drift"));
  expect(zone.reports).toEqual([
    ...Array(5).fill(expect.stringMatching(/^Drift: h\d+.example.com holds A 192.0.2.9/)),
    expect.stringMatching(/^More records have drifted.*audit/),
  ]);
});
