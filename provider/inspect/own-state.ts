// The state of the stack that a provider is running for.
import type { z } from "zod";
import type { Recorded } from "../lifecycle/recorded";
import { printedBy } from "./engine-command";
import { STACK_EXPORT } from "./stack-export";

type Deployment = z.infer<typeof STACK_EXPORT.schema>["deployment"];

/** Undefined if it cannot be read. Without `--show-secrets`, an export decrypts nothing. */
export function stateOf(stack: string): Promise<Deployment | undefined> {
  return printedBy("pulumi", "stack", "export", "--non-interactive", `--stack=${stack}`)
    .then((text) => STACK_EXPORT.schema.parse(JSON.parse(text)).deployment)
    .catch(() => undefined);
}

export const exported: Recorded = async (stack) => (await stateOf(stack))?.resources;
