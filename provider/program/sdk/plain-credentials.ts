// From CLI 3.139 on, a stack with any dynamic resource has its whole configuration in state, as the inputs of
// `pulumi:providers:pulumi-nodejs`. Only what was set as a secret is encrypted there.
import * as pulumi from "@pulumi/pulumi";
import { printable } from "../../base/errors";
import { programError } from "./program-error";
import { isConfigSecret, isMocked, perRun } from "./internals";

const SECRET_KEYS = ["aws:secretKey", "aws:token"];
/** A field of a kubeconfig's user that has a value, in YAML or JSON, even JSON inside a string. */
const USER_CREDENTIAL =
  /(?<![\w-])(token|id-token|refresh-token|password|client-secret|client-key-data)\\?"?:\s*\\?["']?[\w|>]/;

export function holdsCredential(key: string, value: string): boolean {
  if (SECRET_KEYS.includes(key)) return value !== "";
  if (key === "aws:assumeRoleWithWebIdentity") return value.includes('"webIdentityToken"');
  if (/^aws:https?Proxy$/.test(key)) return /:[^/]*@/.test(value);
  return value.includes("clusters") && value.includes("users") && USER_CREDENTIAL.test(value);
}

/** Stops the program before anything makes the engine register that provider. */
export const refusePlainCredentials: () => unknown = perRun(() => {
  const keys = Object.entries(pulumi.runtime.allConfig())
    .filter(([key, value]) => !isConfigSecret(key) && holdsCredential(key, value))
    .map(([key]) => printable(key));
  if (keys.length === 0 || isMocked()) return keys;
  throw programError(
    `The stack's configuration holds credentials in the clear: ${keys.join(", ")}. Pulumi would copy them into the ` +
      "state of any stack with a DnsRecord. Set each again with `pulumi config set --secret`. If an earlier run has " +
      "stored them, and others can read the state, replace them.",
  );
});
