/**
 * - `published`: the record is in the zone, and this resource holds it.
 * - `pending`: there is no address yet; whatever was published before stays.
 * - `withdrawn`: there are no targets, and this resource's values have been taken away.
 * - `unmanaged`: an equal record was there already; it is never changed or deleted until `adopt` is set.
 * - `blocked`: someone else holds the name or it may not be written, and `onConflict` is `"warn"`. A record is also
 *   blocked while it stays live under its old routing policy, and waits for other stacks to declare the new one.
 */
export type RecordStatus = "published" | "pending" | "withdrawn" | "unmanaged" | "blocked";
