// Every call that this library makes to Route 53. The IAM policies in the manual are tested against this file.
import {
  ChangeResourceRecordSetsCommand,
  CreateHealthCheckCommand,
  DeleteHealthCheckCommand,
  GetChangeCommand,
  GetHealthCheckStatusCommand,
  GetHostedZoneCommand,
  ListHealthChecksCommand,
  ListHostedZonesCommand,
  ListResourceRecordSetsCommand,
  ListTagsForResourcesCommand,
  type HealthCheck,
  type HostedZone,
  type RRType,
} from "@aws-sdk/client-route-53";
import { canonicalName } from "../dns/name";
import type { Zone } from "../dns/zone";
import type { Route53Api } from "./api";
import { createClient } from "./client";
import type { Connection } from "./connection";
import { attempt, hasCode, isOutage, type Route53Error, type Send } from "./errors";
import type { Pace } from "./pace";
import type { StackSettings } from "./stack-settings";
import { watchFields } from "./unknown-fields";

const OUTAGE_MS = 60_000;
const PAGE_SIZE = 300;
const CHECKS_PER_PAGE = 1000;
const ZONES_PER_TAG_CALL = 10;

/** Ids come back as paths, such as `/hostedzone/Z0123`. */
const bareId = (path = ""): string => path.slice(path.lastIndexOf("/") + 1);

function zoneOf({ Id, Name = "", Config }: Partial<HostedZone> = {}): Zone {
  return { id: bareId(Id), name: canonicalName(Name), private: Config?.PrivateZone ?? false };
}

export async function connect(
  connection: Connection,
  settings: StackSettings,
  pace: Pace,
  deadlineMs: number,
): Promise<Route53Api> {
  const client = await createClient(connection, settings, pace, deadlineMs);

  // Resources come in waves, and each wave would otherwise wait out the deadline again.
  let outage: { readonly error: Route53Error; readonly until: number } | undefined;

  const submitted = new Set<string>();

  async function call<T>(action: string, send: Send<T>): Promise<T> {
    if (outage && performance.now() < outage.until) throw outage.error;
    return attempt(action, deadlineMs, send).catch((error: Route53Error) => {
      // After a failed write, the read that finds out whether it committed must still be tried.
      if (isOutage(error) && /^(List|Get)/.test(action)) {
        outage = { error, until: performance.now() + OUTAGE_MS };
      }
      throw error;
    });
  }

  return {
    async listRecordSets(zoneId, start) {
      const command = new ListResourceRecordSetsCommand({
        HostedZoneId: zoneId,
        StartRecordName: start?.name,
        StartRecordType: start?.type as RRType | undefined,
        StartRecordIdentifier: start?.identifier,
        MaxItems: PAGE_SIZE,
      });
      const withUnknownFields = watchFields(client, command);
      const page = await call("ListResourceRecordSets", (options) => client.send(command, options));
      const { NextRecordName: name, NextRecordType: type, NextRecordIdentifier: identifier } = page;
      return {
        sets: withUnknownFields(page.ResourceRecordSets ?? []),
        next: page.IsTruncated && name ? { name, type, identifier } : undefined,
      };
    },

    async changeRecordSets(zoneId, changes, comment) {
      const ChangeBatch = { Changes: changes, Comment: comment };
      const command = new ChangeResourceRecordSetsCommand({ HostedZoneId: zoneId, ChangeBatch });
      const { ChangeInfo } = await call("ChangeResourceRecordSets", (options) => client.send(command, options));
      const id = bareId(ChangeInfo?.Id);
      submitted.add(id);
      return id;
    },

    async listZones() {
      const zones: Zone[] = [];
      let marker: string | undefined;
      do {
        const command = new ListHostedZonesCommand({ Marker: marker });
        const page = await call("ListHostedZones", (options) => client.send(command, options));
        // Another service, such as Cloud Map, manages a linked zone, and Route 53 takes no changes to it.
        zones.push(...(page.HostedZones ?? []).filter((zone) => !zone.LinkedService).map(zoneOf));
        marker = page.IsTruncated ? page.NextMarker : undefined;
      } while (marker !== undefined);
      return zones;
    },

    async getZone(id) {
      const command = new GetHostedZoneCommand({ Id: id });
      return zoneOf((await call("GetHostedZone", (options) => client.send(command, options))).HostedZone);
    },

    async guardrailsOf(zoneId) {
      const command = new GetHostedZoneCommand({ Id: zoneId });
      const { HostedZone: zone } = await call("GetHostedZone", (options) => client.send(command, options));
      const guardrails = zone?.Features?.ChangeGuardrails ?? [];
      return guardrails.flatMap(({ Name, Status }) => (Name && Status === "ENABLED" ? Name : []));
    },

    async listTags(ids) {
      const tags = new Map<string, Map<string, string>>();
      for (let start = 0; start < ids.length; start += ZONES_PER_TAG_CALL) {
        const ResourceIds = ids.slice(start, start + ZONES_PER_TAG_CALL);
        const command = new ListTagsForResourcesCommand({ ResourceType: "hostedzone", ResourceIds });
        const { ResourceTagSets = [] } = await call("ListTagsForResources", (options) => client.send(command, options));
        for (const { ResourceId, Tags = [] } of ResourceTagSets) {
          tags.set(bareId(ResourceId), new Map(Tags.map(({ Key = "", Value = "" }) => [Key, Value])));
        }
      }
      return tags;
    },

    async isInSync(changeId) {
      const command = new GetChangeCommand({ Id: changeId });
      try {
        return (await call("GetChange", (options) => client.send(command, options))).ChangeInfo?.Status === "INSYNC";
      } catch (error) {
        // A component keeps the ids of earlier runs, and Route 53 forgets a change long after it has spread.
        if (hasCode(error, "NoSuchChange") && !submitted.has(changeId)) return true;
        throw error;
      }
    },

    async listHealthChecks() {
      const checks: HealthCheck[] = [];
      let marker: string | undefined;
      do {
        const command = new ListHealthChecksCommand({ Marker: marker, MaxItems: CHECKS_PER_PAGE });
        const page = await call("ListHealthChecks", (options) => client.send(command, options));
        checks.push(...(page.HealthChecks ?? []));
        marker = page.IsTruncated ? page.NextMarker : undefined;
      } while (marker !== undefined);
      return checks;
    },

    async createHealthCheck(reference, config) {
      const command = new CreateHealthCheckCommand({ CallerReference: reference, HealthCheckConfig: config });
      return (await call("CreateHealthCheck", (options) => client.send(command, options))).HealthCheck?.Id ?? "";
    },

    async deleteHealthCheck(id) {
      const command = new DeleteHealthCheckCommand({ HealthCheckId: id });
      await call("DeleteHealthCheck", (options) => client.send(command, options));
    },

    async getHealthCheckStatus(id) {
      const command = new GetHealthCheckStatusCommand({ HealthCheckId: id });
      const answer = await call("GetHealthCheckStatus", (options) => client.send(command, options));
      return (answer.HealthCheckObservations ?? []).flatMap(({ StatusReport }) => StatusReport?.Status ?? []);
    },
  };
}
