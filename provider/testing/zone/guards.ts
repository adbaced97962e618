// Protections and guardrails. AWS documents what they refuse, but not the texts.
import type { Change, EmulatorSettings } from "../types";
import type { SetsByName } from "./batch";
import { isWithin, storedName } from "./names";

export function protectionProblems(changes: readonly Change[], { protections = [] }: EmulatorSettings): string[] {
  return protections
    .filter(({ name, type }) =>
      changes.some(({ ResourceRecordSet: set }) => set.Type === type && storedName(set.Name) === storedName(name)),
    )
    .map(({ name, type, comment }) => {
      const reason = comment === undefined ? "" : `: ${comment}`;
      return `RRSet with DNS name ${storedName(name)}, type ${type} is protected${reason}`;
    });
}

/** The names below a delegation that a batch writes, or whose delegation it writes. `touched` is its result. */
export function occlusionProblems(zoneName: string, current: SetsByName, touched: SetsByName): string[] {
  const names = [...new Map([...current, ...touched])].filter(([, sets]) => sets.length > 0);
  const cuts = names.filter(([name, sets]) => name !== zoneName && sets.some(({ set }) => set.Type === "NS"));
  return cuts.flatMap(([cut]) =>
    names
      .filter(([name]) => name !== cut && isWithin(name, cut) && (touched.has(name) || touched.has(cut)))
      .map(([name]) => `The guardrail NS_OCCLUSION_CHECK does not permit ${name} under the delegation ${cut}`),
  );
}
