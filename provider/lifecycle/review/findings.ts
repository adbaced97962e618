// What a review finds.
import type { RecordSet } from "../../dns/record-set";
import type { Zone } from "../../dns/zone";
import type { RecordChange } from "../../reconcile/changes";

export interface Placed {
  readonly zone: Partial<Zone>;
  readonly name: string;
  /** The resource, where the name is not shown. */
  readonly urn?: string;
}

export interface Warning {
  readonly urn?: string;
  readonly message: string;
  /** The host that it is about. Warnings that differ only in this have one cause. */
  readonly name?: string;
}

export interface Findings {
  readonly changes?: readonly (Placed & RecordChange)[];
  /** What `up` will fail on. */
  readonly refused?: readonly (Placed & { readonly after?: RecordSet })[];
  readonly warnings?: readonly Warning[];
  /** The URNs of the records whose fate the live zone has told. */
  readonly planned?: readonly string[];
}

export function together(all: readonly Findings[]): Required<Findings> {
  return {
    changes: all.flatMap(({ changes = [] }) => changes),
    refused: all.flatMap(({ refused = [] }) => refused),
    warnings: all.flatMap(({ warnings = [] }) => warnings),
    planned: all.flatMap(({ planned = [] }) => planned),
  };
}
