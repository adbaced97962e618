import type { AddressInfo } from "node:net";
import { devNull } from "node:os";
import { ACTIONS, serve } from "./api/server";
import { Faults } from "./faults";
import { DEFAULT_ACCOUNT, EmulatorState } from "./state";
import type { EmulatorOptions, LoggedRequest, Route53Emulator } from "./types";

function environment(endpoint: string): Record<string, string> {
  return {
    AWS_ACCESS_KEY_ID: "AKIAEMULATOR",
    AWS_SECRET_ACCESS_KEY: "emulator-secret-key",
    AWS_REGION: "us-east-1",
    AWS_DEFAULT_REGION: "us-east-1",
    AWS_ENDPOINT_URL: endpoint,
    AWS_ENDPOINT_URL_ROUTE_53: endpoint,
    AWS_ENDPOINT_URL_STS: endpoint,
    AWS_EC2_METADATA_DISABLED: "true",
    // Nothing that the user has configured may lead a client to a real account.
    AWS_IGNORE_CONFIGURED_ENDPOINT_URLS: "false",
    AWS_CONFIG_FILE: devNull,
    AWS_SHARED_CREDENTIALS_FILE: devNull,
  };
}

/**
 * Starts a strict Route 53 on loopback, which the AWS SDKs, the AWS CLI and Terraform can talk to.
 *
 * @example
 * const route53 = await startEmulator({ zones: [{ name: "example.com" }] });
 * // Run Pulumi with { ...process.env, ...route53.env }, then:
 * console.log(route53.recordSets("example.com"));
 * await route53.close();
 */
export async function startEmulator(options: EmulatorOptions = {}): Promise<Route53Emulator> {
  const { zones = [], port = 0, ...settings } = options;
  const state = new EmulatorState(new Faults(ACTIONS));
  state.configure(settings);
  for (const zone of zones) state.createZone(zone);
  const server = await serve(state, port);
  const endpoint = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  return {
    endpoint,
    env: environment(endpoint),
    account: DEFAULT_ACCOUNT,
    get requests(): readonly LoggedRequest[] {
      return state.requests;
    },
    configure: (changes) => state.configure(changes),
    createZone: (zone) => state.createZone(zone).hosted.id,
    deleteZone: (zone) => void state.zones.delete(state.findZone(zone).id),
    recordSets: (zone) => state.findZone(zone).recordSets(),
    change(zone, changes): void {
      const hosted = state.findZone(zone);
      hosted.apply(changes);
      void state.announce({ zoneId: hosted.id, changes, byHand: true });
    },
    healthChecks: () => state.healthChecks.list(),
    deleteHealthCheck: (id) => state.healthChecks.delete(id),
    setHealthy: (target, healthy) => void state.healthChecks.down[healthy ? "delete" : "add"](target),
    clearRequests: () => void (state.requests = []),
    onCommit(listener): () => void {
      state.listeners.add(listener);
      return () => void state.listeners.delete(listener);
    },
    addFault: (fault) => state.faults.add(fault),
    clearFaults: () => void state.faults.waiting.splice(0),
    async close(): Promise<void> {
      await new Promise((resolve) => server.close(resolve).closeAllConnections());
      const errors = state.listenerErrors.splice(0);
      if (errors.length > 0) throw errors[0];
    },
  };
}
