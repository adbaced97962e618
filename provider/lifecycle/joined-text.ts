// Inputs without `__boundaries` were stored by version 0.1, which joined the strings of a TXT value. Such a record
// stays as it was published until one of its arguments changes, so that an upgrade writes nothing.
import { isDeepStrictEqual } from "node:util";
import { isText, joinedTxt } from "../dns/txt";
import { containsUnknown, UNKNOWN } from "../dns/unknown";
import { valueSet } from "../dns/values";
import { argumentsOf, type Props } from "./inputs";

/** The inputs to store, given those that `check` has made of the arguments. */
export function withTextBoundaries(olds: Partial<Props>, inputs: Props): Props {
  const { type, values } = inputs;
  if (!isText(String(type)) && type !== UNKNOWN) return inputs;
  // A saved plan has to allow for either outcome.
  if (containsUnknown(argumentsOf(inputs))) return { ...inputs, __boundaries: UNKNOWN };
  const isList = Array.isArray(values) && values.every((value) => typeof value === "string");
  const joined = isList ? { ...inputs, values: valueSet(values.map(joinedTxt)) } : inputs;
  const untouched = olds.__boundaries === undefined && isDeepStrictEqual(argumentsOf(olds), argumentsOf(joined));
  return untouched ? joined : { ...inputs, __boundaries: true };
}
