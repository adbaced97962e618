import { isUtf8 } from "node:buffer";
import { UserError } from "../base/errors";

/** The text of a file in UTF-8, or in UTF-16 with a byte order mark as PowerShell saves it, with plain line ends. */
export async function decodeText(bytes: Uint8Array, name: string): Promise<string> {
  const { legacyHookDecode } = await import("@exodus/bytes/encoding-lite.js");
  const text = legacyHookDecode(bytes)
    .replace(/\r+\n?/g, (end) => "\n".repeat(end.endsWith("\n") ? 1 : end.length))
    // Files that were joined keep a mark each.
    .replace(/^\uFEFF+/gm, "");
  // The decoder puts U+FFFD for what it cannot read. In valid UTF-8 that is a character like any other.
  const fault = text.search(isUtf8(bytes) ? /\0/ : /[\0\uFFFD]/);
  if (fault === -1) return text;
  const line = text.slice(0, fault).split("\n").length;
  throw new UserError(`${name}: line ${line}: It is not valid text. Save the file as UTF-8.`);
}
