/** JSON in which nothing is left that a terminal, or Pulumi's colouring, would act on. */
export function inertJson(data: unknown, indent?: number): string {
  const escaped = (char: string): string =>
    char.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  return JSON.stringify(data, undefined, indent).replace(/[\x7f-\x9f\p{Cf}\p{Zl}\p{Zp}]|<(?=\{%)/gu, escaped);
}

/** Undefined for a text that is not JSON. A parser's message would quote the text, which may be a secret. */
export function jsonOf(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
