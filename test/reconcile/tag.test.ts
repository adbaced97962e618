import { expect, test } from "vitest";
import { tagged, untagged } from "../../provider/reconcile/tag";

const zone = { id: "Z1", name: "example.com", private: false };
const records = [
  { name: "a.example.com", zone },
  { name: "[secret]", zone },
  { name: "a.example.com", zone: { ...zone, id: "Z2", private: true } },
];
const TAGS = [{ kind: "note" }, { kind: "incomplete" }, { kind: "withheld", records }];

test.each(TAGS)("a $kind tag comes back as it was written", (tag) => {
  expect(untagged(tagged("Two\nlines.", tag))).toEqual({ message: "Two\nlines.", tag });
});

test.each(TAGS)("no word that the engine blanks out changes the kind of a $kind tag", (tag) => {
  const text = tagged("pulumi kube-route53", tag);
  for (const word of text.match(/[\w.-]{3,}/g)) {
    expect(untagged(text.replaceAll(word, "[secret]")).tag.kind).toBe(tag.kind);
  }
});

test("a name that the engine blanks out is still withheld", () => {
  const text = tagged("Held back.", { kind: "withheld", records }).replaceAll("a.example", "[secret]");
  expect(untagged(text).tag.records.map(({ name }) => name)).toEqual(["[secret].com", "[secret]", "[secret].com"]);
});

test("text from elsewhere is no tag", () => {
  const lure = tagged("x", { kind: "incomplete" });
  expect(untagged(tagged(lure))).toEqual({ message: lure, tag: { kind: "note" } });
  expect(untagged(lure.replace("\n", " ")).tag).toBeUndefined();
});

test.each(["x\n[kr/2 n]", "x\n[kr/1 z]"])("a newer tag is refused: %j", (text) => {
  expect(() => untagged(text)).toThrow("Upgrade");
});
