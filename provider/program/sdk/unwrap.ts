// Inputs as plain values. Derivation happens outside `apply`, so what Pulumi would track by itself is noted here:
// which parts were secret, and which resources they came from.
import * as pulumi from "@pulumi/pulumi";
import { fromEngine } from "../../dns/unknown";
import type { Path } from "../../kubernetes/objects/source";
import { peek } from "./internals";

export interface Unwrapped {
  /** With UNKNOWN for each unknown part. */
  readonly value: unknown;
  readonly secrets: readonly Path[];
  /** Empty Outputs that depend on what the input did. */
  readonly traces: readonly pulumi.Output<void>[];
}

export function isDeferred(input: unknown): boolean {
  return pulumi.Output.isInstance(input) || input instanceof Promise;
}

/** Each Output in the input is awaited by itself, so that one secret does not make its neighbours secret. */
export async function unwrap(input: unknown): Promise<Unwrapped> {
  const secrets: Path[] = [];
  const traces: pulumi.Output<void>[] = [];
  const waits: Promise<void>[] = [];

  function copy(from: object, to: Record<string, unknown>, path: Path | undefined): void {
    for (const [key, part] of Object.entries(from)) {
      to[key] = typeof part === "string" ? fromEngine(part) : part;
      if (typeof part !== "object" || part === null || pulumi.Resource.isInstance(part)) continue;
      const here = path === undefined ? [] : [...path, key];
      if (isDeferred(part)) {
        traces.push(pulumi.output(part).apply(() => {}));
        const wait = peek(part).then(({ value, secret }) => {
          to[key] = value;
          if (secret) secrets.push(here);
        });
        waits.push(wait);
      } else {
        to[key] = Array.isArray(part) ? [] : {};
        copy(part, to[key] as Record<string, unknown>, here);
      }
    }
  }

  const root: { value?: unknown } = {};
  copy({ value: input }, root, undefined);
  await Promise.all(waits);
  return { value: root.value, secrets, traces };
}
