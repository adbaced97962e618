/** JSON in which nothing is left that a terminal, or Pulumi's colouring, would act on. */
export function inertJson(data: unknown, indent?: number): string {
  const escaped = (char: string): string =>
    char.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  return JSON.stringify(data, undefined, indent).replace(/[\x7f-\x9f\p{Cf}\p{Zl}\p{Zp}]|<(?=\{%)/gu, escaped);
}
