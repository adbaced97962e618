// What a component, or a `route53.Record`, tells its records beyond their public arguments.
import type * as pulumi from "@pulumi/pulumi";
import type { RecordType } from "../../dns/record-type";
import type { DnsRecordArgs } from "./args";

export interface Instructions {
  /**
   * Leaves the record exactly as it is, or unpublished if it is new. Its type, values, alias, targets and TTL are then
   * ignored. A valid `routing` with the hold's set identifier is applied to what is kept.
   */
  readonly hold?: pulumi.Input<{ readonly type?: RecordType; readonly setIdentifier?: string } | undefined>;
  /**
   * The component only remembers this child, so it stays as it is in state, and shows as unchanged. No argument counts
   * but `name`, which may be missing. With no state, it publishes and claims nothing.
   */
  readonly keep?: true;
  /** Publishes an `alias` of type A as AAAA too, which `targets` does only for an alias with no options. */
  readonly dualStack?: pulumi.Input<boolean | undefined>;
  /** The component words the warning about a pending address itself. */
  readonly quiet?: boolean;
  /** The component waits for INSYNC. See `waitOnce`. */
  readonly syncedByParent?: boolean;
  /** Whose share of a shared set this is. A pending record inherits values only from the same contributor. */
  readonly contributor?: string;
  /** It succeeds the `aws.route53.Record` of its name and parent, even without `adopt`. */
  readonly moves?: boolean;
  /** See `PutRequest.twin`. */
  readonly twin?: pulumi.Input<boolean | undefined>;
  /** See `RunContext.ignored`. */
  readonly ignored?: readonly string[];
}

const INSTRUCTIONS = Symbol("instructions");

export function instructed(args: DnsRecordArgs, instructions: Instructions): DnsRecordArgs {
  return Object.assign({ [INSTRUCTIONS]: instructions }, args);
}

export function instructionsOf(args: object): Instructions {
  return (args as { [INSTRUCTIONS]?: Instructions })[INSTRUCTIONS] ?? {};
}
