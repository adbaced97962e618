import { isDeepStrictEqual } from "node:util";
import { printable, quoted, UserError } from "../../dns/errors";
import { UNKNOWN } from "../../dns/unknown";
import { at, isMap, textAt } from "../manifest";
import type { Problem } from "../notice";
import type { OrUnknown } from "../wish";
import { annotationName } from "./keys";
import { parseList } from "./syntax";

export interface Entry {
  /** The short name. */
  readonly name: string;
  /** What messages call it. */
  readonly key: string;
  readonly value: unknown;
}

/** The DNS annotations of one object. It remembers which were malformed, and which nobody asked for. */
export class Annotations {
  readonly faults: Problem[] = [];
  private readonly asked = new Set<string>();

  /** @param entries Undefined while not even the keys are known. */
  constructor(private readonly entries: readonly Entry[] | undefined) {}

  static of(manifest: unknown): Annotations {
    const all = at(manifest, "metadata", "annotations");
    if (all === UNKNOWN) return new Annotations(undefined);
    const entries = Object.entries(isMap(all) ? all : {}).flatMap(([key, value]) => {
      const name = annotationName(key);
      return name === undefined ? [] : [{ name, key, value }];
    });
    // Sorted, so that the order in a manifest decides nothing.
    return new Annotations(entries.sort((a, b) => (a.key < b.key ? -1 : 1)));
  }

  get unknown(): boolean {
    return this.entries === undefined;
  }

  private find(names: readonly string[]): { key: string; text: string }[] {
    for (const name of names) this.asked.add(name);
    return (this.entries ?? [])
      .filter(({ name, value }) => names.includes(name) && value !== undefined && value !== null)
      .map(({ key, value }) => ({ key, text: (textAt(value) ?? "").trim() }));
  }

  has(name: string): boolean {
    return this.find([name]).length > 0;
  }

  /** The items of all these comma lists. */
  list(...names: string[]): string[] {
    return this.find(names).flatMap(({ text }) => parseList(text));
  }

  /**
   * The one value that these annotations give; an empty one counts as absent. `parse` throws a `UserError` that says
   * what to write, without repeating the value.
   */
  option<T>(names: string | readonly string[], parse: (text: string) => T): OrUnknown<T> | undefined {
    const given = this.find([names].flat()).filter(({ text }) => text !== "");
    if (given.some(({ text }) => text === UNKNOWN)) return UNKNOWN;
    const values = given.flatMap(({ key, text }) => {
      try {
        return [parse(text)];
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        this.faults.push({
          reason: `${printable(key)} is malformed. ${error.message}`,
          detail: `Found ${quoted(text)}.`,
        });
        return [];
      }
    });
    if (values.some((value) => !isDeepStrictEqual(value, values[0]))) {
      const keys = given.map(({ key }) => printable(key)).join(" and ");
      this.faults.push({ reason: `${keys} disagree. Give them the same value, or remove one.` });
    }
    return values[0];
  }

  /** A problem for each annotation that was never asked for. */
  unsupported(): Problem[] {
    return (this.entries ?? [])
      .filter(({ name }) => !this.asked.has(name))
      .map(({ key }) => ({
        reason: `${printable(key)} is not supported here and has no effect. Check its spelling, or remove it.`,
      }));
  }

  /** Marks annotations that are fine to have, although they change nothing. */
  tolerate(...names: string[]): void {
    this.find(names);
  }
}
