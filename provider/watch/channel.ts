// How the processes of a run that `kube-route53 watch` has started talk to it: over a local socket that only their
// user can open, so that credentials reach neither state nor a file.
import { once } from "node:events";
import { request, type IncomingMessage } from "node:http";
import { json } from "node:stream/consumers";
import { UserError } from "../base/errors";

export const WATCHER_VARIABLE = "KUBE_ROUTE53_WATCHER";

export interface Watcher {
  readonly socket: string;
  /** The URNs of the components that the run is for. */
  readonly components: readonly string[];
}

/** The program asks what is `unrecorded` and gives its `report`. The provider asks to `write` or `delete`, until `done`. */
export type Subject = "unrecorded" | "report" | "write" | "delete" | "done";

/** Undefined in any other run. */
export function currentWatcher(): Watcher | undefined {
  const value = process.env[WATCHER_VARIABLE];
  return value ? (JSON.parse(value) as Watcher) : undefined;
}

export function refuseStandingConfirmation(): void {
  if (!process.env.KUBE_ROUTE53_ALLOW_DELETES) return;
  throw new UserError(
    "KUBE_ROUTE53_ALLOW_DELETES confirms the deletions of one run, and would confirm those of every run of the " +
      "watcher. Unset it, and give it to one `pulumi up`.",
  );
}

/** Gives the watcher's answer, or throws what it has against going on. */
export async function askWatcher({ socket }: Watcher, subject: Subject, content: object = {}): Promise<object> {
  const sent = request({ socketPath: socket, method: "POST", path: `/${subject}`, agent: false });
  const [response] = (await once(sent.end(JSON.stringify(content)), "response")) as [IncomingMessage];
  const { objection, ...answer } = (await json(response)) as { objection?: string };
  if (objection !== undefined) throw new UserError(objection);
  return answer;
}
