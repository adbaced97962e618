export type { CustomKind, KubernetesHost, KubernetesObject } from "../../kubernetes/read/callback-args";
export type { KubernetesKind } from "../../kubernetes/kinds/kind";
export * from "./args";
export { KubernetesDns } from "./kubernetes-dns";
