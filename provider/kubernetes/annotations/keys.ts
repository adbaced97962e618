// An annotation goes by a short name here: external-dns's as they are, `kops/...` and `gardener/...`.
const FAMILIES = new Map([
  ["external-dns.alpha.kubernetes.io", ""],
  ["external-dns.kubernetes.io", ""],
  ["dns.alpha.kubernetes.io", "kops/"],
  ["dns.gardener.cloud", "gardener/"],
]);

/** The short name of a key, or undefined if it belongs to no DNS controller. */
export function annotationName(key: string): string | undefined {
  const [prefix = "", ...rest] = key.trim().toLowerCase().split("/");
  const family = FAMILIES.get(prefix);
  return family === undefined ? undefined : family + rest.join("/");
}

export const HOSTNAME_ANNOTATIONS = ["hostname", "kops/external", "kops/internal", "gardener/dnsnames"];

/** Those whose values end up in the names of resources. */
export const NAMING_ANNOTATIONS = [
  ...HOSTNAME_ANNOTATIONS,
  "internal-hostname",
  "set-identifier",
  "gardener/routing-policy",
];
