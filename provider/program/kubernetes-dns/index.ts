export type { CustomKind, KubernetesHost, KubernetesObject } from "../../kubernetes/read/callback-args";
export type { KubernetesKind } from "../../kubernetes/kinds/kind";
export type {
  DiscoverArgs,
  DomainsArgs,
  GatewaysArgs,
  KubernetesDnsArgs,
  KubernetesManifest,
  KubernetesObjects,
  KubernetesSource,
  SkippedHost,
  StatedHostnames,
} from "./args";
export { KubernetesDns } from "./kubernetes-dns";
