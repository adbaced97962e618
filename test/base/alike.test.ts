import { expect, test } from "vitest";
import { FEW, onePerCause } from "../../provider/base/alike";

const about = (count: number, text: (host: string, n: number) => string) =>
  Array.from({ length: count }, (_, n) => ({ subject: `h${n}.test`, message: text(`h${n}.test`, n) }));
const messages = (said) => onePerCause(said).map(({ message }) => message);

test("a few stay as they are, and more become one that names them all", () => {
  const said = about(FEW + 1, (host) => `${host} is gone.`);
  expect(onePerCause(said.slice(1))).toEqual(said.slice(1));
  expect(messages([{ message: "Before." }, ...said.toReversed(), { message: "After." }])).toEqual([
    "Before.",
    "h0.test is gone. The same goes for 5 more: h1.test, h2.test, h3.test, h4.test, h5.test.",
    "After.",
  ]);
});

test.each([
  ["addresses and TTLs", 1, (host, n) => `${host} holds 192.0.2.${n}${", 192.0.2.99".repeat(n % 3)} (TTL ${n}).`],
  ["IPv6 addresses", 1, (host, n) => `${host} holds 2001:db8::${n}.`],
  ["targets and markers", 1, (host, n) => `${host} points to lb-${n}.example.net (its marker is at a-${host}).`],
  ["the subject in a fix", 1, (host) => `${host}: set \`hosts: ["${host}"]\`.`],
  ["owners", 2, (host, n) => `${host} belongs to "team-${n % 2}.example.com".`],
  ["zones", 2, (host, n) => `${host} is in zone test (Z${n % 2}).`],
  ["arguments", 2, (host, n) => `${host}: set \`routing.${n % 2 ? "weight" : "region"}\`.`],
  ["words", 2, (host, n) => `${host} ${n % 2 ? "is overwritten" : "stays"}.`],
])("messages that differ in %s make %i", (_, count, text) => {
  expect(messages(about(40, text))).toHaveLength(count);
});

test("many messages about one subject are not one cause", () => {
  const said = about(40, (_, n) => `a.test holds 192.0.2.${n}.`).map((one) => ({ ...one, subject: "a.test" }));
  expect(onePerCause(said)).toEqual(said);
});
