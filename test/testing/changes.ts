// Short spellings of record sets and changes, for the emulator's tests.
import { Route53 } from "@aws-sdk/client-route-53";

export const set = (Name, Type, values, extra = {}) => ({
  Name,
  Type,
  TTL: 300,
  ResourceRecords: [values].flat().map((Value) => ({ Value })),
  ...extra,
});

export const alias = (Name, DNSName, HostedZoneId, extra = {}) => ({
  Name,
  Type: "A",
  AliasTarget: { HostedZoneId, DNSName, EvaluateTargetHealth: false },
  ...extra,
});

const action = (Action) => (ResourceRecordSet) => ({ Action, ResourceRecordSet });
export const [create, remove, upsert] = ["CREATE", "DELETE", "UPSERT"].map(action);

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

export const address = (index) => `10.0.${index >> 8}.${index & 255}`;

/** A client that does not retry, so that a test sees each answer. */
export function clientFor(emulator, credentials = { accessKeyId: "AKIATEST", secretAccessKey: "test" }) {
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = "true";
  return new Route53({
    endpoint: emulator.endpoint,
    region: "us-east-1",
    defaultsMode: "standard",
    credentials,
    maxAttempts: 1,
  });
}
