import type { Handled, Call } from "./call";
import {
  createHealthCheck,
  deleteHealthCheck,
  getHealthCheck,
  getHealthCheckStatus,
  listHealthChecks,
  updateHealthCheck,
} from "./health-check-actions";
import { changeResourceRecordSets, getChange, listResourceRecordSets } from "./record-actions";
import { assumeRole, getCallerIdentity } from "./sts-actions";
import { changeTagsForResource, listTagsForResource, listTagsForResources } from "./tag-actions";
import {
  createHostedZone,
  deleteHostedZone,
  getHostedZone,
  listHostedZones,
  listHostedZonesByName,
} from "./zone-actions";

type Handler = (call: Call) => Handled;

export interface Route {
  service: "route53" | "sts";
  action: string;
  handle: Handler;
  id: string;
}

const ROUTE53: readonly (readonly [request: RegExp, action: string, handle: Handler])[] = [
  [/^POST hostedzone\/([^/]+)\/rrset$/, "ChangeResourceRecordSets", changeResourceRecordSets],
  [/^GET hostedzone\/([^/]+)\/rrset$/, "ListResourceRecordSets", listResourceRecordSets],
  [/^GET change\/([^/]+)$/, "GetChange", getChange],
  [/^GET hostedzone\/([^/]+)$/, "GetHostedZone", getHostedZone],
  [/^DELETE hostedzone\/([^/]+)$/, "DeleteHostedZone", deleteHostedZone],
  [/^POST hostedzone$/, "CreateHostedZone", createHostedZone],
  [/^GET hostedzone$/, "ListHostedZones", listHostedZones],
  [/^GET hostedzonesbyname$/, "ListHostedZonesByName", listHostedZonesByName],
  [/^GET tags\/hostedzone\/([^/]+)$/, "ListTagsForResource", listTagsForResource],
  [/^POST tags\/hostedzone\/([^/]+)$/, "ChangeTagsForResource", changeTagsForResource],
  [/^POST tags\/hostedzone$/, "ListTagsForResources", listTagsForResources],
  [/^POST healthcheck$/, "CreateHealthCheck", createHealthCheck],
  [/^GET healthcheck$/, "ListHealthChecks", listHealthChecks],
  [/^GET healthcheck\/([^/]+)$/, "GetHealthCheck", getHealthCheck],
  [/^POST healthcheck\/([^/]+)$/, "UpdateHealthCheck", updateHealthCheck],
  [/^DELETE healthcheck\/([^/]+)$/, "DeleteHealthCheck", deleteHealthCheck],
  [/^GET healthcheck\/([^/]+)\/status$/, "GetHealthCheckStatus", getHealthCheckStatus],
];

const STS = new Map<string, Handler>([
  ["AssumeRole", assumeRole],
  ["GetCallerIdentity", getCallerIdentity],
]);

export const ACTIONS: readonly string[] = [...ROUTE53.map(([, action]) => action), ...STS.keys()];

export function route53Route(method: string, path: string): Route | undefined {
  // Some clients end a path with a slash.
  const request = `${method} ${/^\/2013-04-01\/(.*?)\/?$/.exec(path)?.[1] ?? ""}`;
  for (const [pattern, action, handle] of ROUTE53) {
    const match = pattern.exec(request);
    if (match) return { service: "route53", action, handle, id: match[1] ?? "" };
  }
  return undefined;
}

export function stsRoute(action: string): Route | undefined {
  const handle = STS.get(action);
  return handle && { service: "sts", action, handle, id: "" };
}
