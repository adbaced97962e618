export type { RecordType } from "./dns/record-type";
export type { RecordStatus } from "./lifecycle/status";
export { DnsRecord } from "./resources/dns-record";
export type {
  AliasArgs,
  AliasRecordArgs,
  BaseRecordArgs,
  DnsRecordArgs,
  TargetsRecordArgs,
  ValuesRecordArgs,
} from "./resources/dns-record-args";
export type {
  AdoptArgs,
  AssumeRoleArgs,
  AwsArgs,
  CommonArgs,
  ExternalDnsArgs,
  ZoneArgs,
  ZoneInput,
  ZoneResource,
} from "./resources/options";
export type { GeolocationArgs, GeoproximityArgs, RoutingArgs, RoutingPolicies } from "./resources/routing-args";
export * from "./resources/kubernetes-exports";
export type { FederatedCluster, FederatedDnsArgs } from "./resources/federated-args";
export { FederatedDns } from "./resources/federated-dns";
