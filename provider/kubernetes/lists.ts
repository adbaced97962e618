// The ways to choose among several things that derivation keeps coming back to.

/** Those that pass the test, or all if none does. */
export function preferring<T>(items: readonly T[], test: (item: T) => unknown): readonly T[] {
  const passing = items.filter(test);
  return passing.length > 0 ? passing : items;
}

export function allAlike<T>(items: readonly T[], keyOf: (item: T) => unknown): boolean {
  return items.length < 2 || new Set(items.map(keyOf)).size === 1;
}

/** Whether all hold. Undefined stands for what is not known yet. */
export function allHold(verdicts: readonly (boolean | undefined)[]): boolean | undefined {
  if (verdicts.includes(false)) return false;
  return verdicts.includes(undefined) ? undefined : true;
}
