import { defineConfig } from "vitest/config";

const MINUTE = 60_000;

/** The engine tests that `npm test` runs. They need nothing but a Pulumi CLI. CI runs the others too. */
const QUICK = ["component-failed-runs", "kubernetes", "start"].map((name) => `test/engine/${name}.test.ts`);

/** These run the real external-dns, which takes longer to build than CI takes for all the other engine tests. */
const PEER = "test/engine/external-dns-*.test.ts";

/** Tests that run other programs. A Pulumi command keeps a core busy, so more workers would gain nothing. */
const external = {
  globalSetup: ["test/support/global-setup.ts"],
  maxWorkers: 2,
  testTimeout: 10 * MINUTE,
  hookTimeout: 10 * MINUTE,
};

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: "unit",
          include: ["test/**/*.test.ts"],
          exclude: ["test/engine/**", "test/install/**", "test/model/**"],
          testTimeout: 2 * MINUTE,
          maxWorkers: 2,
        },
      },
      { test: { name: "model", include: ["test/model/**/*.test.ts"], testTimeout: 2 * MINUTE, maxWorkers: 2 } },
      { test: { name: "quick", include: QUICK, ...external } },
      { test: { name: "slow", include: ["test/engine/**/*.test.ts"], exclude: [...QUICK, PEER], ...external } },
      { test: { name: "peer", include: [PEER], ...external } },
      {
        test: {
          name: "install",
          include: ["test/install/**/*.test.ts"],
          ...external,
          globalSetup: [...external.globalSetup, "test/install/support/global-setup.ts"],
        },
      },
    ],
  },
});
