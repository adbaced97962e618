/** Drops the keys whose value is undefined: Pulumi cannot store them, and they would make equal things differ. */
export function defined<T extends object>(object: T): T {
  const result = {} as T;
  // A loop, since this runs dozens of times for each record, and `Object.fromEntries` is several times slower.
  for (const key in object) if (object[key] !== undefined && key !== "__proto__") result[key] = object[key];
  return result;
}
