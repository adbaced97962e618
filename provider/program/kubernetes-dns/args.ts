import type * as pulumi from "@pulumi/pulumi";
import type { CustomKind, KubernetesHost, KubernetesObject } from "../../kubernetes/read/callback-args";
import type { KubernetesKind } from "../../kubernetes/kinds/kind";
import type { CommonArgs, HealthCheckArgs, ZoneInput } from "../record/common-args";
import type { RoutingArgs } from "../record/routing-args";

/** A Kubernetes object as plain data, such as `kubectl get -o json` prints. Any part of it may be an Output. */
export interface KubernetesManifest {
  /** Tells a kind from others of the same name. Default: the usual one for the kind. */
  readonly apiVersion?: pulumi.Input<string | undefined>;
  /** Needed in `objects` and as a `source` there. Default: what the argument that holds it is for. */
  readonly kind?: pulumi.Input<string | undefined>;
  /** Its name, namespace and annotations. */
  readonly metadata?: unknown;
  /** Its spec. */
  readonly spec?: unknown;
  /** Its status, which has its addresses. Default: none yet. */
  readonly status?: unknown;
  /** The objects in a `List`. */
  readonly items?: unknown;
}

/** Hostnames for an object's address. They are known at once, even while nothing about the object is. */
export interface StatedHostnames {
  /** A Service, Ingress, Gateway or OpenShift Route. Its annotations give options, but no names. */
  readonly source: pulumi.Input<pulumi.CustomResource | KubernetesManifest>;
  /** The full names. They may start with `*.`. */
  readonly hostnames: pulumi.Input<readonly pulumi.Input<string>[]>;
}

/** A `@pulumi/kubernetes` resource, a plain manifest, or one of those with its hostnames stated. */
export type KubernetesSource = pulumi.CustomResource | KubernetesManifest | StatedHostnames;

/** A list or a map of objects, such as a Helm chart's `resources`. They may be nested. */
export type KubernetesObjects =
  | readonly pulumi.Input<KubernetesSource | KubernetesObjects>[]
  | { readonly [key: string]: pulumi.Input<KubernetesSource | KubernetesObjects> };

/** Which objects to read from a live cluster. */
export interface DiscoverArgs {
  /**
   * A path, the text of a kubeconfig, or its parsed form. This argument never enters state. Default: that of the
   * component's Kubernetes provider, then the stack's `kubernetes:kubeconfig`, then where kubectl looks. It must be
   * UTF-8. A user with an `auth-provider` needs `@kubernetes/client-node@1` to be installed.
   */
  readonly kubeconfig?: pulumi.Input<string | object>;
  /** A context in the kubeconfig. Default: the provider's or the stack's, or else the kubeconfig's current one. */
  readonly context?: pulumi.Input<string>;
  /** The namespaces to list. What an object refers to is found in any. Default: all, whatever the context says. */
  readonly namespaces?: pulumi.Input<readonly pulumi.Input<string>[]>;
  /** A label selector, as kubectl takes it. Default: every object. */
  readonly labelSelector?: pulumi.Input<string>;
  /** The kinds to list, besides any add-on's that the component's `kinds` names. Default: all that are read. */
  readonly kinds?: pulumi.Input<readonly pulumi.Input<KubernetesKind>[]>;
  /**
   * Accepts a missing namespace, and finding no host. What was discovered before is then deleted, within `maxDeletes`.
   * Default: false, so the run fails.
   */
  readonly allowEmpty?: pulumi.Input<boolean>;
  /**
   * Does not contact the cluster, and keeps the records that were discovered. `routing` still reaches those with its set
   * identifier, so a weight of 0 drains a cluster that is down. Default: false.
   */
  readonly paused?: pulumi.Input<boolean>;
}

/** Limits the hostnames that are published. A domain covers itself and all below it, by whole labels. */
export interface DomainsArgs {
  /** Publishes only hosts in these domains. Default: any. */
  readonly include?: pulumi.Input<readonly pulumi.Input<string>[]>;
  /** Leaves out hosts in these domains. Default: none. */
  readonly exclude?: pulumi.Input<readonly pulumi.Input<string>[]>;
}

/** Picks Gateways of the Gateway API. One has to match every field that is given. */
export interface GatewaysArgs {
  /** Their names. Default: any. */
  readonly names?: pulumi.Input<readonly pulumi.Input<string>[]>;
  /** Their namespaces. Default: any. */
  readonly namespaces?: pulumi.Input<readonly pulumi.Input<string>[]>;
  /** A label selector, as kubectl takes it. Default: any labels. */
  readonly labelSelector?: pulumi.Input<string>;
}

/** The arguments of a `KubernetesDns`: `zones`, and at least one of `services`, `ingresses`, `objects` and `discover`. */
export interface KubernetesDnsArgs extends CommonArgs {
  /** The zones that it may write to. A host goes to the closest public and the closest private one. */
  readonly zones: pulumi.Input<readonly ZoneInput[]>;
  /** Services, whose annotations name their hosts. Default: none. */
  readonly services?: pulumi.Input<readonly pulumi.Input<KubernetesSource>[]>;
  /** Ingresses, whose rules and annotations name their hosts. Default: none. */
  readonly ingresses?: pulumi.Input<readonly pulumi.Input<KubernetesSource>[]>;
  /** Objects of any kind. Those that say nothing about DNS are ignored. Default: none. */
  readonly objects?: pulumi.Input<KubernetesObjects>;
  /** Reads objects from a live cluster, after the component's `dependsOn`. Default: off. */
  readonly discover?: pulumi.Input<DiscoverArgs>;
  /**
   * The kinds to read, as `Kind` or `Kind.group`, such as `["Ingress", "VirtualService.networking.istio.io"]`. Others
   * are only looked up. A bare `Gateway` is the Gateway API's. Default: every built-in kind.
   */
  readonly kinds?: pulumi.Input<readonly pulumi.Input<string>[]>;
  /** Kinds that are not built in. They are read whatever `kinds` says, and discovery lists them. Default: none. */
  readonly customKinds?: readonly CustomKind[];
  /** Reads only objects whose annotations match this selector, such as `"dns/skip notin (true)"`. Default: all. */
  readonly annotationFilter?: pulumi.Input<string>;
  /** Reads only routes that are attached to these Gateways, and takes only their addresses. Default: all. */
  readonly gateways?: pulumi.Input<GatewaysArgs>;
  /** Decides on each host of each object. `false` leaves it out; a string does so with that warning. Default: all. */
  readonly filter?: (host: KubernetesHost) => boolean | string;
  /**
   * Gives the names for an object. `found` has those that it would get otherwise, and `inSpec` those of them that its
   * spec gives. It is not asked about DNSEndpoints and the like, which spell their records out. Default: `found`.
   */
  readonly mapHostnames?: (object: KubernetesObject, found: string[], inSpec: string[]) => readonly string[];
  /** Addresses, or one hostname, for objects that can have no address, never for pending ones. Default: none. */
  readonly defaultTargets?: pulumi.Input<readonly pulumi.Input<string>[]>;
  /** Limits the hostnames that are published. Default: all that lie in `zones`. */
  readonly domains?: pulumi.Input<DomainsArgs>;
  /** Which of an Ingress's rule hosts are published. Hosts in its annotations always are. Default: `"all"`. */
  readonly ingressHosts?: pulumi.Input<"all" | "wildcards" | "annotated">;
  /** Reads only Ingresses of these classes. Default: all, with a class or without. */
  readonly ingressClasses?: pulumi.Input<readonly pulumi.Input<string>[]>;
  /** Counts an Ingress's TLS hosts among its rule hosts. Default: false. */
  readonly tlsHosts?: pulumi.Input<boolean>;
  /** The types, such as `"TXT"`, that discovered record CRDs may publish besides A, AAAA and CNAME. Default: none. */
  readonly recordTypes?: pulumi.Input<readonly pulumi.Input<string>[]>;
  /**
   * Lets discovered objects of several namespaces publish different records at one name, such as a weighted set each:
   * at every name, or in these domains. Default: the namespace that has a name holds all of it.
   */
  readonly namespacesMayShare?: pulumi.Input<boolean | readonly pulumi.Input<string>[]>;
  /** How many records the discovered objects of one namespace may have. Those that are live stay. Default: 1,000. */
  readonly maxRecordsPerNamespace?: pulumi.Input<number>;
  /** Lets internal load balancers and private addresses into public zones, whatever names them. Default: false. */
  readonly allowPrivateTargets?: pulumi.Input<boolean>;
  /** Lets other components and stacks add their addresses to the same records. All must set it. Default: false. */
  readonly shared?: pulumi.Input<boolean>;
  /** The routing of every record, unless its object's annotations say otherwise. Default: simple records. */
  readonly routing?: pulumi.Input<RoutingArgs>;
  /**
   * Gives each routed host a health check of its target, unless its annotations name one. Hosts with the same target
   * share a check. A host that Route 53 cannot probe stays as it is, with a warning. Default: none.
   */
  readonly healthCheck?: pulumi.Input<HealthCheckArgs>;
  /** Set to false to leave AAAA out, unless an object's annotations say otherwise. Default: true. */
  readonly ipv6?: pulumi.Input<boolean>;
  /** Publishes AWS hostnames as CNAMEs, unless an object's annotations say otherwise. Default: false. */
  readonly preferCname?: pulumi.Input<boolean>;
  /**
   * The most hosts that one run may delete: a number, or a percentage such as `"30%"`. Past it, every deletion of the
   * run is withheld. `"100%"` also follows any cluster that is read. Default: with `discover`, 30%, or up to 5 hosts if
   * that is at most half of them, and always one; otherwise no limit.
   */
  readonly maxDeletes?: pulumi.Input<number | string>;
  /**
   * Fails the run on a warning about a host or an annotation, on a name that someone else owns, and on withheld
   * deletions. Warnings that are only advice still pass. Default: false.
   */
  readonly strict?: pulumi.Input<boolean>;
}

/** A host that did not get what its source asked for. */
export interface SkippedHost {
  /** The hostname, or `[secret]`. */
  readonly hostname: string;
  /** The object, such as `Ingress shop/web`. */
  readonly source: string;
  /** The cause and the fix. */
  readonly reason: string;
}
