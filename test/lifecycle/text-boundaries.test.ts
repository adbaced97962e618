import { expect, test } from "vitest";
import { harness } from "./harness";

const text = (value, more) => ({ type: "TXT", values: [value], ...more });
const www = (data) => [`www.example.com TXT ${data}`];
const SPLIT = '"a=1" "b=2"';
const JOINED = "a=1b=2";

test.each([false, true])("boundaries are published, changed and repaired (shared: %s)", async (shared) => {
  const zone = harness();
  let record = await zone.create("a", text(SPLIT, { shared }));
  for (const [value, listed] of [[JOINED, `"${JOINED}"`], ['"a=" "1b=2"'], [SPLIT]]) {
    record = await zone.update(record, text(value, { shared }));
    expect(zone.lines()).toEqual(www(listed ?? value));
    expect(await zone.refresh(record)).toBe("same");
  }
  zone.edit(...www(`"${JOINED}"`));
  expect(await zone.refresh(record)).toBe("drift");
});

test.each([false, true])(
  "plain text takes a value however it is cut, and leaves it so (shared: %s)",
  async (shared) => {
    const zone = harness(www(SPLIT));
    const adopted = await zone.create("a", text(JOINED, { shared, adopt: true }));
    expect(await zone.refresh(adopted)).toBe("same");
    const record = await zone.update(adopted, text(JOINED, { shared, ttl: 60 }));
    expect(zone.lines()).toEqual(www(`${SPLIT} [ttl=60]`));
    await zone.delete(record);
    expect(zone.lines()).toEqual([]);
  },
);

test("an unmarked value is equal to plain text, and to quoted strings only if they are the same", async () => {
  const zone = harness(www(SPLIT));
  for (const value of [JOINED, SPLIT]) expect((await zone.create("a", text(value))).status).toBe("unmanaged");
  await expect(zone.create("a", text('"a=" "1b=2"'))).rejects.toThrow(`with ${SPLIT}`);
});
