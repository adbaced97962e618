import type * as pulumi from "@pulumi/pulumi";
import type { State } from "../../lifecycle/state";
import type { RecordStatus } from "../../lifecycle/status";
import type { DnsRecordArgs } from "./args";
import { LoadedResource } from "../sdk/loader";
import { recordInputs, recordOptions } from "./inputs";
import { noticingSecrets } from "../sdk/transforms";
import { declare, withNeighbours } from "./declared";
import "./undeployed";
import { succeedingAwsRecord } from "../sdk/aws-alias";
import { warnAbout } from "./warnings";
import { keepRunOpen, muteStackTraces } from "../sdk/internals";
import { instructionsOf } from "./instructions";

/**
 * A Route 53 record that is safe in a zone which others write to. It never changes a record that it did not create,
 * unless `adopt` says so, and it has no gap when it is renamed, replaced or changes its type.
 *
 * ```ts
 * new DnsRecord("spf", { name: "example.com", type: "TXT", values: ["v=spf1 -all"] });
 * new DnsRecord("apps", { name: "*.apps.example.com", targets: [loadBalancer.dnsName] });
 * ```
 */
export class DnsRecord extends LoadedResource {
  /** The record's name, in lower case and Punycode, with no final dot. */
  readonly fqdn!: pulumi.Output<string>;
  /** The id of the hosted zone that the record is in. */
  readonly zoneId!: pulumi.Output<string>;
  /** What became of the record in the last `up`. */
  readonly status!: pulumi.Output<RecordStatus>;
  /** @internal */
  readonly __state!: pulumi.Output<State | string>;

  constructor(name: string, args: DnsRecordArgs, opts: pulumi.CustomResourceOptions = {}) {
    const given = { ...args };
    const { quiet = false, contributor, moves = !quiet && !!given.adopt } = instructionsOf(given);
    // `check` adds `__former`, by which a preview knows a move.
    const keys = ["fqdn", "zoneId", "status", "__state", ...(moves ? ["__former"] : [])];
    const outputs = Object.fromEntries(keys.map((key) => [key, undefined]));
    const options = noticingSecrets(recordOptions(name, moves ? succeedingAwsRecord(name, opts) : opts));
    const inputs = recordInputs(name, given, opts);
    // A component's child never changes its type, and waits for the record that it points to.
    const __context = quiet ? inputs.__context : withNeighbours(inputs);
    const unmute = muteStackTraces(opts, quiet);
    try {
      super("record", name, { ...outputs, ...inputs, __context }, options);
      if (!quiet || contributor) declare(this, inputs, contributor);
      keepRunOpen(warnAbout(this, quiet));
    } finally {
      unmute();
    }
  }
}
