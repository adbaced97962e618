/** What stands, during a preview, for a value that only `pulumi up` will know. */
export const UNKNOWN = "04da6b54-80e4-46f7-96ec-b56ff0331ba9";

export function containsUnknown(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return value === UNKNOWN;
  return (Array.isArray(value) ? value : Object.values(value)).some(containsUnknown);
}
