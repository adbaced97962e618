import { defineConfig } from "vitest/config";

const MINUTE = 60_000;

/** Tests that run other programs. A Pulumi command keeps a core busy, so more workers would gain nothing. */
const slow = {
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
      { test: { name: "engine", include: ["test/engine/**/*.test.ts"], ...slow } },
      {
        test: {
          name: "install",
          include: ["test/install/**/*.test.ts"],
          ...slow,
          globalSetup: [...slow.globalSetup, "test/install/support/global-setup.ts"],
        },
      },
    ],
  },
});
