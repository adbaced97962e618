// Short spellings of record sets and changes, in the AWS SDK's shape.
import type { Change, ResourceRecordSet, RRType } from "@aws-sdk/client-route-53";

type Fields = Partial<ResourceRecordSet>;

export const set = (Name: string, Type: RRType, values: string | string[], extra: Fields = {}): ResourceRecordSet => ({
  Name,
  Type,
  TTL: 300,
  ResourceRecords: [values].flat().map((Value) => ({ Value })),
  ...extra,
});

export const alias = (Name: string, DNSName: string, HostedZoneId: string, extra: Fields = {}): ResourceRecordSet => ({
  Name,
  Type: "A",
  AliasTarget: { HostedZoneId, DNSName, EvaluateTargetHealth: false },
  ...extra,
});

export const create = (ResourceRecordSet: ResourceRecordSet): Change => ({ Action: "CREATE", ResourceRecordSet });
export const remove = (ResourceRecordSet: ResourceRecordSet): Change => ({ Action: "DELETE", ResourceRecordSet });
export const upsert = (ResourceRecordSet: ResourceRecordSet): Change => ({ Action: "UPSERT", ResourceRecordSet });

export const times = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index));
