export type { RecordType } from "./dns/record-type";
export type { RecordStatus } from "./lifecycle/status";
export { DnsRecord } from "./resources/record/dns-record";
export type {
  AliasArgs,
  AliasRecordArgs,
  BaseRecordArgs,
  DnsRecordArgs,
  TargetsRecordArgs,
  ValuesRecordArgs,
} from "./resources/record/args";
export type {
  AdoptArgs,
  AssumeRoleArgs,
  AwsArgs,
  CommonArgs,
  ExternalDnsArgs,
  ZoneArgs,
  ZoneInput,
  ZoneResource,
} from "./resources/record/common-args";
export type { GeolocationArgs, GeoproximityArgs, RoutingArgs, RoutingPolicies } from "./resources/record/routing-args";
export * from "./resources/kubernetes/index";
export type { FederatedCluster, FederatedDnsArgs } from "./resources/federated/args";
export { FederatedDns } from "./resources/federated/federated-dns";
