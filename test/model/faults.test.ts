// A model that notices nothing passes every history. Each story here passes as it is, and fails with a fault planted.
import { expect, test } from "vitest";
import { UserError } from "../../provider/base/errors";
import { NAMES } from "./history";
import { listNames } from "./listing";
import { play } from "./play";
import { byHand, deafToFailure, record, story, up } from "./story";

const isMarker = ({ ResourceRecordSet: { Name } }) => Name.startsWith("_");
const deletes = (changes) => changes.every(({ Action }) => Action === "DELETE");

/** It replaces an A set in two batches. */
const deletingFirst = {
  batches(changes) {
    const [going, coming] = ["DELETE", "CREATE"].map((action) =>
      changes.find(({ Action, ResourceRecordSet: { Type } }) => Action === action && Type === "A"),
    );
    return going && coming ? [[going], changes.filter((change) => change !== going)] : [changes];
  },
};

const deletingByOwner = {
  provider: (sound, zone) => ({
    async delete(id, outputs) {
      for (const { token, owner } of listNames(zone)[outputs.name].claims()) {
        if (owner !== outputs.__context.defaultOwner) continue;
        await sound.delete(id, { ...outputs, __state: { ...outputs.__state, token } });
      }
    },
  }),
};

const deletingTheWholeName = {
  batches(changes, zone) {
    const all = listNames(zone)[NAMES[0]].sets.map((set) => ({ Action: "DELETE", ResourceRecordSet: set }));
    return [deletes(changes) ? [...all, ...changes.filter(isMarker)] : changes];
  },
};

/** The last claim to go takes only the marker with it. */
const leavingRecords = {
  batches: (changes) => [
    changes.filter(isMarker).every(({ Action }) => Action === "DELETE") ? changes.filter(isMarker) : changes,
  ],
};

const refusing = (id) => ({
  provider: (sound) => ({
    create: (news) => (news.__context.urn.endsWith(id) ? Promise.reject(new UserError("no")) : sound.create(news)),
  }),
});

const neverSettling = { provider: () => ({ diff: async () => ({ changes: true, replaces: [] }) }) };

/** The provider does not hear one thing that the program says of the run. */
const deafTo = (key) => ({
  provider: (sound) => ({
    check(olds, { __context, ...news }) {
      const { [key]: _, ...run } = __context.run;
      return sound.check(olds, { ...news, __context: { ...__context, run } });
    },
  }),
});

const forgettingInterimClaims = {
  provider: (sound) => ({
    diff: (id, olds, news) => sound.diff(id, { ...olds, __state: { ...olds.__state, interim: undefined } }, news),
  }),
};

const adoptingUnmarked = {
  provider: (sound) => ({
    check: (olds, news) => sound.check(olds, news.adopt ? { ...news, adopt: { ...news.adopt, unmarked: true } } : news),
  }),
};

const failing = (kind, ...ids) => ({ trouble: { kind, ids }, continueOnError: true });
const weighted = { weight: 10 };
const shared = { shared: true };

test.each([
  {
    title: "a delete that ignores tokens",
    steps: [up(0, [record("r0", "A")]), up(0, [record("r0", "A", { replace: true })])],
    fault: deletingByOwner,
    message: "vanished while it was declared",
  },
  {
    title: "a gap in a weighted set while another stack's stays",
    steps: [
      up(0, [record("r0", "A", weighted)]),
      up(1, [record("r0", "A", weighted)]),
      up(0, [record("r0", "A", { ...weighted, variant: 1 })]),
    ],
    fault: deletingFirst,
    message: "A family of stack 0 vanished",
  },
  {
    title: "a gap in an A record while its AAAA stays",
    steps: [up(0, [record("r0", "dual")]), up(0, [record("r0", "dual", { variant: 1 })])],
    fault: deletingFirst,
    message: "A of stack 0 vanished",
  },
  {
    title: "the loss of a value that was made by hand after an adoption",
    steps: [
      byHand("create", "A"),
      up(0, [record("r0", "A", { adopt: true })]),
      up(0, [record("r0", "A")]),
      byHand("create", "AAAA"),
    ],
    fault: deletingTheWholeName,
    message: "which is not its own",
  },
  {
    title: "a record that is left behind after its marker was restored",
    steps: [up(0, [record("r0", "A")]), byHand("delete marker"), up(0, [record("r0", "A")], { refresh: true })],
    fault: leavingRecords,
    message: "destroy left",
  },
  {
    title: "a value that is left behind in a set that it had joined by adoption",
    steps: [up(0, [record("r0", "A")]), up(1, [record("r0", "A", { ...shared, adopt: 0 })]), up(0, [])],
    fault: leavingRecords,
    message: "destroy left a.example.com A - 192.0.1.0",
  },
  {
    title: "a refusal beside another owner's record that is not in the way",
    steps: [up(0, [record("r0", "A", weighted)]), up(1, [record("r1", "A", weighted)])],
    fault: refusing("r1"),
    message: "refused for no good reason",
  },
  {
    title: "a refusal beside the stack's own TXT record",
    steps: [up(0, [record("r0", "TXT"), record("r1", "A")])],
    fault: refusing("r1"),
    message: "refused for no good reason",
  },
  {
    title: "a record that does not settle, beside one that is refused with reason",
    steps: [byHand("create", "A"), up(0, [record("r0", "A"), record("r1", "A", { name: NAMES[2] })])],
    fault: neverSettling,
    message: "did not settle",
  },
  {
    title: "a delete in a run in which something else fails",
    steps: [up(0, [record("r0", "A")]), up(0, [], failing("upstream fails"))],
    fault: deafToFailure,
    message: "deleted in a run in which something failed",
  },
  {
    title: "a gap before a resource whose values are slow",
    steps: [
      up(0, [record("r0", "A")]),
      up(0, [record("r0", "TXT"), record("r1", "A")], failing("upstream is slow", "r1")),
    ],
    fault: deafTo("neighbours"),
    message: "vanished while it was declared",
  },
  {
    title: "an interim claim that outlasts the resource that it was left for",
    steps: [
      up(0, [record("r0", "A")]),
      up(0, [record("r0", "TXT"), record("r1", "A")], failing("upstream fails", "r1")),
      up(0, [record("r0", "TXT")]),
    ],
    fault: forgettingInterimClaims,
    message: "still has the interim claim",
  },
  {
    title: "a stack that overwrites its namesake in another backend",
    steps: [up(0, [record("r0", "A")]), up(1, [record("r0", "A")])],
    namesake: true,
    fault: deafTo("stackId"),
    message: "which is not its own",
  },
  {
    title: "an adoption from an owner that takes a record made by hand",
    steps: [byHand("create", "A"), up(0, [record("r0", "A", { adopt: 1 })])],
    fault: adoptingUnmarked,
    message: "which is not its own",
  },
])("the model notices $title", async ({ steps, namesake, fault, message }) => {
  await play(story(steps, { namesake }));
  await expect(play(story(steps, { namesake }), fault)).rejects.toThrow(message);
});
