import assert from "node:assert";
import { planRelease } from "../../provider/ownership/plan-release";
import { ZONE } from "./history";
import { listNames } from "./listing";

/** The claims that no state holds must be of creates that a killed or failed run never recorded. This releases them. */
export async function releaseOrphans(world, stacks) {
  for (const [name, { claims }] of Object.entries(listNames(world.zone, world.oracle.names))) {
    for (const stack of stacks) {
      const isHeld = (token) =>
        stack.state.some(({ outputs }) => outputs.__state?.token === token.replace(/-for-.*/, ""));
      const orphans = claims().flatMap(({ token, stack: index }) =>
        index === stack.index && !isHeld(token) ? token : [],
      );
      if (orphans.length === 0) continue;
      assert(
        orphans.every((token) => world.unfinished.has(token)),
        `${name} has a claim that its resource lost`,
      );
      const records = world.start(stack).account.records({ ...ZONE, private: false });
      await world.run(records.apply(name, { plan: (view, revision) => planRelease(view, orphans, revision) }));
    }
  }
}
