import { expect, test } from "vitest";
import { ZoneDirectory } from "../../provider/route53/zone-directory";

test("a record that has waited for a closer zone goes there, and those that come together share a listing", async () => {
  const zones = [{ id: "ZPARENT", name: "example.com", private: false }];
  let [now, listings] = [0, 0];
  const listZones = async () => {
    listings++;
    return [...zones];
  };
  const directory = new ZoneDirectory({ listZones }, { now: () => now });
  const zoneOf = async (name) => (await directory.find({}, { name })).id;
  expect(await zoneOf("www.example.com")).toBe("ZPARENT");

  zones.push({ id: "ZCHILD", name: "dev.example.com", private: false });
  now += 30_000;
  expect(await Promise.all(["a.dev.example.com", "b.dev.example.com"].map(zoneOf))).toEqual(["ZCHILD", "ZCHILD"]);
  expect(listings).toBe(2);
});
