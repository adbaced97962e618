// The engine shows a provider only the resources that a step is about. Where a decision needs the others, the provider
// reads the stack's state. A run does that once at most, and seldom at all.
import { resourceHash } from "./inputs";

export interface RecordedResource {
  readonly urn: string;
  readonly id?: string;
}

/** The resources of a stack, which is named as `<organization>/<project>/<stack>`. Undefined if they cannot be read. */
export type Recorded = (stack: string) => Promise<readonly RecordedResource[] | undefined>;

/** See `NameView.recorded`. A record's token is its id, unless the stack was renamed or the record came from AWS's provider. */
export function claimantsIn(resources: readonly RecordedResource[] | undefined): string[] | undefined {
  return resources?.flatMap(({ urn, id = [] }) => [resourceHash(urn), id].flat());
}
