// What a component tells the watcher, for tests that have no program.
import { scopeKey, select } from "../../provider/kubernetes/discovery/select";
import { DEFAULT_KINDS } from "../../provider/kubernetes/kinds";

export const ZONE = { id: "Z1", name: "example.com", private: false };
const CLUSTER = { uid: "cluster", server: "" };

/** Gives the items of a list among these objects. */
export const listsOf =
  (objects) =>
  ({ key }) =>
    objects.filter((one) => one?.kind === JSON.parse(key)[0]);

/** As it arrives over the socket. */
export async function briefingFor(objects, { recipe = {}, options = {}, ...more } = {}) {
  const listings = [];
  await select({ kinds: DEFAULT_KINDS }, [], async (scope) => {
    const key = scopeKey(scope);
    const path = scope.kind.group ? `/apis/${scope.kind.group}/v1/all` : "/api/v1/all";
    listings.push({ key, path, items: listsOf(objects)({ key }) });
    return listings.at(-1).items;
  });
  const selection = { kinds: DEFAULT_KINDS.map(({ id }) => id) };
  const memory = { records: [], cluster: CLUSTER };
  const briefing = {
    listings,
    recipe: { name: "edge", selection, passed: [], statements: [], options: { zones: [ZONE], ...options }, ...recipe },
    situation: { cluster: CLUSTER },
    ...{ before: memory, after: memory, neighbours: [], templates: [] },
    ...more,
  };
  return JSON.parse(JSON.stringify(briefing));
}
