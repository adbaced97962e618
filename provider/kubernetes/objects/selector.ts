// Kubernetes's selectors, over labels or annotations.
import { quoted, UserError } from "../../base/errors";
import { UNKNOWN } from "../../dns/unknown";
import { allHold } from "../lists";
import { at, isMap, listAt, textAt, writtenAt } from "./manifest";

interface Requirement {
  readonly key: string;
  /** Left out, it asks only that the key exist. */
  readonly values?: readonly string[];
  readonly negated: boolean;
}

export type Selector = readonly Requirement[];

const KEY = String.raw`((?:[a-z\d][a-z\d.-]*/)?[A-Za-z\d][\w.-]*)`;
const VALUE = /^[^\s(),=!<>"']*$/;
const EXISTS = new RegExp(`^(!?)\\s*${KEY}$`);
const EQUALS = new RegExp(`^${KEY}\\s*(!=|==?)(.*)$`, "s");
const IN = new RegExp(`^${KEY}\\s+(in|notin)\\s*\\((.*)\\)$`, "s");

function parseRequirement(text: string): Requirement {
  const [, not, existing] = EXISTS.exec(text) ?? [];
  if (existing !== undefined) return { key: existing, negated: not === "!" };
  const [, key, operator, list = ""] = EQUALS.exec(text) ?? IN.exec(text) ?? [];
  const values = list.split(",").map((value) => value.trim());
  if (key !== undefined && values.every((value) => VALUE.test(value))) {
    return { key, values, negated: operator === "!=" || operator === "notin" };
  }
  throw new UserError(
    `${quoted(text)} is not a requirement. Write a=b, a!=b, a in (x,y), a notin (x), a or !a, with no quotes, ` +
      "and put commas between them.",
  );
}

/** From the text that kubectl takes. Throws a `UserError`. */
export function parseSelector(text: string): Selector {
  // A comma that the next bracket closes lies within a list.
  return text.split(/,(?![^()]*\))/).map((part) => parseRequirement(part.trim()));
}

/** From the `matchLabels` and `matchExpressions` of a manifest. */
export function selectorIn(field: unknown): Selector {
  const labels = at(field, "matchLabels");
  const expressions = listAt(field, "matchExpressions").map((expression) => {
    const operator = textAt(expression, "operator") ?? "";
    const values = operator.endsWith("In")
      ? listAt(expression, "values").map((value) => textAt(value) ?? "")
      : undefined;
    return { key: textAt(expression, "key") ?? "", values, negated: operator.includes("Not") };
  });
  const keys = Object.keys(isMap(labels) ? labels : {});
  return [...keys.map((key) => ({ key, values: [textAt(labels, key) ?? ""], negated: false })), ...expressions];
}

/** Undefined where that depends on what is not known yet. */
export function selects(selector: Selector, map: unknown): boolean | undefined {
  if (map === UNKNOWN) return undefined;
  const verdicts = selector.map(({ key, values, negated }) => {
    if (!isMap(map) || !Object.hasOwn(map, key) || map[key] === undefined) return negated;
    const value = writtenAt(map, key) ?? "";
    if (values === undefined) return !negated;
    return value === UNKNOWN ? undefined : values.includes(value) !== negated;
  });
  return allHold(verdicts);
}
