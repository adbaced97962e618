// What `KubernetesDns` and `FederatedDns` have in common.
import * as pulumi from "@pulumi/pulumi";
import type { z } from "zod";
import { ARGUMENT_SCHEMAS } from "../../dns/argument-schemas";
import { UserError } from "../../base/errors";
import { describeFaults, parseArgument, type Fault } from "../../dns/parse-declaration";
import { defined } from "../../dns/schema";
import { containsUnknown, UNKNOWN } from "../../dns/unknown";
import { selectorOf, statedZone, type AwsOptions, type Zone, type ZoneSelector } from "../../dns/zone";
import { awsSchema, zoneSchema } from "../../dns/zone-schema";
import type { State } from "../../lifecycle/state";
import type { PendingChange } from "../../lifecycle/sync-provider";
import { Accounts } from "../../reconcile/account";
import { connectionWith } from "../../route53/connection";
import type { DnsRecord } from "../record/dns-record";
import { LoadedResource } from "../runtime/loader";
import type { CommonArgs, ZoneArgs, ZoneInput } from "../record/common-args";
import { peek, perRun } from "../runtime/sdk-internals";
import { accountFault, hasAwsProvider, stackConnection } from "../record/stack-account";
import { selectorFrom } from "../record/zone-input";

export const COMMON_KEYS = ["ttl", "owner", "adopt", "waitForSync", "aws"] as const;

const accounts = perRun(() => new Accounts());

/** The faults of the options that every resource takes. */
export async function commonFaults(args: CommonArgs): Promise<Fault[]> {
  const values = await Promise.all(COMMON_KEYS.map((key) => peek(args[key])));
  return COMMON_KEYS.flatMap((key, index) => {
    const value = values[index]?.value ?? undefined;
    const schema: z.ZodType = ARGUMENT_SCHEMAS[key];
    return value === undefined ? [] : parseArgument(key, schema, value).faults;
  });
}

export interface ResolvedZone {
  /** In a preview its id may be `UNKNOWN`; if not even its name or privacy is known, the name is `UNKNOWN` too. */
  readonly zone: Zone;
  /** What to give the children. They need no look-up, and depend on what the zone came from. */
  readonly input: ZoneInput;
}

/** A zone argument in canonical form, as far as it is known. */
function parseZone(value: unknown): ZoneSelector {
  const { value: zone, faults } = parseArgument("zone", zoneSchema, value);
  if (faults.length > 0) throw new UserError(describeFaults(faults));
  if (zone !== undefined) return selectorOf(zone);
  if (value === UNKNOWN) return { id: UNKNOWN, name: UNKNOWN };
  const known = Object.entries(value as object).filter(([, field]) => !containsUnknown(field));
  return { ...(value as ZoneSelector), ...selectorOf(zoneSchema.parse(Object.fromEntries(known))) };
}

async function findZone(selector: ZoneSelector, aws: unknown, opts: pulumi.ComponentResourceOptions): Promise<Zone> {
  const stated = statedZone(selector);
  if (stated && !containsUnknown([stated.name, stated.private])) return stated;
  if (containsUnknown([selector, aws])) return { id: UNKNOWN, name: UNKNOWN, private: false };
  const parsed = parseArgument<AwsOptions | undefined>("aws", awsSchema.optional(), aws);
  const fault = describeFaults(parsed.faults) || accountFault([parsed.value, selector.aws], hasAwsProvider(opts));
  if (fault) throw new UserError(fault);
  const account = await accounts().get(connectionWith(stackConnection().connection, parsed.value, selector.aws));
  return account.zones.find(selector);
}

/** Finds the one zone that an argument means. `{ id, name }` needs no network. */
export async function resolveZone(
  input: ZoneInput,
  aws: CommonArgs["aws"],
  opts: pulumi.ComponentResourceOptions = {},
): Promise<ResolvedZone> {
  const outer = await peek(input);
  const source = selectorFrom(outer.value);
  const { value, secret } = await peek(source);
  const selector = parseZone(value);
  const zone = await findZone(selector, (await peek(aws)).value, opts);
  const stated: ZoneArgs = defined({
    id: zone.id,
    name: zone.name,
    private: zone.private || undefined,
    aws: selector.aws,
  });
  const from = source === outer.value ? input : (source as ZoneArgs).id;
  // Where `apply` does not run, the id is unknown anyway.
  const id = pulumi.output(from).apply(() => zone.id);
  return { zone, input: outer.secret || secret ? pulumi.secret({ ...stated, id }) : { ...stated, id } };
}

/** The options of a component that Pulumi does not hand down to its children by itself. */
export function childOptions(
  parent: pulumi.Resource,
  opts: pulumi.ComponentResourceOptions = {},
): pulumi.CustomResourceOptions {
  const { dependsOn, retainOnDelete, deletedWith } = opts;
  return defined({ parent, dependsOn, retainOnDelete, deletedWith });
}

class Sync extends LoadedResource {
  constructor(name: string, changes: pulumi.Output<PendingChange[]>, parent: pulumi.Resource) {
    super("sync", name, { __changes: changes }, { parent, protect: false });
  }
}

/**
 * Adds the child that waits for all the records' changes to be INSYNC. It is a resource so that `dependsOn` the
 * component waits for it. The records must be `syncedByParent`.
 */
export function waitOnce(parent: pulumi.Resource, name: string, records: readonly DnsRecord[]): void {
  const changes = pulumi.all(records.map((record) => record.__state)).apply((states: (State | undefined)[]) => {
    const byId = new Map(
      states.flatMap((state) => (state?.changeId ? [[state.changeId, state.connection] as const] : [])),
    );
    return [...byId].map(([id, connection]) => ({ id, connection })).sort((a, b) => (a.id < b.id ? -1 : 1));
  });
  new Sync(`${name}-sync`, changes, parent);
}
