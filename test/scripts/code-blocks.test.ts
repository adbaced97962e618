import { expect, test } from "vitest";
import { checkCodeBlocks } from "../../scripts/checks/code-blocks";

test("each TypeScript block of a page is checked on its own, and an error has its place in the page", () => {
  const page = [
    "```ts",
    "const ttl = await Promise.resolve(60);",
    "```",
    "```sh",
    "not TypeScript",
    "```",
    "- In a list:",
    "  ```typescript",
    "  console.log(ttl);",
    "  ```",
  ];
  const errors = checkCodeBlocks(new Map([["docs/page.md", page.join("\n")]]));
  expect(errors).toEqual(["docs/page.md:9:15: Cannot find name 'ttl'."]);
});
