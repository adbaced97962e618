// The arguments of a `FederatedDns`, awaited, checked and in canonical form.
import * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { ARGUMENT_SCHEMAS } from "../../dns/argument-schemas";
import { quoted, reasonOf, UserError } from "../../base/errors";
import { healthCheckSchema, whyUnprobeable, type HealthCheck } from "../../dns/health-check";
import { parseName } from "../../dns/name";
import { parseArgument, type Fault } from "../../dns/parse-declaration";
import { fields, flag, matching, parsedString } from "../../dns/schema";
import { hostnameOf } from "../../dns/address";
import { allKnown, containsUnknown, UNKNOWN } from "../../dns/unknown";
import { mixtureFault, type Federation, type Member } from "../../kubernetes/federation";
import { loadBalancerTargets } from "../../kubernetes/kinds/common";
import { isMap } from "../../kubernetes/objects/manifest";
import { COMMON_KEYS, commonFaults } from "../component/shared";
import type { FederatedDnsArgs } from "./args";
import { readObject, type Dependencies } from "../kubernetes-dns/object";
import { isDeferred, unwrap } from "../sdk/unwrap";
import { peek, type Peeked } from "../sdk/internals";

export interface ReadMember extends Member, Dependencies {
  readonly secret: boolean;
}

export interface Clusters {
  readonly federation: Federation;
  /** Whether the names came from a secret. */
  readonly secret: boolean;
  /** Undefined in a preview that does not know yet which clusters there are. */
  readonly members?: readonly ReadMember[];
  readonly faults: readonly Fault[];
}

const label = matching(/^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$/, "one DNS label", (text) => text.toLowerCase());
const NAME_PARTS = { domain: parsedString(parseName), service: label, namespace: label, federation: label };
const CLUSTER_PARTS = {
  name: matching(/^[\w.-]{1,128}$/, "a name of 1 to 128 letters, digits, dots, hyphens or underscores"),
  region: label,
  availabilityZone: label,
  healthy: flag.default(true),
};
const ARGUMENTS = ["zone", ...Object.keys(NAME_PARTS), "clusters", "healthCheck", ...COMMON_KEYS];

function keyFaults(property: string, given: object, keys: readonly string[]): Fault[] {
  return parseArgument(property, fields(Object.fromEntries(keys.map((key) => [key, z.unknown().optional()]))), given)
    .faults;
}

/** Each part by itself, so that an unknown one does not hide the others. */
async function parts<T>(
  prefix: string,
  given: object,
  schemas: Record<string, z.ZodType>,
  faults: Fault[],
): Promise<[T, boolean]> {
  const { value, secret } = await peek(Object.keys(schemas).map((key) => (given as Record<string, unknown>)[key]));
  const entries = Object.entries(schemas).map(([key, schema], index) => {
    const parsed = parseArgument(prefix + key, schema, (value as unknown[])[index] ?? undefined);
    faults.push(...parsed.faults);
    return [key, parsed.value ?? UNKNOWN];
  });
  return [Object.fromEntries(entries) as T, secret];
}

interface Found extends Dependencies {
  readonly targets: unknown;
  readonly surplus?: boolean;
  readonly secret: boolean;
}

async function targetsOf(cluster: Record<string, unknown>, property: string): Promise<Found> {
  const given = cluster.source ?? cluster.targets;
  const isResource = pulumi.Resource.isInstance(given);
  const { value, secrets, traces } = await unwrap(given);
  const found = { secret: secrets.length > 0, traces, resources: [] };
  if (cluster.source === undefined || value === UNKNOWN) return { ...found, targets: value ?? [] };
  const entry = isResource || !isDeferred(given) ? given : value;
  const kind = isMap(value) && !isResource && value.kind === undefined ? "Service" : undefined;
  const object = isMap(entry) && (await readObject(entry, { property, kind, secret: found.secret, traces }));
  if (object === "unknown") return { ...found, targets: UNKNOWN };
  if (typeof object !== "object" || !["Service", "Ingress"].includes(object.kind.id)) {
    throw new UserError("It must be a LoadBalancer Service or an Ingress. For anything else, give `targets`.");
  }
  const { targets } = loadBalancerTargets(object.manifest);
  const hostname = allKnown(targets) ? hostnameOf(targets.toSorted()) : undefined;
  const surplus = hostname !== undefined && targets.length > 1;
  return { ...object.dependencies, secret: object.secretValues, targets: surplus ? [hostname] : targets, surplus };
}

/** Outputs among plain data are left alone, since not all of them need ever resolve. */
const outermost = async (input: unknown): Promise<Peeked> =>
  isDeferred(input) ? peek(input) : { value: input, secret: false };

async function readMember(entry: unknown, property: string, faults: Fault[]): Promise<ReadMember | undefined> {
  const outer = await outermost(entry);
  if (outer.value === UNKNOWN) return undefined;
  faults.push(...keyFaults(property, outer.value as object, [...Object.keys(CLUSTER_PARTS), "targets", "source"]));
  if (!isMap(outer.value)) return undefined;
  const cluster = outer.value;
  const [named, secret] = await parts<Omit<Member, "targets">>(`${property}.`, cluster, CLUSTER_PARTS, faults);
  const member = { ...named, targets: [], secret: secret || outer.secret, resources: [], traces: [] };
  const hasSource = cluster.source !== undefined;
  if (hasSource ? cluster.targets !== undefined : !("targets" in cluster) && named.healthy !== false) {
    faults.push({ property, reason: "Give exactly one of `targets` and `source`." });
  }
  if ((await peek(cluster.name)).secret) {
    const reason = "It becomes part of resource names, so it cannot be a secret.";
    faults.push({ property: `${property}.name`, reason });
  }
  // A cluster that is down may never answer, and must not hold up its own withdrawal.
  if (named.healthy === false) return member;
  const key = `${property}.${hasSource ? "source" : "targets"}`;
  try {
    const { targets, ...found } = await targetsOf(cluster, key);
    const parsed = parseArgument(key, ARGUMENT_SCHEMAS.targets, targets);
    faults.push(
      ...parsed.faults.map((fault) => (found.secret ? { ...fault, reason: "It is not a valid target." } : fault)),
    );
    return { ...member, ...found, secret: member.secret || found.secret, targets: parsed.value ?? UNKNOWN };
  } catch (error) {
    faults.push({ property: key, reason: reasonOf(error) });
    return member;
  }
}

/** @param given The argument, of which `check` is the canonical form if it is known. */
function withHealthCheck(member: ReadMember, given: unknown, check: HealthCheck | undefined): ReadMember {
  const unprobeable = check && member.targets !== UNKNOWN && whyUnprobeable(member.targets, check);
  if (unprobeable && member.healthy !== false) return { ...member, targets: [], unprobeable };
  return { ...member, isChecked: given === UNKNOWN ? given : given !== undefined };
}

export async function readClusters(args: FederatedDnsArgs): Promise<Clusters> {
  const faults = [...keyFaults("arguments", args, ARGUMENTS), ...(await commonFaults(args))];
  const [federation, secret] = await parts<Federation>("", args, NAME_PARTS, faults);
  if (args.zone === undefined) faults.push({ property: "zone", reason: "Give the hosted zone's id or name." });
  const given = (await peek(args.healthCheck)).value ?? undefined;
  const check = parseArgument("healthCheck", healthCheckSchema.optional(), given);
  faults.push(...check.faults);
  const list = await outermost(args.clusters);
  if (!Array.isArray(list.value)) {
    if (list.value !== UNKNOWN) faults.push({ property: "clusters", reason: "It must be a list of clusters." });
    return { federation, secret, faults };
  }
  const read = await Promise.all(list.value.map((entry, index) => readMember(entry, `clusters[${index}]`, faults)));
  const members = read.flatMap((member) =>
    member && !containsUnknown(member.name) ? [withHealthCheck(member, given, check.value)] : [],
  );
  const twin = members.find((member, index) => members.findIndex(({ name }) => name === member.name) !== index);
  const reasons = [twin && `Two are called ${quoted(twin.name)}. Give each a name of its own.`, mixtureFault(members)];
  faults.push(...reasons.flatMap((reason) => (reason ? [{ property: "clusters", reason }] : [])));
  return {
    federation,
    secret: secret || list.secret,
    members: members.length === read.length ? members : undefined,
    faults,
  };
}
