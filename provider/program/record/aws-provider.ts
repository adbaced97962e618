// The settings of an explicit `aws.Provider`. They have the keys of the stack's `aws:` configuration, and take its place.
import * as pulumi from "@pulumi/pulumi";
import { containsUnknown } from "../../dns/unknown";
import { resourceHash } from "../../lifecycle/inputs";
import type { Connection } from "../../route53/connection";
import { CREDENTIAL_SETTINGS, PROVIDER_KEYS, type Values } from "../../route53/stack-settings";
import { engineOutputs, isAwsProvider, peek, perRun } from "../sdk/internals";
import { onRegistered } from "../sdk/monitor";
import { holdsCredential } from "../sdk/default-providers";
import { tellSteadily } from "./words";

interface ProviderSettings {
  /** Those that a record may store. */
  readonly values: Values;
  readonly keysOf: Connection["keysOf"];
}

/** The credentials of this run's providers, by `keysOf`. */
export const providerKeys = perRun(() => new Map<string, Values>());
const readings = perRun(() => new Map<string, Promise<ProviderSettings | undefined>>());

const isCredential = ([key, value]: readonly [string, string]): boolean =>
  key === "accessKey" || holdsCredential(`aws:${key}`, value);

async function read(urn: string): Promise<ProviderSettings | undefined> {
  const outputs = await engineOutputs(urn);
  const given = PROVIDER_KEYS.filter((key) => outputs?.[key]).map((key) => [key, outputs?.[key]] as const);
  const entries = given.map(
    ([key, value]) => [key, typeof value === "string" ? value : JSON.stringify(value)] as const,
  );
  if (!outputs || containsUnknown(given)) return undefined;
  // The AWS provider passes over a profile where it has credentials of its own.
  const hasOwn = entries.some(([key]) => key in CREDENTIAL_SETTINGS);
  const values = Object.fromEntries(entries.filter((one) => !isCredential(one) && !(hasOwn && one[0] === "profile")));
  if (!entries.some(isCredential)) return { values, keysOf: undefined };
  // Without the stack and the project, it outlasts a rename of either.
  const keysOf = urn.split("::").slice(2).join("::");
  const keys = Object.fromEntries(entries.filter(isCredential));
  providerKeys().set(keysOf, keys);
  await tellSteadily(`aws-keys-${resourceHash(keysOf)}`, { keys: { [keysOf]: keys } });
  return { values, keysOf };
}

function readOnce(urn: string): Promise<ProviderSettings | undefined> {
  const reading = readings().get(urn) ?? read(urn);
  readings().set(urn, reading);
  return reading;
}

// A record that has left the program is deleted with its provider's keys, although nothing asks for them any more.
onRegistered(async ({ type, urn }) => void (type === "pulumi:providers:aws" && (await readOnce(urn))));

/** The explicit AWS provider that the options give or inherit. */
export function awsProviderOf(opts: pulumi.ComponentResourceOptions): pulumi.ProviderResource | undefined {
  const { provider, providers = [], parent } = opts;
  return [provider, ...Object.values(providers), parent?.getProvider("aws:route53/record:Record")].find(isAwsProvider);
}

/** Undefined while a setting is unknown, and where the run has failed on the provider or skipped it. */
export async function settingsOf(provider: pulumi.ProviderResource): Promise<ProviderSettings | undefined> {
  return readOnce(String((await peek(provider.urn)).value));
}

/** The engine does not say which settings are secret, and a provider of another process does not either. */
export async function hasSecretAmong(provider: pulumi.ProviderResource, values: Values): Promise<boolean> {
  const outputs = Object.keys(values).map((key) => (provider as unknown as Record<string, unknown>)[key]);
  return outputs.includes(undefined) || (await peek(outputs)).secret;
}
