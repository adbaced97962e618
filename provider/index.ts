import * as route53 from "./program/route53/index";

export type { RecordType } from "./dns/record-type";
export type { RecordStatus } from "./lifecycle/status";
export { DnsRecord } from "./program/record/dns-record";
export type {
  AliasArgs,
  AliasRecordArgs,
  BaseRecordArgs,
  DnsRecordArgs,
  TargetsRecordArgs,
  ValuesRecordArgs,
} from "./program/record/args";
export type {
  AdoptArgs,
  AssumeRoleArgs,
  AwsArgs,
  CommonArgs,
  ExternalDnsArgs,
  HealthCheckArgs,
  ZoneArgs,
  ZoneInput,
  ZoneResource,
} from "./program/record/common-args";
export type {
  AzAffinityArgs,
  GeolocationArgs,
  GeoproximityArgs,
  RoutingArgs,
  RoutingPolicies,
} from "./program/record/routing-args";
export { route53 };
export * from "./program/kubernetes-dns/index";
export type { FederatedCluster, FederatedDnsArgs } from "./program/federated/args";
export { FederatedDns } from "./program/federated/federated-dns";
export type { CertificateDnsArgs, CertificateResource, ValidationOption } from "./program/certificate/args";
export { CertificateDns } from "./program/certificate/certificate-dns";
