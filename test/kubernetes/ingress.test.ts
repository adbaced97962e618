import { describe } from "vitest";
import { UNKNOWN } from "../../provider/dns/unknown";
import { a, table } from "./derive";
import { ingress, object } from "./manifests";

const at = (...names: string[]) => names.map((name) => a(name, "192.0.2.20"));
const shop = (annotations = {}, spec = {}) =>
  ingress("i", ["shop.example.com", "*.apps.example.com", undefined, ""], undefined, annotations, spec);
const NAMED = { hostname: "www.example.com" };
const from = (source: string) => shop({ ...NAMED, "ingress-hostname-source": source });
const TLS = { tls: [{ hosts: ["tls.example.com"] }, {}] };
const GARDENER = "dns.gardener.cloud/dnsnames";
const INCOMPLETE = /^Ingress .*not known yet.*source, hostnames/;

// prettier-ignore
describe("Ingress", () => table([
  ["rule hosts and annotations", [shop(NAMED, TLS)], at("*.apps", "shop", "www")],
  ["TLS hosts", [shop({}, TLS)], at("*.apps", "shop", "tls"), [], { tlsHosts: true }],
  ["wildcards only", [shop(NAMED)], at("*.apps", "www"), [], { ingressHosts: "wildcards" }],
  ["annotated only", [shop(NAMED)], at("www"), [], { ingressHosts: "annotated" }],
  ["Gardener's star", [shop({ [GARDENER]: "*" })], at("*.apps", "shop"), [], { ingressHosts: "annotated" }],
  ["Gardener's list", [shop({ [GARDENER]: "shop.example.com" })], at("shop"), [], { ingressHosts: "annotated" }],
  ["annotation-only", [from("Annotation-Only")], at("www")],
  ["defined-hosts-only", [from("defined-hosts-only")], at("*.apps", "shop")],
  ["a mistyped source", [from("annotations-only")], ["*.apps held", "shop held", "www held"], [/ingress-hostname-source is malformed/]],
  ["sources that disagree", [shop({ ...NAMED, "ingress-hostname-source": "annotation-only", "external-dns.kubernetes.io/ingress-hostname-source": "defined-hosts-only" })], ["*.apps held", "shop held", "www held"], [/disagree/]],
  ["a target", [ingress("i", ["shop.example.com"], {}, { target: "192.0.2.8" })], [a("shop", "192.0.2.8")]],
  ["a class", [shop({}, { ingressClassName: "alb" })], at("*.apps", "shop"), [], { ingressClasses: ["alb"] }],
  ["a class by annotation", [shop({ "kubernetes.io/ingress.class": "alb" })], at("*.apps", "shop"), [], { ingressClasses: ["alb"] }],
  ["the spec's class decides", [shop({ "kubernetes.io/ingress.class": "alb" }, { ingressClassName: "nginx" })], [], [], { ingressClasses: ["alb"] }],
  ["no class", [shop()], [], [], { ingressClasses: ["alb"] }],
  ["one unknown host hides no other", [ingress("i", [UNKNOWN, "shop.example.com"])], at("shop"), [INCOMPLETE]],
  ["an unknown spec hides no annotation", [object("networking.k8s.io/v1", "Ingress", "i", NAMED, UNKNOWN, UNKNOWN)], ["www unknown"], [INCOMPLETE]],
  ["unknown metadata hides no rule", [{ ...shop(), metadata: UNKNOWN }], ["*.apps unknown", "shop unknown"], [INCOMPLETE]],
]));
