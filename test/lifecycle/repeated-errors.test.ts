import { expect, test } from "vitest";
import { FEW } from "../../provider/base/alike";
import { UserError } from "../../provider/base/errors";
import { withCausesToldOnce } from "../../provider/lifecycle/repeated-errors";

const EXPIRED = "The call ListHostedZones failed: ExpiredToken.\nProvide fresh AWS credentials.";

async function messagesOf(errors) {
  const provider = withCausesToldOnce({ create: (error) => Promise.reject(error) });
  return Promise.all(errors.map((error) => provider.create(error).catch(({ message }) => message)));
}
const many = (errorOf) => Array.from({ length: 400 }, (_, index) => errorOf(`h${index}.example.com`));

test("one cause is told in full for a few records, and the others point to the first", async () => {
  const messages = await messagesOf(many((name) => new UserError(`${name}: ${EXPIRED}`)));
  expect(messages.filter((message) => message.endsWith(EXPIRED))).toHaveLength(FEW);
  expect(messages.at(-1)).toBe("h399.example.com: It failed as h0.example.com did, whose error says what to do.");
});

test.each([
  ["has a cause of its own", (name) => new UserError(`${name}: Route 53 refuses ${name}.`)],
  ["keeps its resource in state", (name) => Object.assign(new UserError(`${name}: ${EXPIRED}`), { properties: {} })],
])("an error that %s stays as it is", async (_, errorOf) => {
  expect(await messagesOf(many(errorOf))).toEqual(many(errorOf).map(({ message }) => message));
});
