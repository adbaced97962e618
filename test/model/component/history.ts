// Histories of one `KubernetesDns` with discovery. Tenants edit their objects in two clusters, and the operator deploys,
// renames the component, or points it at the other cluster. Every value says which cluster and namespace it is from.
import fc from "fast-check";
import { mishaps, rarely, sometimes } from "../history";

export const HOSTS = ["a.example.com", "_x.a.example.com", "b.example.com", "c.example.com"];

const object = fc.record({
  host: fc.constantFrom(HOSTS[0], HOSTS[0], ...HOSTS),
  form: fc.constantFrom("A", "A", "A", "CNAME", "TXT", "pending"),
  variant: fc.nat(1),
  setIdentifier: fc.constantFrom(undefined, undefined, undefined, "blue", "green"),
});

/** Gives one of a namespace's objects a new content, or only a new `variant`, or deletes it. */
const edit = fc.record({
  kind: fc.constantFrom("put", "put", "put", "retarget", "delete"),
  clusters: fc.constantFrom([0, 1], [0, 1], [0], [1]),
  namespace: fc.nat(1),
  slot: fc.nat(1),
  object,
});

const round = fc.record({
  edits: fc.array(edit, { maxLength: 3 }),
  switchesCluster: rarely(true, 3),
  rename: fc.constantFrom(undefined, undefined, undefined, undefined, "plain", "plain", "with an alias"),
  confirmed: rarely(true, 5),
  ...mishaps,
  trouble: sometimes(
    fc.record({ kind: fc.constantFrom("upstream fails", "objects fail", "apply fails", "create refused") }),
  ),
  /** Whether a run that is cut short has stored the component's outputs by then. */
  storesEarly: fc.boolean(),
});

export const componentHistory = fc.record({
  seed: fc.nat(),
  first: fc.array(edit, { minLength: 2, maxLength: 4 }),
  rounds: fc.array(round, { minLength: 2, maxLength: 6 }),
});

/** A cluster is a list of objects. */
export function editedCluster(objects, cluster, { kind, clusters, namespace, slot, object }) {
  if (!clusters.includes(cluster)) return objects;
  const old = objects.find((one) => one.namespace === namespace && one.slot === slot);
  const others = objects.filter((one) => one !== old);
  if (kind === "delete") return others;
  const content = kind === "retarget" && old ? { ...old, variant: 1 - old.variant } : object;
  return [...others, { ...content, cluster, namespace, slot }];
}

export function valueOf({ cluster, namespace, form, variant }) {
  const digits = `1${cluster}${namespace}`;
  return { A: `44.${digits}.0.${variant}`, CNAME: `v${digits}-${variant}.example.net`, TXT: `v${digits}-${variant}` }[
    form
  ];
}

export function originOf(value) {
  const [, cluster, namespace] = /^(?:44\.|v)1(\d)(\d)/.exec(value).map(Number);
  return { cluster, namespace };
}

export function manifestOf(object) {
  const { host, form, setIdentifier } = object;
  const value = valueOf(object);
  const metadata = { name: `o${object.slot}`, namespace: `n${object.namespace}` };
  if (form === "TXT") {
    const endpoints = [{ dnsName: host, recordType: "TXT", targets: [value] }];
    return { apiVersion: "externaldns.k8s.io/v1alpha1", kind: "DNSEndpoint", metadata, spec: { endpoints } };
  }
  const settings = { hostname: host, ...(setIdentifier && { "set-identifier": setIdentifier, "aws-weight": "10" }) };
  const annotations = Object.entries(settings).map(([key, text]) => [`external-dns.alpha.kubernetes.io/${key}`, text]);
  return {
    apiVersion: "networking.k8s.io/v1",
    kind: "Ingress",
    metadata: { ...metadata, annotations: Object.fromEntries(annotations) },
    status: { loadBalancer: { ingress: value ? [{ [form === "A" ? "ip" : "hostname"]: value }] : [] } },
  };
}
