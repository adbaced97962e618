// Each story passes as it is, and fails with a fault planted.
import { expect, test } from "vitest";
import { HOSTS } from "../component/history";
import { playWatcher } from "./play";

const edit = (kind, slot) => ({ kind, namespace: 0, slot, object: { host: HOSTS[slot + 2], form: "A" } });
const editAt = (at, kind, slot) => ({ at, does: "edit", edit: edit(kind, slot) });

test.each([
  {
    title: "a run that writes the address which it listed",
    episodes: [{ events: [editAt(0, "retarget", 0), { at: 1000, does: "record" }, editAt(1200, "retarget", 0)] }],
    fault: { turns: { write: async (inputs) => ({ inputs }) } },
    message: "the recording restored an older address",
  },
  {
    title: "a watcher that overlooks a newer deployment",
    episodes: [{ events: [{ at: 0, does: "deploy anew" }] }, { events: [editAt(0, "put", 1)] }],
    fault: { history: () => [] },
    message: "the watcher published while outdated",
  },
  {
    title: "a destroy that leaves the host of a killed watcher",
    episodes: [{ events: [editAt(0, "put", 1)], then: "kill and destroy" }],
    fault: { deployments: { delete: async () => {} } },
    message: "kill and destroy left c.example.com behind",
  },
  {
    title: "a deployment that leaves such a host after its object has gone",
    episodes: [
      { events: [{ at: 0, does: "record" }] },
      { events: [editAt(0, "put", 1), editAt(1000, "delete", 1)], then: "kill and deploy" },
    ],
    fault: { deployments: { diff: async () => ({ replaces: [] }) } },
    message: "kill and deploy left c.example.com behind",
  },
])("the model notices $title", async ({ episodes, fault, message }) => {
  const history = { seed: 2, first: [edit("put", 0)], episodes };
  await playWatcher(history);
  await expect(playWatcher(history, fault)).rejects.toThrow(message);
});
