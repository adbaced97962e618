import { expect, test } from "vitest";
import { delegationOver } from "../../provider/dns/delegation";
import { closestZones } from "../../provider/dns/zone";

const NAME_SERVERS = new Map([
  ["example.com", ["ns-1.awsdns-01.org"]],
  ["team.example.com", ["ns.team.example.com", "ns.example.net"]],
  ["deep.team.example.com", ["ns.example.net"]],
]);

test.each([
  ["example.com", "A", undefined],
  ["www.example.com", "A", undefined],
  ["myteam.example.com", "A", undefined],
  ["team.example.com", "NS", undefined],
  ["team.example.com", "DS", undefined],
  ["ns.team.example.com", "AAAA", undefined],
  ["ns.team.example.com", "TXT", "team.example.com"],
  ["team.example.com", "A", "team.example.com"],
  ["*.team.example.com", "CNAME", "team.example.com"],
  ["deep.team.example.com", "NS", "team.example.com"],
  ["a.deep.team.example.com", "A", "team.example.com"],
])("%s %s is hidden by the delegation %s", (name, type, expected) => {
  expect(delegationOver({ name, type }, "example.com", (point) => NAME_SERVERS.get(point))).toBe(expected);
});

test.each([
  ["dev.example.com", "NS", "example.com"],
  ["dev.example.com", "DS", "example.com"],
  ["dev.example.com", "TXT", "dev.example.com"],
  ["a.dev.example.com", "NS", "dev.example.com"],
  ["example.com", "NS", "example.com"],
])("%s %s goes to the zone %s", (name, type, zone) => {
  expect(closestZones(name, [{ name: "dev.example.com" }, { name: "example.com" }], type)).toEqual([{ name: zone }]);
});
