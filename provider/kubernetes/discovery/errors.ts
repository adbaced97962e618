import { UserError } from "../../base/errors";

/** The cluster could not be read, so the program ends before it registers or deletes anything. */
export class DiscoveryError extends UserError {
  /** @param status The HTTP status, if the cluster answered. */
  constructor(
    readonly reason: string,
    readonly status?: number,
  ) {
    super(`Discovery failed, so no record was changed or deleted. ${reason}`);
  }
}

/** The cluster is down, gone or overloaded. Any other `DiscoveryError` is a refusal, or a mistake in the settings. */
export class ClusterUnreachable extends DiscoveryError {}

/** For a `catch`, where discovery can do without the answer. */
export function doWithout(error: unknown): undefined {
  if (!(error instanceof DiscoveryError)) throw error;
}
