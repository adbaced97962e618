// From the inputs of a `route53.Record` to those of its `DnsRecord`. Each is an Output of only what it comes from, so
// that one unknown or secret does not hide the others.
import * as pulumi from "@pulumi/pulumi";
import { quoted, UserError } from "../../base/errors";
import {
  absoluteName,
  aliasOf,
  AWS_KEYS,
  ROUTING_KEYS,
  routingOf,
  valuesOf,
  type AwsRecord,
} from "../../dns/aws-record";
import { defined } from "../../dns/schema";
import { containsUnknown, ENGINE_UNKNOWN } from "../../dns/unknown";
import { omit } from "../../lifecycle/inputs";
import { resolveZone } from "../component/shared";
import type { DnsRecordArgs } from "../record/args";
import { isMocked } from "../sdk/internals";
import { programError } from "../sdk/program-error";
import type { RecordArgs } from "./args";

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

export function translated(resource: string, args: RecordArgs, opts: pulumi.ResourceOptions): DnsRecordArgs {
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
