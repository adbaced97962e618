// Why a record may change although the sets before and after look alike.
import { containsUnknown } from "../../dns/unknown";
import { sameZoneArguments } from "../../lifecycle/diff";
import type { Inputs } from "../../lifecycle/inputs";
import type { Outputs } from "../../lifecycle/state";
import type { Want } from "../../ownership/claim";
import type { Step } from "./preview";
import { isVeiled, SECRET, withoutSecrets } from "./veiled";
import { shownSelector } from "./zones";

/** Said only of sets that look alike. */
export const MAY_BE_UNCHANGED = "may be unchanged";

// These arguments decide where a record is, and which sets it has, yet leave no placeholder in a set.
const PLACE = ["zone", "aws"] as const;
const SHAPE = ["ipv6", "preferCname"] as const;

export function doubtAbout(inputs: Inputs, want: Want, { op, old, unchecked }: Step): string | undefined {
  const { drift } = (old?.outputs ?? {}) as Partial<Outputs>;
  if (drift !== undefined && !drift.startsWith("The marker of")) return "repairs drift";
  const open = [...(op === "update" ? (["name", ...PLACE] as const) : []), ...(isVeiled(want.sets) ? [] : SHAPE)];
  const unknown = open.find((key) => containsUnknown(inputs[key]));
  if (unknown) return `its ${unknown} is known after apply`;
  const earlier = old && withoutSecrets(old.inputs);
  // The provider asks for a replacement only if it could look the new zone up.
  const rezoned = op === "update" && !sameZoneArguments(earlier as Outputs, inputs);
  if (rezoned && unchecked && shownSelector(inputs).id === undefined) return "may move to another zone";
  const secret = [...PLACE, ...SHAPE].some((key) => inputs[key] === SECRET || earlier?.[key] === SECRET);
  return secret ? MAY_BE_UNCHANGED : undefined;
}
