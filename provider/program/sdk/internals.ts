// What the Pulumi SDK does not promise. Only this folder relies on it, and the install checks run it on the oldest and
// the newest SDK.
import * as pulumi from "@pulumi/pulumi";
import * as state from "@pulumi/pulumi/runtime/state";
import { messageOf } from "../../base/errors";
import { fromEngine, UNKNOWN } from "../../dns/unknown";

interface OutputInternals {
  readonly isKnown: Promise<boolean>;
  readonly isSecret: Promise<boolean>;
  promise(withUnknowns: true): Promise<unknown>;
  allResources(): Promise<Set<pulumi.Resource>>;
}

export interface ResourceInternals {
  readonly __transformations?: pulumi.ResourceTransformation[];
  readonly __pulumiType?: string;
  readonly __name?: string;
  readonly __parentResource?: ResourceInternals;
  readonly __childResources?: ReadonlySet<pulumi.Resource>;
  readonly __data?: Promise<unknown>;
  readonly resources?: unknown;
}

interface RuntimeInternals {
  isConfigSecret(key: string): boolean;
  getMonitor(): { readonly mocks?: unknown } | undefined;
}

const GET_RESOURCE = "pulumi:pulumi:getResource";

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
  if (typeof input !== "object" || input === null) return { value: fromEngine(input), secret: false };
  if (pulumi.Resource.isInstance(input)) return { value: input, secret: false };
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
 * These properties of a registered resource, as the engine returned them. In a preview the SDK calls a property that
 * is absent unknown; here it is left out.
 */
export async function returnedProperties(
  resource: pulumi.Resource,
  keys: readonly string[],
): Promise<Record<string, unknown>> {
  const outputs = resource as unknown as Record<string, OutputInternals | undefined>;
  const present = keys.filter((key) => pulumi.Output.isInstance(outputs[key]));
  const values = (await peek(await Promise.all(present.map((key) => outputs[key]?.promise(true))))).value as unknown[];
  return Object.fromEntries(
    present.flatMap((key, index) => (values[index] === undefined ? [] : [[key, values[index]]])),
  );
}

/** The resources that an input is, holds or was computed from, but for what lies under the `ignored` keys. */
export async function resourcesBehind(input: unknown, ignored: readonly string[] = []): Promise<pulumi.Resource[]> {
  if (typeof input !== "object" || input === null) return [];
  if (pulumi.Resource.isInstance(input)) return [input];
  if (input instanceof Promise) return resourcesBehind(await input, ignored);
  if (pulumi.Output.isInstance(input)) {
    const output = input as unknown as OutputInternals;
    return [...(await output.allResources()), ...(await resourcesBehind(output.promise(true), ignored))];
  }
  const parts = Object.entries(input).filter(([key]) => !ignored.includes(key));
  return (await Promise.all(parts.map(([, part]) => resourcesBehind(part, ignored)))).flat();
}

function isWithin(resource: unknown, ancestor: pulumi.Resource): boolean {
  return (
    resource !== undefined &&
    (resource === ancestor || isWithin((resource as ResourceInternals).__parentResource, ancestor))
  );
}

export function descendantsOf(resource: pulumi.Resource | undefined): pulumi.Resource[] {
  const children = [...((resource as ResourceInternals | undefined)?.__childResources ?? [])];
  return children.flatMap((child) => [child, ...descendantsOf(child)]);
}

/** The URN that a resource will get, or its child of this type and name. Awaiting one could wait for oneself. */
export function urnOf(resource: pulumi.Resource, childType?: string, childName?: string): string {
  const types = childType ? [childType] : [];
  for (let at = resource as ResourceInternals | undefined; at; at = at.__parentResource) {
    if (at.__pulumiType !== "pulumi:pulumi:Stack") types.unshift(String(at.__pulumiType));
  }
  const name = childName ?? (resource as ResourceInternals).__name;
  return `urn:pulumi:${pulumi.getStack()}::${pulumi.getProject()}::${types.join("$")}::${name}`;
}

/** The custom resources that the `dependsOn` of `waiter` stands for, those inside components included. */
export async function awaitedResources(waiter: pulumi.Resource, dependsOn: unknown): Promise<pulumi.CustomResource[]> {
  const found = await Promise.all(
    (await resourcesBehind(dependsOn)).map(async (resource) => {
      if (pulumi.CustomResource.isInstance(resource)) return [resource];
      if (isWithin(waiter, resource)) return [];
      const component = resource as ResourceInternals;
      await component.__data;
      // A chart that another process makes has no children here, but lists them.
      const listed = [(await peek(component.resources)).value].flat().filter(pulumi.CustomResource.isInstance);
      return [...listed, ...(await awaitedResources(waiter, [...(component.__childResources ?? [])]))];
    }),
  );
  return [...new Set(found.flat())];
}

/**
 * The outputs that the engine has for a registered resource, with secrets in the clear. Those of a component are the
 * last run's until it registers new ones. Undefined if the engine skipped it, as what it depends on has failed.
 */
export async function engineOutputs(resource: pulumi.Resource | string): Promise<Record<string, unknown> | undefined> {
  const urn = typeof resource === "string" ? resource : (await peek(resource.urn)).value;
  if (isMocked()) return {};
  try {
    const { state } = (await pulumi.runtime.invoke(GET_RESOURCE, { urn })) as { state?: object };
    return (await peek(state ?? {})).value as Record<string, unknown>;
  } catch (error) {
    if (messageOf(error).includes("unknown resource")) return undefined;
    throw error;
  }
}

/** Whether a resource with these options meets a transformation: its own, a parent's or the stack's. */
export function isTransformed(opts: pulumi.ResourceOptions): boolean {
  const parent = (opts.parent ?? pulumi.runtime.getStackResource()) as ResourceInternals | undefined;
  return Boolean(opts.transformations?.length || parent?.__transformations?.length);
}

/**
 * Turns stack traces off for the making of one resource, and gives the way to turn them on again. The SDK formats four
 * for each Output, only to debug leaked promises, and that is 40% of a large program's time. A resource's position in
 * the source is found apart from these. They stay on where a transformation, which is the user's code, could throw.
 *
 * @param isOurs The resource is made by this package, so its position would tell nothing. It is a sixth of its state.
 */
export function muteStackTraces(opts: pulumi.ResourceOptions, isOurs: boolean): () => void {
  const positions = pulumi.Resource as unknown as { stackTrace?: () => unknown[] };
  const [{ stackTraceLimit }, { stackTrace }] = [Error, positions];
  if (isOurs) positions.stackTrace = () => [];
  if (!isTransformed(opts) && !process.env.PULUMI_DEBUG_PROMISE_LEAKS) Error.stackTraceLimit = 0;
  return () => {
    Error.stackTraceLimit = stackTraceLimit;
    positions.stackTrace = stackTrace;
  };
}

export function isConfigSecret(key: string): boolean {
  return runtime.isConfigSecret(key);
}

/** They came with CLI 3.182. */
export function supportsHooks(): boolean {
  return (state as unknown as { getStore(): { supportsResourceHooks: boolean } }).getStore().supportsResourceHooks;
}

/** Whether this is an inline program of the Automation API. */
export function isInline(): boolean {
  return (state as unknown as { getLocalStore(): unknown }).getLocalStore() !== undefined;
}

export function isAwsProvider(provider: pulumi.ProviderResource | undefined): boolean {
  return (provider as { getPackage?(): string } | undefined)?.getPackage?.() === "aws";
}

export function isMocked(): boolean {
  return runtime.getMonitor()?.mocks !== undefined;
}

/** Keeps the run open until `work` is done. An Automation API program waits for nothing else. */
export function keepRunOpen(work: Promise<unknown>): void {
  void work.finally(pulumi.runtime.rpcKeepAlive());
}

/** From here on, every other component keeps the outputs that it has in state, and so does the stack. */
export function registerOutputsOnlyOf(urns: readonly string[]): void {
  type Register = (this: pulumi.Resource, outputs?: unknown) => void;
  const prototype = pulumi.ComponentResource.prototype as unknown as { registerOutputs: Register };
  const register = prototype.registerOutputs;
  prototype.registerOutputs = function (outputs) {
    const registering = peek(this.urn).then(({ value: urn }) => {
      if (urns.includes(String(urn))) register.call(this, outputs);
    });
    keepRunOpen(registering);
  };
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
