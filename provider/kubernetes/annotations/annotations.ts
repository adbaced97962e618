import { isDeepStrictEqual } from "node:util";
import { printable, quoted, reasonOf, UserError } from "../../base/errors";
import { fromEngine, isKnown, toEngine, UNKNOWN, type OrUnknown, type Written } from "../../dns/unknown";
import { at, isMap, textAt } from "../objects/manifest";
import type { Problem } from "../warning";
import { annotationName, meantBy, type AnnotationName } from "./keys";
import { parseList } from "./syntax";

export interface Annotation extends AnnotationName {
  /** What messages call it. */
  readonly key: string;
  readonly value: unknown;
}

/** It has room for the longest list of targets. Each name of the object gets a copy. */
const LONGEST_OPTION = 20_000;

/** The DNS annotations of one object. It remembers which were malformed, and which nobody asked for. */
export class Annotations {
  readonly faults: Problem[] = [];
  private readonly asked = new Set<Annotation>();

  /** @param entries Undefined while not even the keys are known. */
  constructor(private readonly entries: readonly Annotation[] | undefined) {}

  static of(manifest: unknown): Annotations {
    const all = at(manifest, "metadata", "annotations");
    if (all === UNKNOWN) return new Annotations(undefined);
    const entries = Object.entries(isMap(all) ? all : {}).flatMap(([key, value]) => {
      const name = annotationName(key);
      return name === undefined ? [] : [{ key, value, ...name }];
    });
    // Sorted, so that the order in a manifest decides nothing.
    return new Annotations(entries.sort((a, b) => (a.key < b.key ? -1 : 1)));
  }

  get unknown(): boolean {
    return this.entries === undefined;
  }

  /** A key that is one slip off counts too, as a fault: ignoring it would change or delete the record. */
  private find(names: readonly string[]): { key: string; text: Written; mistyped: boolean }[] {
    // Most objects have few of the many annotations that are asked for.
    if (!this.entries?.some(({ name }) => meantBy(name, names))) return [];
    return this.entries.flatMap((entry) => {
      const { name, key, value, mistypedPrefix = false } = entry;
      const meant = meantBy(name, names);
      if (meant === undefined) return [];
      const mistyped = mistypedPrefix || meant !== name;
      if (mistyped && !this.asked.has(entry)) {
        const word = meant.replace(/.*\//, "");
        this.faults.push({ reason: `${printable(key)} looks like a mistyped \`${word}\`. Correct it, or remove it.` });
      }
      this.asked.add(entry);
      if (value === undefined || value === null) return [];
      return { key, text: value === UNKNOWN ? UNKNOWN : (textAt(value) ?? "").trim(), mistyped };
    });
  }

  /** As `option`, for a value that needs no parsing. */
  text(...names: string[]): Written | undefined {
    return this.option(names, (text) => text);
  }

  /** Every value that is written for it, at fault or not. */
  texts(name: string): Written[] {
    return this.find([name]).flatMap(({ text }) => text || []);
  }

  has(...names: string[]): boolean {
    return this.find(names).length > 0;
  }

  /** The items of all these comma lists. */
  list(...names: string[]): Written[] {
    // A list that was joined from two may have an unknown item.
    return this.find(names).flatMap(({ text }) => parseList(toEngine(text)).map(fromEngine));
  }

  /**
   * The one value that these annotations give; an empty one counts as absent. After a fault there is none, so that
   * nothing doubtful leaves a host out. `parse` throws a `UserError` that says what to write, without the value.
   */
  option<T>(names: string | readonly string[], parse: (text: string) => T): OrUnknown<T> | undefined {
    const given = this.find(typeof names === "string" ? [names] : names).filter(({ text }) => text !== "");
    if (given.length === 0) return undefined;
    if (!given.every((one): one is typeof one & { text: string } => isKnown(one.text))) return UNKNOWN;
    if (given.some(({ mistyped }) => mistyped)) return undefined;
    const values = given.flatMap(({ key, text }) => {
      try {
        if (text.length > LONGEST_OPTION) throw new UserError(`Write at most ${LONGEST_OPTION} characters.`);
        return [parse(text)];
      } catch (error) {
        const reason = `${printable(key)} is malformed. ${reasonOf(error)}`;
        this.faults.push({ reason, detail: `Found ${quoted(text)}.` });
        return [];
      }
    });
    if (values.some((value) => !isDeepStrictEqual(value, values[0]))) {
      const keys = given.map(({ key }) => printable(key)).join(" and ");
      this.faults.push({ reason: `${keys} disagree. Give them the same value, or remove one.` });
      return undefined;
    }
    return values.length === given.length ? values[0] : undefined;
  }

  /** A problem for each annotation that was never asked for. */
  unsupported(): Problem[] {
    return (this.entries ?? [])
      .filter((entry) => !this.asked.has(entry))
      .map(({ key }) => ({
        reason: `${printable(key)} is not supported here and has no effect. Check its spelling, or remove it.`,
      }));
  }

  /** Marks annotations that are fine to have, although they change nothing. */
  tolerate(...names: string[]): void {
    this.find(names);
  }
}
