// `npm run check:docs`: type-checks the code in the README and the manual.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { checkout } from "../toolchain";
import { checkCodeBlocks } from "./code-blocks";

const pages = [".", "docs", "docs/dev"].flatMap((folder) =>
  readdirSync(join(checkout, folder))
    .filter((file) => file.endsWith(".md"))
    .map((file) => join(folder, file)),
);
const errors = checkCodeBlocks(new Map(pages.map((page) => [page, readFileSync(join(checkout, page), "utf8")])));

if (errors.length > 0) {
  console.error(errors.join("\n"));
  console.error("\nEach block is a module of its own: give it its imports, and `declare const` for what it assumes.");
  process.exitCode = 1;
}
