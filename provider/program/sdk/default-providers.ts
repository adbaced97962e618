// The default providers that a stack has, and above all that of its dynamic resources.
import * as pulumi from "@pulumi/pulumi";
import { printable } from "../../base/errors";
import { ENGINE_UNKNOWN } from "../../dns/unknown";
import { stackIdOf } from "../../lifecycle/inputs";
import { isConfigSecret, isMocked, peek, perRun } from "./internals";
import { programError } from "./program-error";

/** Whether the stack rules out a package's default provider, and so the account or cluster that it would find. */
export function isDefaultProviderDisabled(name: string): boolean {
  const [config, key] = [new pulumi.Config("pulumi"), "disable-default-providers"];
  // The engine takes an empty text for an empty list.
  const disabled = config.get(key) ? config.requireObject<unknown>(key) : [];
  return [disabled].flat().some((entry) => [name, "*"].includes(String(entry).trim()));
}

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

/**
 * From CLI 3.139 on, the default provider of dynamic resources has the stack's whole configuration as its inputs, and
 * state encrypts only what was set as a secret. This stops the program before the engine registers that provider.
 */
function refusePlainCredentials(): void {
  const keys = Object.entries(pulumi.runtime.allConfig())
    .filter(([key, value]) => !isConfigSecret(key) && holdsCredential(key, value))
    .map(([key]) => printable(key));
  if (keys.length === 0 || isMocked()) return;
  throw programError(
    `The stack's configuration holds credentials in the clear: ${keys.join(", ")}. Pulumi would copy them into the ` +
      "state of any stack with a DnsRecord. Set each again with `pulumi config set --secret`. If an earlier run has " +
      "stored them, and others can read the state, replace them.",
  );
}

export const PACKAGE = "pulumi-nodejs";

class DynamicProvider extends pulumi.ProviderResource {
  constructor() {
    // It carries on the default one, so that the records keep their provider and the stack keeps its id.
    super(PACKAGE, "pulumi-kube-route53", {}, { aliases: [{ name: "default" }] });
  }
}

/** The provider for a stack that has turned the default one off. One serves all, so that it sees the whole program. */
export const ownProvider = perRun(() => {
  if (isDefaultProviderDisabled(PACKAGE)) return new DynamicProvider();
  refusePlainCredentials();
  return undefined;
});

async function defaultProviderId(): Promise<unknown> {
  // The engine registers a default provider on the first request for it, even one that the provider turns down.
  await pulumi.runtime.invoke("pulumi-nodejs:dynamic:start", {}).catch(() => {});
  const urn = `urn:pulumi:${pulumi.getStack()}::${pulumi.getProject()}::pulumi:providers:pulumi-nodejs::default`;
  const { id } = (await pulumi.runtime.invoke("pulumi:pulumi:getResource", { urn })) as { id?: string };
  return id;
}

/** The id that tells this stack from one of the same name in another backend. See `stackIdOf`. */
export const stackId = perRun(async (): Promise<string | undefined> => {
  if (isMocked()) return undefined;
  const own = ownProvider();
  const { value: id } = await peek(own ? own.id : defaultProviderId());
  return stackIdOf(typeof id === "string" && id !== "" ? id : ENGINE_UNKNOWN);
});
