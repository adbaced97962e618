import { isUtf8 } from "node:buffer";

/** The encoding of a file that starts with ASCII or a byte order mark. PowerShell's `>` writes UTF-16. */
function encodingOf(bytes: Uint8Array): string {
  const [first, second] = bytes;
  if ((first === 0xff && second === 0xfe) || second === 0) return "utf-16le";
  if ((first === 0xfe && second === 0xff) || first === 0) return "utf-16be";
  return isUtf8(bytes) ? "utf-8" : "windows-1252";
}

/** The text of a file however it was saved, with plain line ends and no byte order marks. */
export function decodeText(bytes: Uint8Array): string {
  return (
    new TextDecoder(encodingOf(bytes))
      .decode(bytes)
      .replace(/\r+\n|\r/g, "\n")
      // Files that were joined keep a mark each.
      .replace(/^\uFEFF+/gm, "")
  );
}
