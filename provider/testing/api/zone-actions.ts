import { AwsError, invalidInput } from "../aws-error";
import { NAME_SERVERS } from "../hosted-zone";
import { compareBytes, listingKey, storedName } from "../zone/names";
import { checkField } from "../zone/request-checks";
import { bareZoneId, type ZoneEntry } from "../zones";
import { type Handled, type Call, pageSize, parameter, zoneOf } from "./call";
import { submitChange } from "./record-actions";
import { child, type Element, text } from "./xml";

const DEFAULT_VPC = { VPCRegion: "us-east-1", VPCId: "vpc-00000000000000001" };
const DELEGATION_SET = { NameServers: { NameServer: NAME_SERVERS } };

function zoneElement({ hosted, callerReference, comment }: ZoneEntry): Element {
  return {
    Id: `/hostedzone/${hosted.id}`,
    Name: hosted.name,
    CallerReference: callerReference,
    Config: { Comment: comment, PrivateZone: hosted.private },
    ResourceRecordSetCount: hosted.recordSetCount,
  };
}

export function getHostedZone(call: Call): Handled {
  const zone = zoneOf(call, call.id);
  const reach = zone.hosted.private ? { VPCs: { VPC: zone.vpc ?? DEFAULT_VPC } } : { DelegationSet: DELEGATION_SET };
  const guardrail = { Name: "NS_OCCLUSION_CHECK", Status: call.state.settings.occlusionCheck ? "ENABLED" : "DISABLED" };
  const Features = { ChangeGuardrails: { ChangeGuardrail: [guardrail] } };
  return { content: { HostedZone: { ...zoneElement(zone), Features }, ...reach } };
}

export function createHostedZone({ state, caller, body, log }: Call): Handled {
  const callerReference = text(body, "CallerReference") ?? "";
  checkField("CallerReference", callerReference, /^.{1,128}$/.test(callerReference));
  if (state.zones.ofAccount(caller.account).some((zone) => zone.callerReference === callerReference)) {
    const message = `A hosted zone has already been created with the caller reference ${callerReference}.`;
    throw new AwsError("HostedZoneAlreadyExists", message, 409);
  }
  const config = child(body, "HostedZoneConfig");
  const vpc = child(body, "VPC");
  if (!vpc && text(config, "PrivateZone") === "true") throw invalidInput("A private hosted zone needs a VPC.");

  const options = { name: text(body, "Name") ?? "", private: vpc !== undefined, account: caller.account };
  const zone = state.zones.create(options, state.settings);
  zone.callerReference = callerReference;
  zone.comment = text(config, "Comment");
  zone.vpc = vpc && { VPCRegion: text(vpc, "VPCRegion"), VPCId: text(vpc, "VPCId") };
  log.zoneId = zone.hosted.id;
  const reach = zone.vpc ? { VPC: zone.vpc } : { DelegationSet: DELEGATION_SET };
  return {
    content: { HostedZone: zoneElement(zone), ChangeInfo: submitChange(state), ...reach },
    location: `/2013-04-01/hostedzone/${zone.hosted.id}`,
  };
}

export function deleteHostedZone(call: Call): Handled {
  // The apex NS and SOA cannot be deleted, so two sets is empty.
  if (zoneOf(call, call.id).hosted.recordSetCount > 2) {
    const message = "The specified hosted zone contains non-required resource record sets and so cannot be deleted.";
    throw new AwsError("HostedZoneNotEmpty", message);
  }
  call.state.zones.byId.delete(call.id);
  return { content: { ChangeInfo: submitChange(call.state) } };
}

/** The caller's zones in the order of `keyOf`, from `start` on. */
function zonePage(call: Call, keyOf: (zone: ZoneEntry) => string, start: string): { page: Element; next?: ZoneEntry } {
  const size = pageSize(call, call.state.settings.zonePageSize);
  const zones = call.state.zones
    .ofAccount(call.caller.account)
    .filter((zone) => keyOf(zone) >= start)
    .sort((left, right) => compareBytes(keyOf(left), keyOf(right)));
  const HostedZones = { HostedZone: zones.slice(0, size).map(zoneElement) };
  return { page: { HostedZones, IsTruncated: zones.length > size, MaxItems: size }, next: zones[size] };
}

export function listHostedZones(call: Call): Handled {
  const marker = parameter(call, "marker");
  const { page, next } = zonePage(call, (zone) => zone.hosted.id, marker ?? "");
  return { content: { ...page, Marker: marker, NextMarker: next?.hosted.id } };
}

export function listHostedZonesByName(call: Call): Handled {
  const name = parameter(call, "dnsname");
  const id = parameter(call, "hostedzoneid");
  if (id !== undefined && name === undefined) throw invalidInput("HostedZoneId needs a DNSName.");
  // A space sorts before every byte of a stored name, so a zone comes before its subdomains.
  const start = name === undefined ? "" : `${listingKey(storedName(name))} ${bareZoneId(id ?? "")}`;
  const { page, next } = zonePage(call, ({ hosted }) => `${listingKey(hosted.name)} ${hosted.id}`, start);
  return {
    content: {
      ...page,
      DNSName: name,
      HostedZoneId: id,
      NextDNSName: next?.hosted.name,
      NextHostedZoneId: next?.hosted.id,
    },
  };
}
