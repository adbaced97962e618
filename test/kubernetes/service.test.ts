import { describe } from "vitest";
import { UNKNOWN } from "../../provider/dns/unknown";
import { a, alias, cname, table } from "./derive";
import { lb, LB1, LB2, node, object, service } from "./manifests";

const API = { hostname: "api.example.com" };
const INTERNAL = { "internal-hostname": "in.example.com" };
const KOPS = "dns.alpha.kubernetes.io/";
const PENDING = /^api.example.com of Service default\/s: It has no address yet.*--refresh.*waitFor/;

// prettier-ignore
describe("LoadBalancer", () => table([
  ["an address", [service("s", API)], [a("api", "192.0.2.10")]],
  ["no annotation", [service("s", {})], []],
  ["dual stack", [service("s", API, lb("2001:DB8:0::10", "192.0.2.10"))], [`${a("api", "192.0.2.10")}; AAAA 2001:db8::10 (TTL 300)`]],
  ["an AWS hostname", [service("s", API, lb(LB1))], [alias("api", LB1)]],
  ["another hostname", [service("s", API, lb("Edge.example.net."))], [cname("api", "edge.example.net")]],
  ["an entry with both", [service("s", API, { loadBalancer: { ingress: [{ ip: "192.0.2.1", hostname: LB1 }] } })], [a("api", "192.0.2.1")]],
  ["addresses beat hostnames", [service("s", API, lb(LB1, "192.0.2.1"))], [a("api", "192.0.2.1")]],
  ["several hostnames", [service("s", API, lb(LB2, LB1))], [alias("api", LB1)], [/the first is used/]],
  ["externalIPs beat the status", [service("s", API, lb(LB1), { externalIPs: ["192.0.2.7"] })], [a("api", "192.0.2.7")]],
  ["a target beats both", [service("s", { ...API, target: "192.0.2.8" }, lb(LB1), { externalIPs: ["192.0.2.7"] })], [a("api", "192.0.2.8")]],
  ["an empty status", [service("s", API, {})], ["api pending"], [PENDING]],
  ["an empty list", [service("s", API, lb())], ["api pending"], [PENDING]],
  ["a null status", [service("s", API, null)], ["api pending"], [PENDING]],
  ["an unknown status", [service("s", API, UNKNOWN)], ["api unknown"]],
  ["an unknown type", [service("s", API, {}, { type: UNKNOWN })], ["api unknown"]],
  ["no spec", [object("v1", "Service", "s", API, undefined, lb("192.0.2.1"))], [a("api", "192.0.2.1")]],
  ["both of kops's names", [service("s", { [`${KOPS}external`]: "api.example.com", [`${KOPS}internal`]: "in.example.com" })], [a("api", "192.0.2.10"), a("in", "192.0.2.10")]],
  ["Gardener's names", [service("s", { "dns.gardener.cloud/dnsnames": "api.example.com", "dns.gardener.cloud/class": "garden" })], [a("api", "192.0.2.10")]],
  ["an internal name", [service("s", { ...API, ...INTERNAL }, lb(LB1), { clusterIP: "10.0.0.1" })], [alias("api", LB1), a("in", "10.0.0.1")]],
  ["Knative's Service", [{ ...service("s", API), apiVersion: "serving.knative.dev/v1" }], []],
]));

const plain = (annotations, spec, status = {}) => service("s", annotations, status, { type: undefined, ...spec });

// prettier-ignore
describe("other types", () => table([
  ["ClusterIP, in both families", [plain(INTERNAL, { clusterIP: "10.0.0.1", clusterIPs: ["10.0.0.1", "fd00::1"] })], [`${a("in", "10.0.0.1")}; AAAA fd00::1 (TTL 300)`]],
  ["ClusterIP in a first preview", [plain(INTERNAL, {}, UNKNOWN)], ["in unknown"]],
  ["ClusterIP with an outside name", [plain(API, { clusterIP: "10.0.0.1" })], [], [/internal-hostname/]],
  ["ExternalName", [plain({ ...API, ...INTERNAL }, { type: "ExternalName", externalName: "db.example.net" })], [cname("api", "db.example.net"), cname("in", "db.example.net")], [/^in.example.com .* its zone is public/]],
  ["ExternalName with externalIPs", [plain(API, { type: "ExternalName", externalName: "db.example.net", externalIPs: ["192.0.2.7"] })], [a("api", "192.0.2.7")]],
  ["headless", [plain(API, { clusterIP: "None" })], [], [/^api.example.com of Service default\/s: A headless/]],
  ["headless with a mistyped target key", [plain({ ...API, targets: "192.0.2.8" }, { clusterIP: "None" })], ["api held"], [/headless/, /mistyped `target`/]],
  ["headless with a target", [plain({ ...API, target: "192.0.2.8" }, { clusterIP: "None" })], [a("api", "192.0.2.8")]],
]));

const NODES = [
  node("one", "10.0.0.1", "192.0.2.1"),
  node("cordoned", "10.0.0.2", "192.0.2.2", { spec: { unschedulable: true } }),
  node("control", "10.0.0.3", "192.0.2.3", { labels: { "node-role.kubernetes.io/control-plane": "" } }),
];
const nodePort = (annotations, spec = {}) => plain(annotations, { type: "NodePort", ...spec });

// prettier-ignore
describe("NodePort", () => table([
  ["external addresses of schedulable nodes", [nodePort(API), ...NODES], [a("api", "192.0.2.1, 192.0.2.3")]],
  ["internal ones if there are no others", [nodePort(API), node("one", "10.0.0.1")], [a("api", "10.0.0.1")]],
  ["private access", [nodePort({ ...API, access: "Private" }), ...NODES], [a("api", "10.0.0.1, 10.0.0.3")]],
  ["public access never falls back", [nodePort({ ...API, access: "public" }), node("one", "10.0.0.1")], ["api pending"], [/No schedulable Node/]],
  ["mistyped access", [nodePort({ ...API, access: "privat" }), ...NODES], ["api held"], [/access is malformed.*public, private/]],
  ["kops's names leave the control plane out", [nodePort({ [`${KOPS}external`]: "api.example.com", [`${KOPS}internal`]: "in.example.com" }), ...NODES], [a("api", "192.0.2.1"), a("in", "10.0.0.1")]],
  ["no nodes", [nodePort(API)], ["api pending"], [/Pass the Nodes/]],
  ["local traffic on the only node", [nodePort(API, { externalTrafficPolicy: "Local" }), NODES[0]], [a("api", "192.0.2.1")]],
]));
