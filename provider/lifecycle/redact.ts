import { printable } from "../base/errors";
import { describeTxt, joinedTxt, wireTxt } from "../dns/txt";
import type { HiddenInputs } from "./inputs";

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

/** A message with the resource's secret inputs blanked out. The engine hides only secrets from configuration. */
export function redact(message: string, props: Partial<HiddenInputs>): string {
  const secrets = (props.__context?.secrets ?? []).flatMap((key) => stringsIn((props as Record<string, unknown>)[key]));
  const spellings = secrets.flatMap((text) => {
    const strings = wireTxt(text).slice(1, -1).split('" "');
    // A fault may quote a single word of a value, or a name in its canonical form.
    return [
      text,
      printable(text),
      describeTxt(text).slice(1, -1),
      joinedTxt(text),
      text.toLowerCase().replace(/^\*\.|\.$/g, ""),
      ...strings,
      ...text.split(/\s+/).map((word) => `"${word}"`),
    ];
  });
  const longestFirst = spellings.filter(({ length }) => length > 2).sort((a, b) => b.length - a.length);
  if (longestFirst.length === 0) return message;
  const pattern = longestFirst.map((text) => text.replace(/[^\w\s]/g, "\\$&")).join("|");
  return message.replace(new RegExp(pattern, "g"), "[secret]");
}
