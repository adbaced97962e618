// The two parts of a record's name that an object writes: the hostname and the set identifier.
import { quoted } from "../../base/errors";
import { ARGUMENT_SCHEMAS } from "../../dns/argument-schemas";
import { parseArgument } from "../../dns/parse-declaration";
import type { Problem } from "../warning";

/** A lone surrogate would give two identifiers one child. */
const SET_IDENTIFIER = /^[^\p{Cc}\p{Cs}]{1,128}$/u;

type Parsed = { hostname: string; problem?: undefined } | { hostname?: undefined; problem: Problem };

/** The canonical hostname, or why the record cannot be told. */
export function recordName(written: string, setIdentifier?: string): Parsed {
  const { value: hostname, faults } = parseArgument("name", ARGUMENT_SCHEMAS.name, written.trim());
  if (hostname === undefined) {
    return { problem: { reason: "The hostname is malformed. Correct it.", detail: faults[0]?.reason } };
  }
  if (setIdentifier === undefined || SET_IDENTIFIER.test(setIdentifier)) return { hostname };
  const reason = "The set identifier is malformed. Write 1 to 128 printable characters.";
  return { problem: { reason, detail: `Found ${quoted(setIdentifier)}.` } };
}
