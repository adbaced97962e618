import { expect, test } from "vitest";
import { packed, unpacked } from "../../provider/lifecycle/packed";
import { storedOutputs } from "../../provider/lifecycle/stored";

const __context = { urn: "urn:pulumi:a::b::T::my edge/www", defaultOwner: "o/b/a", syncedByParent: true };
const zone = { id: "Z1", name: "example.com", private: false };
const __state = { version: 1, token: "t", stack: "s", stackId: "i", written: ["a", "b"], zone, connection: {} };
const child = { name: "www.example.com", targets: ["192.0.2.1"], ttl: 300, onConflict: "warn", __context, __state };
const withState = (more) => ({ ...child, __state: { ...__state, ...more } });

test.each([
  ["a usual child", child, "string", "string"],
  ["a private zone", withState({ zone: { ...zone, private: true } }), "string", "string"],
  ["an account", withState({ connection: { profile: "a b&c", region: "eu-west-1" } }), "string", "string"],
  ["a role", withState({ connection: { roles: [{ roleArn: "arn" }] } }), "string", "object"],
  ["an empty claim", withState({ written: [] }), "string", "object"],
  ["a notice", withState({ notice: "It is blocked." }), "string", "object"],
  ["a secret", { ...child, __context: { ...__context, secrets: ["targets"] } }, "object", "object"],
  ["a contributor", { ...child, __context: { ...__context, contributor: "east" } }, "object", "object"],
  ["an owner with a space", { ...child, __context: { ...__context, defaultOwner: "o/b c/a" } }, "object", "object"],
  ["a record of its own", { ...child, __context: { urn: __context.urn, defaultOwner: "o" } }, "object", "object"],
])("%s comes back as it was", (_, props, context, state) => {
  const stored = packed(props);
  expect([typeof stored.__context, typeof stored.__state]).toEqual([context, state]);
  expect(stored).toMatchObject({ name: props.name, targets: props.targets, ttl: 300 });
  expect(unpacked(stored)).toStrictEqual(props);
});

test("a text of a later format is refused", () => {
  const stored = packed(child);
  expect(() => storedOutputs(unpacked({ ...stored, __state: "3 something else" }))).toThrow("has format 3");
});
