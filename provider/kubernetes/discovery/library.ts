import type * as Library from "@kubernetes/client-node" with { "resolution-mode": "import" };
import { textAt } from "../manifest";
import { DiscoveryError } from "./errors";

export type KubernetesLibrary = typeof Library;

/** The Kubernetes client: an optional peer, and so slow to load that a run does without it where it can. */
export async function kubernetesLibrary(neededBy: string): Promise<KubernetesLibrary> {
  try {
    return await import("@kubernetes/client-node");
  } catch (error) {
    if (!/MODULE_NOT_FOUND/.test(textAt(error, "code") ?? "")) throw error;
    throw new DiscoveryError(
      `${neededBy} needs the Kubernetes client. Install it: npm install @kubernetes/client-node@1`,
    );
  }
}
