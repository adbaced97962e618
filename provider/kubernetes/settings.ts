import type { HealthCheck } from "../dns/health-check";
import type { RecordType } from "../dns/record-type";
import type { Routing } from "../dns/routing";
import type { OrUnknown, Written } from "../dns/unknown";
import type { MaxDeletes } from "./guard/deletions";
import type { Selector } from "./objects/selector";
import type { KubernetesHost, KubernetesObject } from "./read/callback-args";

/** What the component's arguments say, in canonical form. */
export interface Settings {
  readonly annotationFilter?: Selector;
  readonly gateways?: {
    readonly names?: readonly string[];
    readonly namespaces?: readonly string[];
    readonly labelSelector?: Selector;
  };
  readonly filter?: (host: KubernetesHost) => unknown;
  readonly mapHostnames?: (object: KubernetesObject, found: string[], inSpec: string[]) => unknown;
  readonly defaultTargets?: OrUnknown<readonly Written[]>;
  readonly domains?: { readonly include?: readonly string[]; readonly exclude?: readonly string[] };
  readonly ingressHosts?: "all" | "wildcards" | "annotated";
  readonly ingressClasses?: readonly string[];
  readonly tlsHosts?: boolean;
  readonly recordTypes?: readonly RecordType[];
  readonly namespacesMayShare?: boolean | readonly string[];
  readonly maxRecordsPerNamespace?: number;
  readonly maxDeletes?: MaxDeletes;
  readonly allowPrivateTargets?: boolean;
  readonly shared?: boolean;
  readonly owner?: string;
  readonly ttl?: OrUnknown<number>;
  readonly routing?: OrUnknown<Routing>;
  readonly healthCheck?: OrUnknown<HealthCheck>;
  readonly ipv6?: OrUnknown<boolean>;
  readonly preferCname?: OrUnknown<boolean>;
  /** No argument: it is set only to find the hosts that a `controller` annotation leaves out. */
  readonly anyController?: boolean;
  /** Whether the set identifier in `routing` came from a secret. */
  readonly secretNames?: boolean;
  /** Whether anything that goes into the records did. */
  readonly secretValues?: boolean;
}
