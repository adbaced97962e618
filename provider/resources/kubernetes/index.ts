export type { KubernetesKind } from "../../kubernetes/kind";
export type {
  DiscoverArgs,
  DomainsArgs,
  KubernetesDnsArgs,
  KubernetesManifest,
  KubernetesObjects,
  KubernetesSource,
  SkippedHost,
  StatedHostnames,
} from "./args";
export { KubernetesDns } from "./kubernetes-dns";
