// What the CLI tells a provider of the stack that it is running for.
import { z } from "zod";
import type { Backend } from "../lifecycle/home";
import type { Recorded } from "../lifecycle/recorded";
import { printedBy } from "./engine-command";
import { STACK_EXPORT } from "./stack-export";

type Deployment = z.infer<typeof STACK_EXPORT.schema>["deployment"];

/** Undefined if the command fails. Without `--show-secrets`, none decrypts anything. */
function answerTo<T>(schema: z.ZodType<T>, ...command: string[]): Promise<T | undefined> {
  return printedBy("pulumi", ...command, "--non-interactive")
    .then((text) => schema.parse(JSON.parse(text)))
    .catch(() => undefined);
}

export async function stateOf(stack: string): Promise<Deployment | undefined> {
  return (await answerTo(STACK_EXPORT.schema, "stack", "export", `--stack=${stack}`))?.deployment;
}

export const exported: Recorded = async (stack) => (await stateOf(stack))?.resources;

export const ownBackend: Backend = {
  url: async () => (await answerTo(z.object({ url: z.string() }), "whoami", "--json"))?.url,
  history(stack) {
    const run = z.object({ startTime: z.coerce.date(), endTime: z.coerce.date().optional() });
    return answerTo(z.array(run), "stack", "history", "--json", "--page-size=0", `--stack=${stack}`);
  },
};
