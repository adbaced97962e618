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
  type HostedZone,
  type RRType,
} from "@aws-sdk/client-route-53";
import { buffer } from "node:stream/consumers";
import { canonicalName } from "../dns/name";
import type { Zone } from "../dns/zone";
import type { Route53Api } from "./api";
import { clientConfig, sender } from "./client";
import type { Connection } from "./connection";
import { hasCode } from "./errors";
import type { Pace } from "./pace";
import type { StackSettings } from "./stack-settings";
import { unknownFieldsIn } from "./wire";

const PAGE_SIZE = 300;
const CHECKS_PER_PAGE = 1000;
const ZONES_PER_TAG_CALL = 10;

/** Ids come back as paths, such as `/hostedzone/Z0123`. */
const bareId = (path = ""): string => path.slice(path.lastIndexOf("/") + 1);

function zoneOf({ Id, Name = "", Config }: Partial<HostedZone> = {}): Zone {
  return { id: bareId(Id), name: canonicalName(Name), private: Config?.PrivateZone ?? false };
}

async function allPages<Page extends { IsTruncated?: boolean; NextMarker?: string }>(
  read: (marker?: string) => Promise<Page>,
  marker?: string,
): Promise<Page[]> {
  const page = await read(marker);
  return page.IsTruncated && page.NextMarker ? [page, ...(await allPages(read, page.NextMarker))] : [page];
}

export async function connect(
  connection: Connection,
  settings: StackSettings,
  pace: Pace,
  deadlineMs: number,
): Promise<Route53Api> {
  const send = sender(await clientConfig(connection, settings, deadlineMs), pace, deadlineMs);
  const submitted = new Set<string>();

  return {
    async listRecordSets(zoneId, start) {
      const command = new ListResourceRecordSetsCommand({
        HostedZoneId: zoneId,
        StartRecordName: start?.name,
        StartRecordType: start?.type as RRType | undefined,
        StartRecordIdentifier: start?.identifier,
        MaxItems: PAGE_SIZE,
      });
      // The SDK drops the fields of a set that it does not know, so they are looked for in the response itself.
      let unknown: string[][] = [];
      command.middlewareStack.add(
        (next) => async (request) => {
          const result = await next(request);
          const response = result.response as { body: unknown };
          response.body = await buffer(response.body as NodeJS.ReadableStream);
          unknown = unknownFieldsIn(String(response.body));
          return result;
        },
        { step: "deserialize", priority: "low" },
      );
      const { ResourceRecordSets: sets = [], ...page } = await send(command);
      const { NextRecordName: name, NextRecordType: type, NextRecordIdentifier: identifier } = page;
      return {
        sets: sets.map((set, index) => (unknown[index]?.length ? { ...set, unknownFields: unknown[index] } : set)),
        next: page.IsTruncated && name ? { name, type, identifier } : undefined,
      };
    },

    async changeRecordSets(HostedZoneId, changes, comment) {
      const ChangeBatch = { Changes: changes, Comment: comment };
      const id = bareId(
        (await send(new ChangeResourceRecordSetsCommand({ HostedZoneId, ChangeBatch }))).ChangeInfo?.Id,
      );
      submitted.add(id);
      return id;
    },

    async listZones() {
      const pages = await allPages((Marker) => send(new ListHostedZonesCommand({ Marker })));
      // Another service, such as Cloud Map, manages a linked zone, and Route 53 takes no changes to it.
      return pages.flatMap(({ HostedZones = [] }) => HostedZones.filter((zone) => !zone.LinkedService).map(zoneOf));
    },

    getZone: async (Id) => zoneOf((await send(new GetHostedZoneCommand({ Id }))).HostedZone),

    async guardrailsOf(Id) {
      const guardrails = (await send(new GetHostedZoneCommand({ Id }))).HostedZone?.Features?.ChangeGuardrails ?? [];
      return guardrails.flatMap(({ Name, Status }) => (Name && Status === "ENABLED" ? Name : []));
    },

    async listTags(ids) {
      const tags = new Map<string, Map<string, string>>();
      for (let start = 0; start < ids.length; start += ZONES_PER_TAG_CALL) {
        const ResourceIds = ids.slice(start, start + ZONES_PER_TAG_CALL);
        const answer = await send(new ListTagsForResourcesCommand({ ResourceType: "hostedzone", ResourceIds }));
        for (const { ResourceId, Tags = [] } of answer.ResourceTagSets ?? []) {
          tags.set(bareId(ResourceId), new Map(Tags.map(({ Key = "", Value = "" }) => [Key, Value])));
        }
      }
      return tags;
    },

    async isInSync(Id) {
      try {
        return (await send(new GetChangeCommand({ Id }))).ChangeInfo?.Status === "INSYNC";
      } catch (error) {
        // A component keeps the ids of earlier runs, and Route 53 forgets a change long after it has spread.
        if (hasCode(error, "NoSuchChange") && !submitted.has(Id)) return true;
        throw error;
      }
    },

    async listHealthChecks() {
      const pages = await allPages((Marker) =>
        send(new ListHealthChecksCommand({ Marker, MaxItems: CHECKS_PER_PAGE })),
      );
      return pages.flatMap(({ HealthChecks = [] }) => HealthChecks);
    },

    async createHealthCheck(CallerReference, HealthCheckConfig) {
      return (await send(new CreateHealthCheckCommand({ CallerReference, HealthCheckConfig }))).HealthCheck?.Id ?? "";
    },

    deleteHealthCheck: async (HealthCheckId) => void (await send(new DeleteHealthCheckCommand({ HealthCheckId }))),

    async getHealthCheckStatus(HealthCheckId) {
      const answer = await send(new GetHealthCheckStatusCommand({ HealthCheckId }));
      return (answer.HealthCheckObservations ?? []).flatMap(({ StatusReport }) => StatusReport?.Status ?? []);
    },
  };
}
