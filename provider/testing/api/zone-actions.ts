// The actions on hosted zones, their records and their tags.
import { accessDenied, AwsError, invalidInput, priorRequestNotComplete } from "../aws-error";
import { msSince } from "../faults";
import { noSuchHealthCheck } from "../health-checks";
import { NAME_SERVERS } from "../hosted-zone";
import { checkField } from "../schema";
import { bareZoneId, type EmulatorState, newId, type ZoneEntry } from "../state";
import type { RecordSet } from "../types";
import { compareBytes, listingKey, storedName } from "../zone/names";
import { type Actions, type Call, pageSize } from "./call";
import { type Element, nodesAt, textAt } from "./xml";

const DEFAULT_VPC = { VPCRegion: "us-east-1", VPCId: "vpc-00000000000000001" };
const DELEGATION_SET = { NameServers: { NameServer: NAME_SERVERS } };

export const zoneArn = (id: string): string => `arn:aws:route53:::hostedzone/${id}`;

/** Another account's zone is denied, not missing: a client must not conclude that it is gone. */
function zoneOf({ state, caller, log, id: inPath }: Call, id = inPath): ZoneEntry {
  const zone = state.zones.get(id);
  if (!zone) throw new AwsError("NoSuchHostedZone", `No hosted zone found with ID: ${id}`, 404);
  if (zone.account !== caller.account) throw accessDenied(caller.arn, `route53:${log.action}`, zoneArn(id));
  return zone;
}

function zonesOf({ state, caller }: Call): ZoneEntry[] {
  return [...state.zones.values()].filter(({ account }) => account === caller.account);
}

function zoneElement({ hosted, callerReference, comment }: ZoneEntry): Element {
  return {
    Id: `/hostedzone/${hosted.id}`,
    Name: hosted.name,
    CallerReference: callerReference,
    Config: { Comment: comment, PrivateZone: hosted.private },
    ResourceRecordSetCount: hosted.recordSetCount,
  };
}

/** The caller's zones in the order of `keyOf`, from `start` on. */
function zonePage(call: Call, keyOf: (zone: ZoneEntry) => string, start: string): { page: Element; next?: ZoneEntry } {
  const size = pageSize(call, call.state.settings.zonePageSize);
  const zones = zonesOf(call)
    .filter((zone) => keyOf(zone) >= start)
    .sort((left, right) => compareBytes(keyOf(left), keyOf(right)));
  const HostedZones = { HostedZone: zones.slice(0, size).map(zoneElement) };
  return { page: { HostedZones, IsTruncated: zones.length > size, MaxItems: size }, next: zones[size] };
}

function recordSetElement({ Name, Type, ResourceRecords, ...rest }: RecordSet): Element {
  return { Name, Type, ...rest, ResourceRecords: ResourceRecords && { ResourceRecord: ResourceRecords } };
}

function changeInfo(id: string, change: { submittedAt: number; comment?: string; inSync: boolean }): Element {
  const [Status, SubmittedAt] = [change.inSync ? "INSYNC" : "PENDING", new Date(change.submittedAt).toISOString()];
  return { ChangeInfo: { Id: `/change/${id}`, Status, SubmittedAt, Comment: change.comment } };
}

/** Registers a change for `GetChange`. The reply to the change itself always says PENDING, as AWS's does. */
function submitChange(state: EmulatorState, comment?: string): Element {
  const id = newId("C");
  const change = { submittedAt: Date.now(), comment, inSync: false };
  state.changes.set(id, change);
  return changeInfo(id, change);
}

/** A set may outlive its health check, and can still be deleted. The error names no record. */
function checkHealthChecks({ state: { healthChecks, settings }, caller, log }: Call): void {
  const exists = (id: string): boolean =>
    healthChecks.hasIssued(id) ? healthChecks.has(id, caller.account) : (settings.healthCheckIds?.includes(id) ?? true);
  for (const { Action, ResourceRecordSet } of log.changes ?? []) {
    const id = ResourceRecordSet?.HealthCheckId;
    if (Action !== "DELETE" && id !== undefined && !exists(id)) throw noSuchHealthCheck(id);
  }
}

function tagSet(call: Call, id: string): Element {
  const Tag = [...zoneOf(call, id).tags].map(([Key, Value]) => ({ Key, Value }));
  return { ResourceType: "hostedzone", ResourceId: id, Tags: { Tag } };
}

export const ZONE_ACTIONS: Actions = {
  ChangeResourceRecordSets(call) {
    const { state, log } = call;
    const zone = zoneOf(call);
    if (msSince(zone.lastBatchAt) < state.settings.zoneLockMs) throw priorRequestNotComplete();
    const comment = textAt(call.body, "ChangeBatch", "Comment");
    checkField("Comment", comment, (comment ?? "").length <= 256);
    if (comment !== undefined) log.comment = comment;

    checkHealthChecks(call);
    zone.hosted.apply(log.changes ?? []);
    zone.lastBatchAt = Date.now();
    return submitChange(state, comment);
  },

  ListResourceRecordSets(call) {
    const maxItems = pageSize(call, call.state.settings.pageSize);
    const { sets, next } = zoneOf(call).hosted.list({ ...call.parameters, maxItems });
    return {
      ResourceRecordSets: { ResourceRecordSet: sets.map(recordSetElement) },
      IsTruncated: next !== undefined,
      NextRecordName: next?.name,
      NextRecordType: next?.type,
      NextRecordIdentifier: next?.identifier,
      MaxItems: maxItems,
    };
  },

  GetChange({ state, id }) {
    const change = state.changes.get(id);
    if (!change) throw new AwsError("NoSuchChange", `Could not find resource with ID: ${id}`, 404);
    change.inSync ||= msSince(change.submittedAt) >= state.settings.syncDelayMs;
    return changeInfo(id, change);
  },

  GetHostedZone(call) {
    const zone = zoneOf(call);
    const reach = zone.hosted.private ? { VPCs: { VPC: zone.vpc ?? DEFAULT_VPC } } : { DelegationSet: DELEGATION_SET };
    const Status = call.state.settings.occlusionCheck ? "ENABLED" : "DISABLED";
    const Features = { ChangeGuardrails: { ChangeGuardrail: [{ Name: "NS_OCCLUSION_CHECK", Status }] } };
    return { HostedZone: { ...zoneElement(zone), Features }, ...reach };
  },

  CreateHostedZone(call) {
    const { state, caller, body, log } = call;
    const callerReference = textAt(body, "CallerReference") ?? "";
    checkField("CallerReference", callerReference, /^.{1,128}$/.test(callerReference));
    if (zonesOf(call).some((zone) => zone.callerReference === callerReference)) {
      const message = `A hosted zone has already been created with the caller reference ${callerReference}.`;
      throw new AwsError("HostedZoneAlreadyExists", message, 409);
    }
    const hasVpc = body?.VPC !== undefined;
    if (!hasVpc && textAt(body, "HostedZoneConfig", "PrivateZone") === "true") {
      throw invalidInput("A private hosted zone needs a VPC.");
    }

    const zone = state.createZone({ name: textAt(body, "Name") ?? "", private: hasVpc, account: caller.account });
    zone.callerReference = callerReference;
    zone.comment = textAt(body, "HostedZoneConfig", "Comment");
    if (hasVpc) zone.vpc = { VPCRegion: textAt(body, "VPC", "VPCRegion"), VPCId: textAt(body, "VPC", "VPCId") };
    call.created = log.zoneId = zone.hosted.id;
    const reach = hasVpc ? { VPC: zone.vpc } : { DelegationSet: DELEGATION_SET };
    return { HostedZone: zoneElement(zone), ...submitChange(state), ...reach };
  },

  DeleteHostedZone(call) {
    // The apex NS and SOA cannot be deleted, so two sets is empty.
    if (zoneOf(call).hosted.recordSetCount > 2) {
      const message = "The specified hosted zone contains non-required resource record sets and so cannot be deleted.";
      throw new AwsError("HostedZoneNotEmpty", message);
    }
    call.state.zones.delete(call.id);
    return submitChange(call.state);
  },

  ListHostedZones(call) {
    const { marker } = call.parameters;
    const { page, next } = zonePage(call, (zone) => zone.hosted.id, marker ?? "");
    return { ...page, Marker: marker, NextMarker: next?.hosted.id };
  },

  ListHostedZonesByName(call) {
    const { dnsname: name, hostedzoneid: id } = call.parameters;
    if (id !== undefined && name === undefined) throw invalidInput("HostedZoneId needs a DNSName.");
    // A space sorts before every byte of a stored name, so a zone comes before its subdomains.
    const start = name === undefined ? "" : `${listingKey(storedName(name))} ${bareZoneId(id ?? "")}`;
    const { page, next } = zonePage(call, ({ hosted }) => `${listingKey(hosted.name)} ${hosted.id}`, start);
    return {
      ...page,
      DNSName: name,
      HostedZoneId: id,
      NextDNSName: next?.hosted.name,
      NextHostedZoneId: next?.hosted.id,
    };
  },

  ListTagsForResource: (call) => ({ ResourceTagSet: tagSet(call, call.id) }),

  ListTagsForResources(call) {
    const ids = nodesAt(call.body, "ResourceIds", "ResourceId").flatMap((id) => textAt(id) ?? []);
    checkField("ResourceIds", ids, ids.length >= 1 && ids.length <= 10);
    return { ResourceTagSets: { ResourceTagSet: ids.map((id) => tagSet(call, id)) } };
  },

  ChangeTagsForResource(call) {
    const { tags } = zoneOf(call);
    const added = nodesAt(call.body, "AddTags", "Tag").map((tag) => {
      const [key = "", value = ""] = [textAt(tag, "Key"), textAt(tag, "Value")];
      checkField("Key", key, key.length >= 1 && key.length <= 128);
      checkField("Value", value, value.length <= 256);
      return { key, value };
    });
    for (const key of nodesAt(call.body, "RemoveTagKeys", "Key")) tags.delete(textAt(key) ?? "");
    for (const { key, value } of added) tags.set(key, value);
    return {};
  },
};
