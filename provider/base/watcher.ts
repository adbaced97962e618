// How the processes of a run that `kube-route53 watch` has started talk to it: over a local socket that only their
// user can open, so that credentials reach neither state nor a file.
import { once } from "node:events";
import { request, type IncomingMessage } from "node:http";
import { text } from "node:stream/consumers";
import { UserError } from "./errors";

export const WATCHER_VARIABLE = "KUBE_ROUTE53_WATCHER";

export interface Watcher {
  readonly socket: string;
  /** The URNs of the components that the run is for. */
  readonly components: readonly string[];
}

export type Subject = "report" | "delete";

/** Undefined in any other run. */
export function currentWatcher(): Watcher | undefined {
  const value = process.env[WATCHER_VARIABLE];
  return value ? (JSON.parse(value) as Watcher) : undefined;
}

/** Throws what the watcher has against going on, if anything. */
export async function askWatcher({ socket }: Watcher, subject: Subject, content: object = {}): Promise<void> {
  const sent = request({ socketPath: socket, method: "POST", path: `/${subject}`, agent: false });
  const [response] = (await once(sent.end(JSON.stringify(content)), "response")) as [IncomingMessage];
  const objection = await text(response);
  if (objection !== "") throw new UserError(objection);
}
