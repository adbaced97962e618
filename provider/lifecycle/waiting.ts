// The records of this run that are declared but publish nothing new: pending, held or blocked. When the resource
// that one of them replaces is deleted, its record passes to it, even under another owner or set identifier.
import { keeping, type Claim } from "../ownership/claim";
import { requestOf } from "./inputs";
import type { Outputs } from "./state";

export class Waiting {
  private readonly byPlace = new Map<string, Map<string, Claim>>();

  /** Takes note of a resource that the program declares, as it is now. */
  note(outputs: Outputs): void {
    const { status, __state: state, __context: context } = outputs;
    const claims = this.byPlace.get(placeOf(outputs));
    if (status !== "pending" && status !== "blocked") return void claims?.delete(context.urn);
    const { owner, resource, token, want } = requestOf(outputs, state.zone, state.token);
    const claim = { owner, resource, token, ...keeping(want) };
    this.byPlace.set(placeOf(outputs), (claims ?? new Map<string, Claim>()).set(context.urn, claim));
  }

  beside(outputs: Outputs): Claim[] {
    return [...(this.byPlace.get(placeOf(outputs))?.values() ?? [])];
  }
}

function placeOf({ zoneId, name }: Outputs): string {
  return `${zoneId} ${name}`;
}
