import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, inject, test } from "vitest";
import { checkout } from "../../scripts/toolchain";
import { filesOf } from "./support/tarball";

test("the tarball holds the compiled provider/, the README and the licence, and nothing else", () => {
  const compiled = readdirSync(join(checkout, "provider"), { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".ts"))
    .flatMap((path) => [".js", ".d.ts"].map((extension) => `dist/${path.replace(/\.ts$/, extension)}`));
  expect(filesOf(inject("release").tarball)).toEqual(["LICENSE", "README.md", "package.json", ...compiled].sort());
});
