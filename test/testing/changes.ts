// Short spellings of record sets and changes, for the emulator's tests.
import { Route53 } from "@aws-sdk/client-route-53";

export { alias, create, remove, set, times, upsert } from "../../scripts/real-account/changes";

export const address = (index) => `10.0.${index >> 8}.${index & 255}`;

export function configFor(emulator, credentials = { accessKeyId: "AKIATEST", secretAccessKey: "test" }) {
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = "true";
  return { endpoint: emulator.endpoint, region: "us-east-1", defaultsMode: "standard" as const, credentials };
}

/** A client that does not retry, so that a test sees each answer. */
export const clientFor = (emulator, credentials?) =>
  new Route53({ ...configFor(emulator, credentials), maxAttempts: 1 });
