import { expect, test } from "vitest";
import { checkLinks } from "../../scripts/checks/links";

const TARGET = "# Title\n\n## Move from `aws.route53.Record`, it's safe\n\n```sh\n# comment\n```\n";

test.each([
  ["docs/a.md", "[x](b.md) [y](b.md#move-from-awsroute53record-its-safe) [z](#here)", undefined],
  ["docs/a.md", "[x](https://example.com/none.md) `[y](none.md)`\n```\n[z](none.md)\n```", undefined],
  ["docs/dev/a.md", "[x](../b.md#title) [y](../../examples)", undefined],
  ["README.md", "[x](docs/dev/c.md)", undefined],
  ["docs/a.md", "[x](none.md)", "none.md leads to no file"],
  ["docs/dev/a.md", "[`x`](b.md)", "b.md leads to no file"],
  ["docs/a.md", "[x](#title)", "#title leads to no heading"],
  ["docs/a.md", "[x](b.md#comment)", "b.md#comment leads to no heading"],
  ["docs/a.md", "[x](dev/c.md)", "dev/c.md leads out of the package"],
  ["CHANGELOG.md", "[x](examples)", "examples leads out of the package"],
])("%s with %j", (page, text, fault) => {
  const pages = new Map([
    [page, `# Here\n\n${text}`],
    ["docs/b.md", TARGET],
    ["docs/dev/c.md", TARGET],
  ]);
  expect(checkLinks(pages)).toEqual(fault ? [`${page}:3: ${fault}.`] : []);
});
