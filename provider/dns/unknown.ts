// The engine spells a value that only `pulumi up` will know as a reserved string. In here it is a symbol, so that the
// compiler asks for its case wherever a string is used. `fromEngine` and `toEngine` convert at the edge.

export const UNKNOWN: unique symbol = Symbol("unknown");

export type OrUnknown<T> = T | typeof UNKNOWN;

/** A text from a manifest or an argument, before it is parsed. */
export type Written = OrUnknown<string>;

export const ENGINE_UNKNOWN = "04da6b54-80e4-46f7-96ec-b56ff0331ba9";

/** The engine's string counts too: whoever wrote it, the engine would take it for an unknown. */
export function containsUnknown(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return value === UNKNOWN || value === ENGINE_UNKNOWN;
  return (Array.isArray(value) ? value : Object.values(value)).some(containsUnknown);
}

export function isKnown<T>(value: T): value is Exclude<T, typeof UNKNOWN> {
  return value !== UNKNOWN;
}

export function allKnown<T>(values: readonly OrUnknown<T>[]): values is readonly T[] {
  return values.every(isKnown);
}

function spelled(value: unknown, spelling: Written): unknown {
  if (!containsUnknown(value)) return value;
  if (typeof value !== "object" || value === null) return spelling;
  if (Array.isArray(value)) return value.map((part) => spelled(part, spelling));
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, spelled(part, spelling)]));
}

/** Plain data with `UNKNOWN` for each of the engine's unknowns. */
export function fromEngine<T>(value: T): OrUnknown<T> {
  return spelled(value, UNKNOWN) as OrUnknown<T>;
}

/** Plain data that the engine, or JSON, can carry. Either would drop a symbol. */
export function toEngine<T>(value: OrUnknown<T>): T {
  return spelled(value, ENGINE_UNKNOWN) as T;
}
