// IAM does not say whether it denies a name or the whole zone.
import { expect, test } from "vitest";
import { harness } from "../lifecycle/harness";

const host = (index, args) => ({ name: `h${index}.example.com`, targets: ["192.0.2.1"], ...args });
const range = (length) => Array.from({ length }, (_, index) => index);

function allowOnly(zone, ...names) {
  zone.intercept.write = (changes) => {
    if (changes.every(({ ResourceRecordSet: { Name } }) => names.some((name) => Name.endsWith(name)))) return;
    throw Object.assign(new Error("not authorized"), { name: "AccessDenied" });
  };
}

/** Works through the items 16 at a time in one process, and gives the errors. */
function errorsOf(zone, items, operation) {
  const [queue, errors] = [[...items], []];
  return zone.together(async (operations) => {
    const work = async () => {
      while (queue.length > 0) await operation(operations, queue.shift()).catch(({ message }) => errors.push(message));
    };
    await Promise.all(range(16).map(work));
    return errors;
  });
}

test.each([{}, { onConflict: "warn" }])("400 records with %j fail on a few requests in a denied zone", async (args) => {
  const zone = harness();
  allowOnly(zone);
  const errors = await errorsOf(zone, range(400), ({ create }, index) => create(`r${index}`, host(index, args)));
  expect(errors.filter((message) => message.includes("AccessDenied"))).toHaveLength(400);
  expect(zone.calls.batches.length + zone.calls.reads).toBeLessThan(50);
});

test("so do their deletes", async () => {
  const [zone, made] = [harness(), []];
  await errorsOf(zone, range(400), async ({ create }, index) => made.push(await create(`r${index}`, host(index))));
  allowOnly(zone);
  Object.assign(zone.calls, { batches: [], reads: 0 });
  expect(await errorsOf(zone, made, (operations, record) => operations.delete(record))).toHaveLength(400);
  expect(zone.calls.batches.length + zone.calls.reads).toBeLessThan(60);
  expect(zone.lines()).toHaveLength(400);
});

test("a name that the stack holds is still written after a hundred that are denied", async () => {
  const zone = harness();
  const held = await zone.create("held", host(999));
  allowOnly(zone, "h999.example.com.");
  const errors = await errorsOf(zone, range(101), ({ create, update }, index) =>
    index < 100 ? create(`r${index}`, host(index)) : update(held, host(999, { targets: ["192.0.2.9"] })),
  );
  expect([errors.length, zone.lines()]).toEqual([100, ["h999.example.com A 192.0.2.9"]]);
});
