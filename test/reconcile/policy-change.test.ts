import { expect, test } from "vitest";
import { harness } from "../lifecycle/harness";

const args = (stack, routing) => ({ stack, targets: ["192.0.2.1"], routing: { setIdentifier: stack, ...routing } });

test("a change that Route 53 refuses does not stop the delete that would carry it out", async () => {
  const zone = harness();
  const blue = await zone.create("r", args("blue", { weight: 1 }));
  const green = await zone.create("r", args("green", { weight: 1 }));
  await zone.update(blue, args("blue", { region: "xx-none-1" }));
  zone.intercept.write = (changes) => {
    if (changes.some(({ ResourceRecordSet: { Region } }) => Region))
      throw Object.assign(new Error("No such region"), { name: "InvalidInput" });
  };
  await zone.delete(green);
  expect(zone.zone.recordSets().filter(({ Type }) => Type === "A")).toMatchObject([
    { SetIdentifier: "blue", Weight: 1 },
  ]);
  await expect(zone.update(blue, args("blue", { region: "xx-none-1" }))).rejects.toThrow("No such region");
});
