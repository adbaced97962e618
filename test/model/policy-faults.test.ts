// As in faults.test.ts, each story passes as it is, and fails with a fault planted.
import { expect, test } from "vitest";
import { UserError } from "../../provider/base/errors";
import { play } from "./play";
import { record, story, up } from "./story";

const under = (stack, policy) => up(stack, [record("r0", "A", { weight: 10, policy })]);
const weighted = [under(0, "weight"), under(1, "weight")];

/** A provider that treats the first stack's updates to this policy in its own way. */
const updating = (policy, instead) => ({
  provider: (sound) => ({
    update: (id, olds, news) =>
      news.routing[policy] && news.routing.setIdentifier === "stack0"
        ? instead(olds, news)
        : sound.update(id, olds, news),
  }),
});

test.each([
  {
    title: "a stack that is refused the policy that all declare",
    history: story(weighted, { lastPolicy: "region" }),
    fault: updating("region", () => Promise.reject(new UserError("a.example.com has another owner"))),
    message: "did not reach the policy that all declare",
  },
  {
    title: "a change that is carried out after its stack has gone back on it",
    history: story([...weighted, under(0, "region"), under(0, "weight"), under(1, "region")]),
    fault: updating("weight", async (olds, news) => ({ outs: { ...olds, ...news } })),
    message: "which is not its own",
  },
])("the model notices $title", async ({ history, fault, message }) => {
  await play(history);
  await expect(play(history, fault)).rejects.toThrow(message);
});
