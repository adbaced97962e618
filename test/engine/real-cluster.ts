// A stack whose Kubernetes provider and API server are the real ones, and objects that such a server accepts.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { ingress, object, service } from "../kubernetes/manifests";
import {
  apiServerPrograms,
  createStack,
  emulate,
  kubernetesProvider,
  runCloudController,
  scratchFolder,
  startApiServer,
} from "../support";
import { code } from "./kubernetes-programs";

const bin = await apiServerPrograms();
const provider = bin && (await kubernetesProvider());

export const lacksRealCluster = provider === undefined;

/** `addresses` are those that the cloud gives, by the object's name. */
export async function realStack(addresses: Record<string, string>) {
  const [emulator, cluster] = await Promise.all([emulate(), startApiServer(bin!)]);
  await runCloudController(cluster, addresses);
  const stack = createStack(emulator, { kubernetes: { provider: provider!, kubeconfig: cluster.kubeconfigFile() } });
  return { emulator, cluster, stack };
}

const GATEWAY_API = "gateway.networking.k8s.io/v1";
const withoutStatus = ({ status: _status, ...manifest }) => manifest;
const waitFor = (field: string) => ({ "pulumi.com/waitFor": `jsonpath={.status.${field}}` });

/** By default a LoadBalancer that asks for NAME.example.com. */
export const realService = (name: string, spec = {}, annotations: object = { hostname: `${name}.example.com` }) =>
  withoutStatus(service(name, { ...annotations }, null, { ports: [{ port: 80 }], ...spec }));

export function realIngress(name: string, host: string, backend: string) {
  const paths = [{ path: "/", pathType: "Prefix", backend: { service: { name: backend, port: { number: 80 } } } }];
  return withoutStatus(ingress(name, [], null, {}, { rules: [{ host, http: { paths } }] }));
}

/** A Gateway, and a route on it that asks for NAME.example.com. They share the name, and so their id. */
export function gatewayWithRoute(name: string) {
  const gateway = { gatewayClassName: "cloud", listeners: [{ name: "web", protocol: "HTTP", port: 80 }] };
  const route = { parentRefs: [{ name }], hostnames: [`${name}.example.com`] };
  return [
    object(GATEWAY_API, "Gateway", name, waitFor("addresses"), gateway),
    object(GATEWAY_API, "HTTPRoute", name, waitFor("parents"), route),
  ].map(withoutStatus);
}

const CLASSES = { Service: "core.v1.Service", Ingress: "networking.v1.Ingress" };

/** The source text of a manifest's resource. */
export const declared = (manifest, opts = "{}") =>
  `new k8s.${CLASSES[manifest.kind] ?? "apiextensions.CustomResource"}(${code(manifest.metadata.name)}, ${code(manifest)}, ${opts})`;

/** The path of a new YAML file. */
export function yamlFile(manifests: object[], folder = scratchFolder()) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "objects.yaml"), manifests.map((manifest) => stringify(manifest)).join("---\n"));
  return join(folder, "objects.yaml");
}

/** The folder of a new Helm chart. */
export function chartFolder(manifests: object[]) {
  const folder = scratchFolder();
  writeFileSync(join(folder, "Chart.yaml"), stringify({ apiVersion: "v2", name: "test", version: "1.0.0" }));
  yamlFile(manifests, join(folder, "templates"));
  return folder;
}
