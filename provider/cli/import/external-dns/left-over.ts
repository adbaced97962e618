// The flags that no argument stands for. Any that is not known to be harmless is reported, by name alone.
import type { Instance } from "./instance";

/** These change how external-dns runs, or another provider, and not which records Route 53 has. */
const HARMLESS = [
  /^(log-.*|metrics-address|once|events|events-emit|listen-endpoint-events|kube-api-.*|request-timeout)$/,
  /(^|-)(interval|cache-time|cache-duration|retries)$|batch-change-size/,
  /^(aws-sd|dynamodb|akamai|alibaba|azure|cloudflare|coredns|digitalocean|exoscale|godaddy|google|infoblox)-/,
  /^(inmemory|ns1|oci|ovh|pdns|pihole|plural|rfc2136|tls|transip|webhook)-/,
  /^(zone-name-filter|txt-new-format-only|txt-encrypt-aes-key|gateway-listener-sets|enable-legacy-annotation-prefix)$/,
];

/** The default before 0.22, and the one since. The component reads both. */
export const ANNOTATION_PREFIXES = ["external-dns.alpha.kubernetes.io/", "external-dns.kubernetes.io/"];

/** The default of any other switch is "false". */
const DEFAULTS = new Map([
  ["aws-evaluate-target-health", "true"],
  ["crd-source-apiversion", "externaldns.k8s.io/v1alpha1"],
  ["crd-source-kind", "DNSEndpoint"],
  ["exclude-unschedulable", "true"],
  ["skipper-routegroup-groupversion", "zalando.org/v1"],
]);

const OTHER_CLUSTER = "Name that cluster in `discover`.";
const OTHER_KIND = "Describe that kind in `customKinds`.";
const ANY_TARGET = "Every target is published.";
const ADVICE = new Map([
  ["aws-assume-role-external-id", "It is a credential. Set `aws.assumeRole.externalId` from a secret."],
  ["aws-evaluate-target-health", "Aliases evaluate health, unless their objects have that annotation."],
  ["crd-source-apiversion", OTHER_KIND],
  ["crd-source-kind", OTHER_KIND],
  ["dry-run", "This program does write records."],
  ["exclude-target-net", ANY_TARGET],
  ["force-default-targets", "An object's own address wins over `defaultTargets`."],
  ["kubeconfig", OTHER_CLUSTER],
  ["migrate-from-txt-owner", "Records that the former owner still marks are not adopted."],
  ["publish-internal-services", "Name a ClusterIP Service's hosts in its `internal-hostname` annotation."],
  ["resolve-service-load-balancer-hostname", "A load balancer's hostname becomes an alias or a CNAME."],
  ["server", OTHER_CLUSTER],
  ["target-net-filter", ANY_TARGET],
  ["unstructured-resource", OTHER_KIND],
]);

export function noteLeftOver(instance: Instance): void {
  if (instance.all("annotation-prefix").some((prefix) => !ANNOTATION_PREFIXES.includes(prefix))) {
    instance.notCarried("annotation-prefix", "Only external-dns's own prefixes are read.");
  }
  for (const flag of instance.leftOver((name) => DEFAULTS.get(name) ?? "false")) {
    if (HARMLESS.some((pattern) => pattern.test(flag))) continue;
    instance.notCarried(flag, ADVICE.get(flag) ?? "It has no counterpart. Check the preview for what that changes.");
  }
}
