import { createRequire } from "node:module";
import { join } from "node:path";
import { checkout } from "../toolchain/folders";

/** A module as it ships. tsx names each function that the source creates, which can double the time of a hot loop. */
export function built<Module>(path: string): Module {
  return createRequire(__filename)(join(checkout, "dist", path)) as Module;
}
