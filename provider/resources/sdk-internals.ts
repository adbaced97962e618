// The one file that relies on what the Pulumi SDK does not promise. The install checks run it on the oldest and
// the newest SDK.
import * as pulumi from "@pulumi/pulumi";
import { UNKNOWN } from "../dns/unknown";

interface OutputInternals {
  readonly isKnown: Promise<boolean>;
  readonly isSecret: Promise<boolean>;
  promise(withUnknowns: true): Promise<unknown>;
}

interface RuntimeInternals {
  isConfigSecret(key: string): boolean;
  getMonitor(): { readonly mocks?: unknown } | undefined;
}

const runtime = pulumi.runtime as unknown as RuntimeInternals;

export interface Peeked {
  /** The input with every Output and promise resolved, and `UNKNOWN` for each part that is not known yet. */
  readonly value: unknown;
  /** Whether any part of it is secret. */
  readonly secret: boolean;
}

async function peekOutput(output: OutputInternals): Promise<Peeked> {
  const [known, secret, value] = await Promise.all([output.isKnown, output.isSecret, output.promise(true)]);
  if (!known && !pulumi.containsUnknowns(value)) return { value: UNKNOWN, secret };
  const inner = await peek(value);
  return { value: inner.value, secret: secret || inner.secret };
}

/** Awaits an input. Unlike `apply`, it also answers in a preview where some of the input is unknown. */
export async function peek(input: unknown): Promise<Peeked> {
  if (typeof input !== "object" || input === null || pulumi.Resource.isInstance(input))
    return { value: input, secret: false };
  if (pulumi.isUnknown(input)) return { value: UNKNOWN, secret: false };
  if (pulumi.Output.isInstance(input)) return peekOutput(input as unknown as OutputInternals);
  if (input instanceof Promise) return peek(await input);
  const entries = Array.isArray(input) ? [...input.entries()] : Object.entries(input);
  const parts = await Promise.all(entries.map(([, part]) => peek(part)));
  const values = parts.map(({ value }) => value);
  return {
    value: Array.isArray(input) ? values : Object.fromEntries(entries.map(([key], index) => [key, values[index]])),
    secret: parts.some(({ secret }) => secret),
  };
}

/**
 * Options with a list of secret outputs that can still grow. Whether an input is secret is known only once it has
 * resolved, and the SDK reads the list only after all inputs have.
 */
export function withLateSecretOutputs(opts: pulumi.CustomResourceOptions): [pulumi.CustomResourceOptions, string[]] {
  const additionalSecretOutputs = [...(opts.additionalSecretOutputs ?? [])];
  return [{ ...opts, additionalSecretOutputs }, additionalSecretOutputs];
}

export function isConfigSecret(key: string): boolean {
  return runtime.isConfigSecret(key);
}

export function isAwsProvider(provider: pulumi.ProviderResource | undefined): boolean {
  return (provider as { getPackage?(): string } | undefined)?.getPackage?.() === "aws";
}

export function isMocked(): boolean {
  return runtime.getMonitor()?.mocks !== undefined;
}

/** Keeps the run open until `work` is done. An Automation API program waits for nothing else. */
export function keepRunOpen(work: Promise<void>): void {
  void work.finally(pulumi.runtime.rpcKeepAlive());
}

/** A getter for a value that lasts for one run. The Automation API makes several runs in one process. */
export function perRun<T>(create: () => T): () => T {
  const values = new WeakMap<object, T>();
  return () => {
    const run = pulumi.runtime.getStackResource() ?? runtime.getMonitor() ?? values;
    const value = values.get(run) ?? create();
    values.set(run, value);
    return value;
  };
}
