import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, inject, test } from "vitest";
import { checkout } from "../../scripts/toolchain";
import { filesOf } from "./support/tarball";

test("the tarball holds the compiled provider/, the user pages, the changelog and the licence, and nothing else", () => {
  const compiled = readdirSync(join(checkout, "provider"), { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".ts"))
    .flatMap((path) => [".js", ".d.ts"].map((extension) => `dist/${path.replace(/\.ts$/, extension)}`));
  const pages = readdirSync(join(checkout, "docs")).flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : []));
  expect(pages).toContain("docs/troubleshooting.md");
  const others = ["CHANGELOG.md", "LICENSE", "README.md", "package.json"];
  expect(filesOf(inject("release").tarball)).toEqual([...others, ...pages, ...compiled].sort());
});
