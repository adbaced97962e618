import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { checkout } from "../toolchain";

const FENCED_CODE = /^ *(`{3,}).*\n[\s\S]*?^ *\1 *$/gm;
const INLINE_CODE = /`[^`]*`/g;
const HEADING = /^#+ (.*)$/gm;
const RELATIVE_LINK = /\]\((?!\w+:)([^)\s]*)\)/g;

/** The manual is read inside the package too, which holds no other pages. The README also serves contributors. */
const MANUAL = /^(CHANGELOG|docs\/[^/]+)\.md$/;

/** Blanks out each match, and leaves the other lines where they are. */
function without(pattern: RegExp, text: string): string {
  return text.replace(pattern, (match) => match.replace(/./g, " "));
}

/** The anchors that GitHub gives the headings of a page. */
function anchorsOf(markdown: string): string[] {
  return [...without(FENCED_CODE, markdown).matchAll(HEADING)].map(([, heading = ""]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );
}

function faultOf(link: string, page: string, pages: ReadonlyMap<string, string>): string | undefined {
  const [path = "", anchor] = link.split("#");
  const target = path === "" ? page : posix.join(posix.dirname(page), path);
  const markdown = pages.get(target);
  if (markdown === undefined && !existsSync(join(checkout, target))) return "leads to no file";
  if (MANUAL.test(page) && !MANUAL.test(target) && target !== "README.md") return "leads out of the package";
  if (markdown !== undefined && anchor !== undefined && !anchorsOf(markdown).includes(anchor)) {
    return "leads to no heading";
  }
  return undefined;
}

/** Checks the relative links of Markdown pages, given by their path in the checkout. Returns a line for each error. */
export function checkLinks(pages: ReadonlyMap<string, string>): string[] {
  return [...pages].flatMap(([page, markdown]) => {
    const prose = without(INLINE_CODE, without(FENCED_CODE, markdown));
    return [...prose.matchAll(RELATIVE_LINK)].flatMap(({ 1: link = "", index }) => {
      const fault = faultOf(link, page, pages);
      return fault === undefined ? [] : `${page}:${prose.slice(0, index).split("\n").length}: ${link} ${fault}.`;
    });
  });
}
