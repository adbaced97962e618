// What the engine answers to each resource of the program. Like internals.ts, this relies on what the SDK does not
// promise: it listens on the SDK's client for the engine. A stack transformation could not tell a resource that failed
// from one that is not targeted, and would miss an Automation API program, which imports us before it has a stack.
import { AsyncResource } from "node:async_hooks";
import Module from "node:module";
import { setTimeout } from "node:timers/promises";
import * as pulumi from "@pulumi/pulumi";
import { ENGINE_UNKNOWN, fromEngine } from "../../dns/unknown";
import { descendantsOf, isMocked, keepRunOpen, peek } from "./internals";

interface Struct {
  toJavaScript(): Record<string, unknown>;
}

interface Message {
  getObject?(): Struct | undefined;
  getPropertydependenciesMap?(): {
    forEach(visit: (urns: { getUrnsList(): string[] }, key: string) => void): void;
  };
}

export interface Request extends Message {
  getType(): string;
  getCustom?(): boolean;
  getRemote?(): boolean;
  getImportid?(): string;
  getIgnorechangesList?(): string[];
}

interface Response extends Message {
  getUrn(): string;
  getId?(): string;
  getResult?(): number;
}

const PAUSE_MS = 200;

type Callback = (error: unknown, response?: Response) => void;
type Client = Record<"registerResource" | "readResource", (request: Request, ...rest: unknown[]) => unknown>;

/** A resource that the engine has dealt with. Its inputs and outputs have their secrets in the clear. */
export interface Registration {
  readonly urn: string;
  readonly type: string;
  /** A `read` is not managed by this stack. A `remote` component is made by another process. */
  readonly kind: "custom" | "component" | "remote" | "read";
  readonly failed: boolean;
  /** It has the `import` option. */
  readonly imports: boolean;
  readonly ignoreChanges: readonly string[];
  /** Whether the engine has no id for it, or does not know all its outputs. */
  isUnsettled(): boolean;
  inputs(): Record<string, unknown>;
  outputs(): Record<string, unknown>;
  /** By property, the URNs of the resources that it comes from. Only a remote component has any for its outputs. */
  origins(of: "inputs" | "outputs"): Map<string, string[]>;
}

export function propertiesOf(message: Message): Record<string, unknown> {
  const plain = (_: string, value: unknown): unknown => pulumi.runtime.unwrapRpcSecret(value);
  return fromEngine<unknown>(JSON.parse(JSON.stringify(message.getObject?.()?.toJavaScript() ?? {}), plain)) as Record<
    string,
    unknown
  >;
}

/** The custom resources that a remote component has made in its own process, as far as its outputs refer to them. */
export function childrenIn(value: unknown): string[] {
  if (typeof value !== "object" || value === null) return [];
  const { urn, id } = value as { urn?: unknown; id?: unknown };
  return typeof urn === "string" && id !== undefined ? [urn] : Object.values(value).flatMap(childrenIn);
}

function kindOf(request: Request): Registration["kind"] {
  if (!request.getCustom) return "read";
  return request.getCustom() ? "custom" : request.getRemote?.() ? "remote" : "component";
}

function registrationOf(request: Request, response: Response): Registration {
  return {
    urn: response.getUrn(),
    type: request.getType(),
    kind: kindOf(request),
    failed: Boolean(response.getResult?.()),
    imports: Boolean(request.getImportid?.()),
    ignoreChanges: request.getIgnorechangesList?.() ?? [],
    isUnsettled: () =>
      !response.getId?.() || JSON.stringify(response.getObject?.()?.toJavaScript() ?? {}).includes(ENGINE_UNKNOWN),
    inputs: () => propertiesOf(request),
    outputs: () => propertiesOf(response),
    origins(of) {
      const origins = new Map<string, string[]>();
      const message = of === "inputs" ? request : response;
      message.getPropertydependenciesMap?.().forEach((urns, key) => origins.set(key, urns.getUrnsList()));
      return origins;
    },
  };
}

type Listener = (registration: Registration) => Promise<void> | void;

const listeners: Listener[] = [];

/** From here on, in every run of this process, the program gets no answer before `listener` has finished with it. */
export function onRegistered(listener: Listener): void {
  listeners.push(listener);
}

/** How many registrations have been sent, and how many answered. */
const traffic = { sent: 0, answered: 0 };

/** Waits, no longer than this, until the engine has answered every resource and the program has made no more. */
export async function untilQuiet(mostMs: number): Promise<void> {
  for (let waited = 0, seen = -1; waited < mostMs && seen !== traffic.sent; waited += PAUSE_MS) {
    seen = traffic.answered;
    await setTimeout(PAUSE_MS);
  }
}

function listenOn(client: Client, method: keyof Client): void {
  const send = client[method];
  client[method] = function (request, ...rest) {
    const callback = rest.pop() as Callback;
    traffic.sent++;
    // The Automation API tells its runs apart by their asynchronous context.
    const answer = AsyncResource.bind((error: unknown, response?: Response) => {
      traffic.answered++;
      if (error || !response) return callback(error, response);
      const registration = registrationOf(request, response);
      Promise.all(listeners.map(async (listener) => listener(registration))).then(
        () => callback(error, response),
        (failure: unknown) => callback(failure),
      );
    });
    return send.call(this, request, ...rest, answer);
  };
}

function listenThrough(loaded: NodeJS.Module | undefined): void {
  if (!loaded?.filename?.endsWith("resource_grpc_pb.js")) return;
  const { ResourceMonitorClient } = loaded.exports as { ResourceMonitorClient?: { prototype: Client } };
  if (!ResourceMonitorClient) return;
  listenOn(ResourceMonitorClient.prototype, "registerResource");
  listenOn(ResourceMonitorClient.prototype, "readResource");
}

// The program's other packages may bring their own copies of the SDK, and load them at any time.
Object.values(require.cache).forEach(listenThrough);
const loader = Module.prototype as unknown as { load: (this: NodeJS.Module, file: string) => void };
const { load } = loader;
loader.load = function (file) {
  load.call(this, file);
  listenThrough(this);
};

/** Calls back with the URN of each resource that the program has made by now, if its answer goes unheard. */
export function onMissed(listener: (urn: string) => void): void {
  const earlier = isMocked() ? [] : descendantsOf(pulumi.runtime.getStackResource());
  if (earlier.length === 0) return;
  const heard = new Set<unknown>();
  onRegistered(({ urn }) => void heard.add(urn));
  for (const resource of earlier) {
    // A registration that is rejected stops the program.
    const answered = peek(resource.urn).then(({ value }) => void (heard.has(value) || listener(String(value))));
    keepRunOpen(answered.catch(() => undefined));
  }
}
