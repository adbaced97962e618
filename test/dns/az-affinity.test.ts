import { expect, test } from "vitest";
import { routingsCoexist } from "../../provider/dns/routing";
import { routingSchema } from "../../provider/dns/routing-schema";
import { readRouting, writeRouting } from "../../provider/dns/zone-file/route53";
import { decodeMarker, encodeMarker } from "../../provider/ownership/marker";
import { fromWire, toWire } from "../../provider/route53/wire";
import { a, web, WWW } from "../ownership/names";

const at = (azAffinity, setIdentifier = "x") => ({ setIdentifier, azAffinity });

test.each([
  [{ availabilityZone: "use1-az1" }, "AvailabilityZone", "use1-az1"],
  [{ availabilityZoneGroup: "us-east-1-zg-1" }, "AvailabilityZoneGroup", "us-east-1-zg-1"],
  [{ region: "us-east-1" }, "Region", "us-east-1"],
  [{ partition: "aws-us-gov" }, "Partition", "aws-us-gov"],
  [{ global: true }, "Global", "global"],
])("%o passes through Route 53, a zone file and a marker", (place, LocationType, LocationId) => {
  const routing = routingSchema.parse(at(place));
  const set = { ...a(1), routing };
  const { ResourceRecordSet: sent } = toWire({ action: "CREATE", name: WWW, set });
  expect(sent.AZAffinity).toEqual({ LocationType, LocationId });
  expect([fromWire(sent).routing, readRouting(writeRouting(routing))]).toStrictEqual([at(place), at(place)]);

  const marker = encodeMarker({ revision: "1", claims: [web([set])] });
  expect(marker.values[0]).toMatch(/^pulumi-owner\/4 /);
  expect(decodeMarker([marker]).marker.claims).toEqual([web([set])]);
});

test.each([
  [{ availabilityZone: "us-east-1a" }, "not its name"],
  [{}, "Give exactly one of availabilityZone"],
  [{ region: "us-east-1", global: true }, "Give exactly one of availabilityZone"],
  [{ global: false }, "It must be true"],
])("%o is refused", (place, message) => {
  expect(routingSchema.safeParse(at(place)).error.issues[0].message).toContain(message);
});

test("each location belongs to one set", () => {
  const beside = (place) => routingsCoexist(at({ global: true }), at(place, "y"));
  expect([beside({ global: true }), beside({ region: "us-east-1" })]).toEqual([false, true]);
});
