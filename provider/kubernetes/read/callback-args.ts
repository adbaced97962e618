/** What callbacks get of a Kubernetes object: a copy, with every Output resolved. */
export interface KubernetesObject {
  /** Such as `Ingress`. */
  readonly kind: string;
  /** Such as `networking.k8s.io`. Empty for a Service. */
  readonly group: string;
  /** Its metadata. Missing labels or annotations are an empty map. */
  readonly metadata: {
    readonly name: string;
    readonly namespace: string;
    readonly labels: { readonly [key: string]: string };
    readonly annotations: { readonly [key: string]: string };
  };
  /** Its spec, or an empty object. */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- Only the user knows the schema.
  readonly spec: any;
  /** Its status, or an empty object. */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- Only the user knows the schema.
  readonly status: any;
}

/** One name that an object asks for, as `filter` gets it. */
export interface KubernetesHost {
  /** In lower case and Punycode, with no final dot. */
  readonly hostname: string;
  /** The object's kind, such as `Ingress`. */
  readonly kind: string;
  /** The group of that kind. It tells Istio's Gateway from the Gateway API's. */
  readonly group: string;
  /** The object's namespace. */
  readonly namespace: string;
  /** The object's name. */
  readonly name: string;
  /** The object's labels. */
  readonly labels: { readonly [key: string]: string };
  /** The object's annotations. */
  readonly annotations: { readonly [key: string]: string };
}

/** How to read a kind that is not built in. Its objects' annotations count as on any other. */
export interface CustomKind {
  /** Such as `serving.knative.dev/v1`. */
  readonly apiVersion: string;
  /** Such as `DomainMapping`. */
  readonly kind: string;
  /** The names that an object asks for. */
  readonly hostnames: (object: KubernetesObject) => readonly string[];
  /** Its addresses, or one hostname. With none, it is pending. Default: `defaultTargets`. */
  readonly targets?: (object: KubernetesObject) => readonly (string | undefined)[] | undefined;
}
