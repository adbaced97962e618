// The engine shows a provider only the resources that a step is about. Where a decision needs the others, the provider
// reads the stack's state. The writes of a run share one reading, and seldom need it.
import { resourceHash } from "./inputs";

export interface RecordedResource {
  readonly urn: string;
  readonly id?: string;
  readonly outputs?: { readonly name?: unknown };
}

/** The resources of a stack, which is named as `<organization>/<project>/<stack>`. Undefined if they cannot be read. */
export type Recorded = (stack: string) => Promise<readonly RecordedResource[] | undefined>;

/** See `NameView.recorded`. A record's token is its id, unless the stack was renamed or the record came from AWS's provider. */
export function claimantsAt(name: string, resources: readonly RecordedResource[] | undefined): string[] | undefined {
  // A secret name is an object, and may be this one.
  const isElsewhere = ({ outputs }: RecordedResource): boolean =>
    typeof outputs?.name === "string" && outputs.name !== name;
  return resources?.flatMap((one) => [one.id ?? [], isElsewhere(one) ? [] : resourceHash(one.urn)].flat());
}
