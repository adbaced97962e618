import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { publishedBy } from "../../provider/ownership/published";
import { claimsOf } from "../../provider/ownership/marker-claims";
import { asListed } from "../../provider/inspect/offline";
import { Rehearsal } from "../../provider/inspect/diff/rehearsal";
import { history } from "./history";
import { play } from "./play";

afterEach(() => vi.restoreAllMocks());

/** Makes `diff`, and not `up`, see each name through `mislead`. */
function plant(mislead) {
  const { get } = Rehearsal.prototype;
  vi.spyOn(Rehearsal.prototype, "get").mockImplementation(async function (connection) {
    const account = await get.call(this, connection);
    const { records } = account;
    account.records = (zone) => {
      const rehearsed = records(zone);
      const view = rehearsed.view.bind(rehearsed);
      return Object.assign(rehearsed, { view: async (...args) => mislead(await view(...args)) });
    };
    return account;
  });
}

const published = (view) => [...publishedBy(claimsOf(view)).values()].map(({ set }) => asListed(set));

test.each([
  [
    "takes the marker's word for an edited record",
    (view) => (view.markerSets[0] ? { ...view, sets: published(view) } : view),
    /diff lists/,
  ],
  [
    "overlooks a record that nobody has marked",
    (view) => (view.markerSets[0] ? view : { ...view, sets: [] }),
    /diff (lists|and up disagree)/,
  ],
])("the model notices a diff that %s", async (_, mislead, finding) => {
  plant(mislead);
  const property = fc.asyncProperty(history, async (drawn) => void (await play(drawn)));
  const { errorInstance } = await fc.check(property, { seed: 200, numRuns: 1000, endOnFailure: true });
  expect(String(errorInstance)).toMatch(finding);
});
