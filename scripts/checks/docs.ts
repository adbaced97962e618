// `npm run check:docs`: type-checks the code in the README and under docs/, and checks their links.
import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { checkout } from "../toolchain";
import { checkCodeBlocks } from "./code-blocks";
import { checkLinks } from "./links";

const paths = [".", "docs", "docs/dev"].flatMap((folder) =>
  readdirSync(join(checkout, folder))
    .filter((file) => file.endsWith(".md"))
    .map((file) => posix.join(folder, file)),
);
const pages = new Map(paths.map((path) => [path, readFileSync(join(checkout, path), "utf8")]));

function report(errors: readonly string[], advice: string): void {
  if (errors.length === 0) return;
  console.error(`${errors.join("\n")}\n\n${advice}\n`);
  process.exitCode = 1;
}

report(checkLinks(pages), "A page for users can link only to the README, the changelog and the other pages in docs/.");
report(
  checkCodeBlocks(pages),
  "Each block is a module of its own: give it its imports, and `declare const` for what it assumes.",
);
