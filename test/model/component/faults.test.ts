// Each story passes as it is, and fails with a fault planted.
import { expect, test } from "vitest";
import { deafToFailure } from "../story";
import { HOSTS } from "./history";
import { playComponent } from "./play";

const put = (namespace, more, clusters = [0, 1]) => ({
  kind: "put",
  clusters,
  namespace,
  slot: 0,
  object: { host: HOSTS[0], form: "A", variant: 0, ...more },
});

const trustingAnyCluster = { situation: ({ cluster }) => ({ formerCluster: cluster }) };
const trustingANewName = { situation: ({ formerCluster }) => (formerCluster ? {} : { recalled: [] }) };
const sharingNames = { options: { namespacesMayShare: true } };
const neverConfirmed = { situation: () => ({ confirmed: false }) };

test.each([
  {
    title: "an address that follows another cluster",
    first: [put(0)],
    rounds: [{ switchesCluster: true }],
    fault: trustingAnyCluster,
    message: "changed on reading another cluster",
  },
  {
    title: "a record that goes when a renamed component reads another cluster",
    first: [put(0, {}, [0])],
    rounds: [{ switchesCluster: true, rename: "plain" }],
    fault: trustingANewName,
    message: "changed on reading another cluster",
  },
  {
    title: "a rival's set beside the holder's",
    first: [put(0, { setIdentifier: "blue" })],
    rounds: [{ edits: [put(1, { setIdentifier: "green" })] }],
    fault: sharingNames,
    message: "a rival got a.example.com A green",
  },
  {
    title: "a rival's `_x.` name below the holder's",
    first: [put(0)],
    rounds: [{ edits: [put(1, { host: HOSTS[1], form: "TXT" })] }],
    fault: sharingNames,
    message: "a rival got _x.a.example.com TXT",
  },
  {
    title: "a record that goes when a renamed component is not made",
    first: [put(0)],
    rounds: [{ rename: "plain", trouble: { kind: "apply fails" }, continueOnError: true }],
    fault: deafToFailure,
    message: "deleted in a run in which something failed",
  },
  {
    title: "a confirmation that has no effect",
    first: [put(0)],
    rounds: [{ switchesCluster: true }],
    fault: neverConfirmed,
    message: "where the cluster asks for",
  },
])("the model notices $title", async ({ first, rounds, fault, message }) => {
  await playComponent({ seed: 1, first, rounds });
  await expect(playComponent({ seed: 1, first, rounds }, fault)).rejects.toThrow(message);
});
