import * as pulumi from "@pulumi/pulumi";
import { quoted, UserError } from "../../base/errors";
import {
  absoluteName,
  aliasOf,
  AWS_KEYS,
  pathsFor,
  ROUTING_KEYS,
  routingOf,
  valuesOf,
  type AwsRecord,
} from "../../dns/aws-record";
import { defined } from "../../base/defined";
import { containsUnknown, ENGINE_UNKNOWN } from "../../dns/unknown";
import { omit } from "../../lifecycle/inputs";
import { resolveZone } from "../component/shared";
import type { DnsRecordArgs } from "../record/args";
import { DnsRecord } from "../record/dns-record";
import { instructed } from "../record/instructions";
import { isMocked } from "../sdk/internals";
import { programError } from "../sdk/program-error";
import type { RecordArgs } from "./args";

/** The output that repeats an argument. */
export type Echo<Key extends keyof RecordArgs> = pulumi.Output<pulumi.Unwrap<RecordArgs[Key]>>;

/** Those that a `DnsRecord` has no output of the same name and meaning for. */
const ECHOED = [...AWS_KEYS.filter((key) => !["zoneId", "type", "ttl"].includes(key)), "allowOverwrite"];

async function fullName({ name, zoneId, aws }: AwsRecord, opts: pulumi.ResourceOptions): Promise<string> {
  if (typeof name !== "string" || !zoneId) throw new UserError("Give its `name` and its `zoneId`.");
  // Mocks have no zone to ask for its name.
  if (isMocked()) return name || "apex.invalid";
  const { zone } = await resolveZone({ id: zoneId as string }, aws as RecordArgs["aws"], opts);
  return containsUnknown(zone.name) ? ENGINE_UNKNOWN : absoluteName(name, zone.name);
}

/** Sharing any other set would add to its values, where `allowOverwrite` replaces them. */
function isShared({ allowOverwrite, type }: AwsRecord, args: RecordArgs): boolean {
  return allowOverwrite === true && (type === "CNAME" || args.records === undefined);
}

/** Each input is an Output of only what it comes from, so that one unknown or secret does not hide the others. */
function translated(resource: string, args: RecordArgs, opts: pulumi.ResourceOptions): DnsRecordArgs {
  function from(keys: readonly string[], translate: (record: AwsRecord) => unknown): pulumi.Output<unknown> {
    return pulumi.output(omit(args, (key) => !keys.includes(key))).apply(async (record) => {
      try {
        return await translate(record);
      } catch (error) {
        throw error instanceof UserError ? programError(`route53.Record ${quoted(resource)}: ${error.message}`) : error;
      }
    });
  }

  const { zoneId, type, ttl, records, aliases, allowOverwrite, adopt, waitForSync = true } = args;
  const isRouted = Object.keys(defined(args)).some((key) => ROUTING_KEYS.includes(key));
  return defined({
    ...omit(args, (key) => key === "allowOverwrite" || AWS_KEYS.includes(key)),
    name: from(["name", "zoneId", "aws"], (record) => fullName(record, opts)),
    zone: { id: zoneId },
    type,
    ttl,
    values: records && from(["type", "records"], valuesOf),
    alias: aliases && from(["aliases"], aliasOf),
    routing: isRouted ? from(ROUTING_KEYS, routingOf) : undefined,
    adopt: adopt ?? allowOverwrite,
    shared: allowOverwrite && from(["allowOverwrite", "type"], (record) => isShared(record, args)),
    waitForSync,
  }) as unknown as DnsRecordArgs;
}

function recordOptions(opts: pulumi.CustomResourceOptions): pulumi.CustomResourceOptions {
  const { ignoreChanges, version, pluginDownloadURL, additionalSecretOutputs: secrets = [], ...rest } = opts;
  const ours = secrets.flatMap(pathsFor).map((path) => path.replace(/\..*/, ""));
  return { ...rest, additionalSecretOutputs: [...secrets, ...ours] };
}

/**
 * A `DnsRecord` with the arguments and outputs of `aws.route53.Record`. Put it in the place of one, under the same
 * name and parent, and the next `pulumi up` moves the record with no change in DNS.
 *
 * ```ts
 * new route53.Record("www", { zoneId: zone.zoneId, name: "www", type: "A", ttl: 60, records: ["192.0.2.1"] });
 * ```
 */
export class Record extends DnsRecord {
  /** The name as it was given, in lower case and with no final dot. `fqdn` has the full one. */
  declare readonly name: pulumi.Output<string>;
  declare readonly type: pulumi.Output<string>;
  declare readonly ttl: pulumi.Output<number | undefined>;
  declare readonly records: Echo<"records">;
  declare readonly aliases: Echo<"aliases">;
  declare readonly allowOverwrite: pulumi.Output<boolean>;
  declare readonly setIdentifier: Echo<"setIdentifier">;
  declare readonly healthCheckId: Echo<"healthCheckId">;
  declare readonly cidrRoutingPolicy: Echo<"cidrRoutingPolicy">;
  declare readonly failoverRoutingPolicies: Echo<"failoverRoutingPolicies">;
  declare readonly geolocationRoutingPolicies: Echo<"geolocationRoutingPolicies">;
  declare readonly geoproximityRoutingPolicy: Echo<"geoproximityRoutingPolicy">;
  declare readonly latencyRoutingPolicies: Echo<"latencyRoutingPolicies">;
  declare readonly multivalueAnswerRoutingPolicy: Echo<"multivalueAnswerRoutingPolicy">;
  declare readonly weightedRoutingPolicies: Echo<"weightedRoutingPolicies">;

  constructor(name: string, args: RecordArgs, opts: pulumi.CustomResourceOptions = {}) {
    const given = { ...args };
    const instructions = { moves: true, twin: given.allowOverwrite, ignored: opts.ignoreChanges?.flatMap(pathsFor) };
    super(name, instructed(translated(name, given, opts), instructions), recordOptions(opts));

    // A preview has only the checked inputs. With these two unknown, the move would seem to change whatever uses them.
    if (pulumi.runtime.isDryRun()) {
      const { name: fqdn, zone } = this as unknown as { name: unknown; zone: pulumi.Output<{ id: string }> };
      Object.assign(this, { fqdn, zoneId: zone.id });
    }
    const shown = {
      ...given,
      allowOverwrite: () => pulumi.output(given.allowOverwrite).apply(Boolean),
      name: () => pulumi.output(given.name).apply((text) => text.toLowerCase().replace(/\.$/, "")),
    };
    // Each Output costs time, and few of these are ever read.
    for (const key of given.ttl === undefined ? [...ECHOED, "ttl"] : ECHOED) {
      const get = (): unknown => {
        const source = shown[key as keyof typeof shown];
        const value = this.urn.apply(() => (typeof source === "function" ? source() : source) as unknown);
        return opts.additionalSecretOutputs?.includes(key) ? pulumi.secret(value) : value;
      };
      Object.defineProperty(this, key, { get, enumerable: true });
    }
  }
}
