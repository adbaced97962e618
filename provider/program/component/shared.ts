// The arguments that `KubernetesDns` and `FederatedDns` have in common.
import { isDeepStrictEqual } from "node:util";
import * as pulumi from "@pulumi/pulumi";
import type { z } from "zod";
import { ARGUMENT_SCHEMAS } from "../../dns/argument-schemas";
import { reasonOf, UserError } from "../../base/errors";
import { describeFaults, parseArgument, type Fault } from "../../dns/parse-declaration";
import { defined } from "../../base/defined";
import { containsUnknown, ENGINE_UNKNOWN, toEngine, UNKNOWN } from "../../dns/unknown";
import { describeZone, selectorOf, statedZone, type AwsOptions, type Zone, type ZoneSelector } from "../../dns/zone";
import { awsSchema, zoneSchema } from "../../dns/zone-schema";
import { resourceHash } from "../../lifecycle/inputs";
import { zoneMark } from "../../ownership/check-reference";
import type { Account } from "../../reconcile/account";
import type { ZoneRecords } from "../../reconcile/zone-records";
import { connectionWith, type Connection } from "../../route53/connection";
import type { CommonArgs, ZoneArgs, ZoneInput } from "../record/common-args";
import { isMocked, peek, perRun } from "../sdk/internals";
import "../sdk/mocks";
import { unwrap } from "../sdk/unwrap";
import { accountContext, accountInput, stackAccounts } from "../record/stack-account";
import { selectorFrom } from "../record/zone-input";

export const COMMON_KEYS = ["ttl", "owner", "adopt", "waitForSync", "aws"] as const;

const UNKNOWN_ZONE: Zone = { id: ENGINE_UNKNOWN, name: ENGINE_UNKNOWN, private: false };

const accounts = perRun(stackAccounts);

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
  /** As the engine spells it: in a preview its id may be unknown, and so is its name if that or its privacy is. */
  readonly zone: Zone;
  /** What to give the children. They need no look-up, and depend on what the zone came from. */
  readonly input: ZoneInput;
  readonly secret: boolean;
  /** The account settings that the zone has of its own. */
  readonly aws?: AwsOptions;
  /** Opens the zone for reading. */
  records(): Promise<ZoneRecords>;
}

/** The `__checkZones` of a component's records in a zone: the zones that it reaches in the same way. */
export function checkZonesOf(zone: Zone | undefined, all: readonly ResolvedZone[]): string[] | undefined {
  const { aws } = all.find((one) => one.zone === zone) ?? {};
  const ids = all.filter((one) => isDeepStrictEqual(one.aws, aws)).map((one) => one.zone.id);
  return ids.length > 1 ? ids.map((id) => (containsUnknown(id) ? id : zoneMark(id))).sort() : undefined;
}

/** A zone argument in canonical form, as far as it is known. */
function parseZone(value: unknown): ZoneSelector {
  const { value: zone, faults } = parseArgument("zone", zoneSchema, value);
  if (faults.length > 0) throw new UserError(describeFaults(faults));
  if (zone !== undefined) return selectorOf(zone);
  if (value === UNKNOWN) return { id: ENGINE_UNKNOWN, name: ENGINE_UNKNOWN };
  const known = Object.entries(value as object).filter(([, field]) => !containsUnknown(field));
  return { ...toEngine(value as ZoneSelector), ...selectorOf(zoneSchema.parse(Object.fromEntries(known))) };
}

async function accountOf(
  selector: ZoneSelector,
  aws: unknown,
  base: unknown,
  opts: pulumi.ComponentResourceOptions,
): Promise<Account> {
  const parsed = parseArgument<AwsOptions | undefined>("aws", awsSchema.optional(), aws);
  const fault = describeFaults(parsed.faults) || accountContext([parsed.value, selector.aws], opts).accountFault;
  if (fault || containsUnknown([selector.aws, aws, base]))
    throw new UserError(fault || "The account is not known yet.");
  return accounts().get(connectionWith((base ?? {}) as Connection, parsed.value, selector.aws));
}

/** Under Pulumi's mocks a zone is what its argument says, as nothing may be looked up. */
function mockedZone({ name, private: isPrivate = false }: ZoneSelector): Zone {
  if (name) return { id: `ZMOCK${resourceHash(`${name} ${isPrivate}`).toUpperCase()}`, name, private: isPrivate };
  throw new UserError("Under Pulumi's mocks no zone is looked up. Give its name too, as in `{ id, name }`.");
}

/** Finds the one zone that an argument means: given a name, the closest to it. `{ id, name }` needs no network. */
export async function resolveZone(
  input: ZoneInput,
  aws: CommonArgs["aws"],
  opts: pulumi.ComponentResourceOptions = {},
  name?: string,
): Promise<ResolvedZone> {
  const outer = await peek(input);
  const source = selectorFrom(outer.value);
  const { value, secret } = await peek(source);
  const selector = parseZone(value);
  const { value: awsValue } = await peek(aws);
  const { value: base } = await peek(accountInput({ aws: awsValue, zone: selector }, opts));
  const account = (): Promise<Account> => accountOf(selector, awsValue, base, opts);
  const told = containsUnknown([selector.name, selector.private]) ? undefined : statedZone(selector);
  const lookUp = async (): Promise<Zone> =>
    isMocked()
      ? mockedZone(selector)
      : (await account()).zones.find(selector, name === undefined ? undefined : { name });
  const zone = told ?? (containsUnknown([selector, awsValue, base]) ? UNKNOWN_ZONE : await lookUp());
  const stated: ZoneArgs = defined({
    id: zone.id,
    name: zone.name,
    private: zone.private || undefined,
    aws: selector.aws,
  });
  const from = source === outer.value ? input : (source as ZoneArgs).id;
  // Where `apply` does not run, the id is unknown anyway.
  const id = pulumi.output(from).apply(() => zone.id);
  return {
    zone,
    input: outer.secret || secret ? pulumi.secret({ ...stated, id }) : { ...stated, id },
    secret: outer.secret || secret,
    aws: selector.aws,
    records: async () => (await account()).records(zone),
  };
}

export interface ResolvedZones {
  readonly resolved: readonly ResolvedZone[];
  readonly faults: readonly Fault[];
  readonly traces: readonly pulumi.Output<void>[];
}

export async function resolveZones(
  { zones, aws }: CommonArgs & { readonly zones: unknown },
  opts: pulumi.ComponentResourceOptions,
): Promise<ResolvedZones> {
  const { value, traces } = Array.isArray(zones) ? { value: zones, traces: [] } : await unwrap(zones);
  const list = value === UNKNOWN ? [UNKNOWN] : value;
  if (!Array.isArray(list) || list.length === 0) {
    const reason = 'Give a list of the zones that it may write to, such as ["example.com"].';
    return { resolved: [], faults: [{ property: "zones", reason }], traces };
  }

  const resolve = async (entry?: ZoneInput): ReturnType<typeof resolveZone> => {
    if (entry === undefined || entry === null) throw new UserError("It is undefined. Give a zone's id or name.");
    return resolveZone(entry, aws, opts);
  };
  const resolved: ResolvedZone[] = [];
  const faults: Fault[] = [];
  for (const [index, result] of (await Promise.allSettled(list.map(resolve))).entries()) {
    const property = `zones[${index}]`;
    if (result.status === "rejected") {
      faults.push({ property, reason: reasonOf(result.reason) });
      continue;
    }
    const { zone } = result.value;
    const twin = resolved
      .map((other) => other.zone)
      .find((other) => other.name === zone.name && other.private === zone.private);
    if (twin === undefined) resolved.push(result.value);
    else if (twin.id !== zone.id && !containsUnknown([twin, zone])) {
      const reason =
        `A host could go to either ${describeZone(twin)} or ${describeZone(zone)}. ` +
        "If one is private, say `private: true`; otherwise give each a component of its own.";
      faults.push({ property, reason });
    }
  }
  return { resolved, faults, traces };
}
