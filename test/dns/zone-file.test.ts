import fc from "fast-check";
import { expect, test } from "vitest";
import { unlessInvalid } from "../../provider/base/errors";
import { readZoneFile } from "../../provider/dns/zone-file/read";
import { writeZoneFile } from "../../provider/dns/zone-file/write";
import { recordSets, ZONE } from "./zone-file-sets";

test("reading what was written gives the same record sets", () => {
  const property = fc.property(recordSets, (sets) => {
    const { text } = writeZoneFile(ZONE, sets);
    expect(text).toMatch(/^[ -~\t\n]*$/);
    const file = readZoneFile(text, ZONE.name);
    expect(file.sets.map(({ name, type, ttl, values }) => ({ name, set: { type, ttl, values } }))).toEqual(sets);
    expect([...file.skipped, ...file.remarks]).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("a damaged file is read or refused, and never crashes the reader", () => {
  const damage = fc.tuple(fc.nat(), fc.nat(3), fc.constantFrom(...'"\\;()@$. \n09é', ""));
  const property = fc.property(recordSets, fc.array(damage, { maxLength: 4 }), (sets, edits) => {
    const text = edits.reduce(
      (whole, [at, cut, insert]) => whole.slice(0, at % whole.length) + insert + whole.slice((at % whole.length) + cut),
      writeZoneFile(ZONE, sets).text,
    );
    expect(() => unlessInvalid(() => readZoneFile(text, ZONE.name))).not.toThrow();
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
