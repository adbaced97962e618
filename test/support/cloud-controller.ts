// What a cloud's controllers do to a cluster, some time after an object appears: a LoadBalancer Service, an Ingress or a
// Gateway gets its address, a route is accepted, and a Service gets Endpoints.
//
//   const addresses = { web: "192.0.2.10", apps: "lb.example.net" };   // by the object's name; others stay pending
//   await runCloudController(cluster, addresses);
import { setTimeout } from "node:timers/promises";
import { lb } from "../kubernetes/manifests";
import type { ApiServer } from "./api-server";
import { cleanUpLater } from "./cleanup";

const GATEWAY_API = "gateway.networking.k8s.io/v1";
const DELAY_MS = 1000;

const GATEWAY_KINDS = ["Gateway", "HTTPRoute"].map((kind) => ({ apiVersion: GATEWAY_API, kind }));

const KINDS = [
  { apiVersion: "v1", kind: "Service" },
  { apiVersion: "networking.k8s.io/v1", kind: "Ingress" },
  ...GATEWAY_KINDS,
];

/** The status that an object still lacks. */
function missingStatus({ kind, spec, status }, address: string | undefined) {
  if (kind === "HTTPRoute") {
    const conditions = [{ type: "Accepted", status: "True" }];
    return status ? undefined : { parents: spec.parentRefs.map((parentRef) => ({ parentRef, conditions })) };
  }
  if (address === undefined) return undefined;
  if (kind === "Gateway") return status ? undefined : { addresses: [{ value: address }] };
  const wantsOne = kind === "Ingress" || spec.type === "LoadBalancer";
  return wantsOne && !status.loadBalancer.ingress ? lb(address) : undefined;
}

/** Installs the Gateway API's kinds, then runs until the file's last test. A status that is set is left alone. */
export async function runCloudController(cluster: ApiServer, addresses: Record<string, string>) {
  await cluster.install(...GATEWAY_KINDS);
  let running = true;

  async function serve(object) {
    const status = missingStatus(object, addresses[object.metadata.name]);
    if (status === undefined) return;
    const { name, namespace } = object.metadata;
    const endpoints = { apiVersion: "v1", kind: "Endpoints", metadata: { name, namespace } };
    if (object.kind === "Service") await cluster.create(endpoints).catch(unlessRaced);
    await cluster.setStatus(object, status).catch(unlessRaced);
  }

  function unlessRaced(error: Error) {
    if (!/"reason":"(NotFound|AlreadyExists)"/.test(error.message)) throw error;
  }

  async function loop() {
    while (running) {
      const objects = await Promise.all(KINDS.map(({ apiVersion, kind }) => cluster.list(apiVersion, kind)));
      await setTimeout(DELAY_MS);
      await Promise.all(objects.flat().map(serve));
    }
  }

  const ended = loop();
  cleanUpLater(() => ((running = false), ended));
}
