// The id that tells this stack from one of the same name in another backend. See `stackIdOf`.
import * as pulumi from "@pulumi/pulumi";
import { ENGINE_UNKNOWN } from "../../dns/unknown";
import { stackIdOf } from "../../lifecycle/inputs";
import { ownProvider } from "./loader";
import { isMocked, peek, perRun } from "./internals";

async function defaultProviderId(): Promise<unknown> {
  // The engine registers a default provider on the first request for it, even one that the provider turns down.
  await pulumi.runtime.invoke("pulumi-nodejs:dynamic:start", {}).catch(() => {});
  const urn = `urn:pulumi:${pulumi.getStack()}::${pulumi.getProject()}::pulumi:providers:pulumi-nodejs::default`;
  const { id } = (await pulumi.runtime.invoke("pulumi:pulumi:getResource", { urn })) as { id?: string };
  return id;
}

export const stackId = perRun(async (): Promise<string | undefined> => {
  if (isMocked()) return undefined;
  const own = ownProvider();
  const { value: id } = await peek(own ? own.id : defaultProviderId());
  return stackIdOf(typeof id === "string" && id !== "" ? id : ENGINE_UNKNOWN);
});
