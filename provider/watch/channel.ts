// How the processes of a run that `kube-route53 watch` has started talk to it: over a local socket that only their
// user can open, so that credentials reach neither state nor a file.
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer, request, type IncomingMessage } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { messageOf, UserError } from "../base/errors";
import type { Answers } from "./report";

export const WATCHER_VARIABLE = "KUBE_ROUTE53_WATCHER";

export interface Watcher {
  readonly socket: string;
  /** The URNs of the components that the run is for. */
  readonly components: readonly string[];
}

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
export async function askWatcher<Subject extends keyof Answers>(
  { socket }: Watcher,
  subject: Subject,
  ...[content]: Parameters<Answers[Subject]>
): Promise<Awaited<ReturnType<Answers[Subject]>>> {
  const sent = request({ socketPath: socket, method: "POST", path: `/${subject}`, agent: false });
  const [response] = (await once(sent.end(JSON.stringify(content)), "response")) as [IncomingMessage];
  const { objection, answer } = (await json(response)) as { objection?: string; answer: never };
  if (objection !== undefined) throw new UserError(objection);
  return answer;
}

/** Answers on a socket of its own for as long as `run` takes. */
export async function answering<T>(answers: Answers, run: (socket: string) => Promise<T>): Promise<T> {
  // Only this user can enter it.
  const folder = mkdtempSync(join(tmpdir(), "kube-route53-"));
  const socket = join(process.platform === "win32" ? "\\\\?\\pipe" : "", folder, "socket");
  const server = createServer(async (question, response) => {
    try {
      const answer = await answers[question.url?.slice(1) as keyof Answers]((await json(question)) as never);
      response.end(JSON.stringify({ answer }));
    } catch (error) {
      response.end(JSON.stringify({ objection: messageOf(error) }));
    }
  });
  try {
    await once(server.listen(socket), "listening");
    return await run(socket);
  } finally {
    server.close();
    rmSync(folder, { recursive: true, force: true });
  }
}
