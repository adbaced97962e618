import { execFileSync } from "node:child_process";

/** The paths in a package's tarball, sorted. */
export function filesOf(tarball: string) {
  const listing = execFileSync("tar", ["-tzf", tarball], { encoding: "utf8" }).trim().split("\n");
  return listing.map((path) => path.replace(/^package\//, "")).sort();
}
