// The watcher's end of the socket in channel.ts. Each run has one of its own.
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer, type IncomingMessage } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { messageOf } from "../base/errors";
import type { Subject, Watcher } from "./channel";
import type { Advice, Report } from "./report";
import { nameIn } from "./targets";

export class Inbox {
  readonly reports: Report[] = [];
  /** The first reason that the run was given to stop. */
  objection?: string;

  /** @param components Those that the run targets. */
  constructor(
    private readonly components: readonly string[],
    private readonly answerTo: (report: Report) => Advice,
  ) {}

  /** Deletes come after the program has ended, so by then every component that it has has reported. */
  whyIncomplete(): string | undefined {
    const missing = this.components.find((urn) => !this.reports.some(({ component }) => component === urn));
    return (
      missing &&
      `The program has lost KubernetesDns "${nameIn(missing)}" or its \`discover\`, so no record was deleted. ` +
        "If that is meant, deploy it with `pulumi up`."
    );
  }

  private async answer(request: IncomingMessage): Promise<object> {
    if (request.url === `/${"delete" satisfies Subject}`)
      return { objection: (this.objection ??= this.whyIncomplete()) };
    const report = (await json(request)) as Report;
    this.reports.push(report);
    return { objection: (this.objection ??= report.outdated), ...this.answerTo(report) };
  }

  /** Listens for as long as `run` takes. */
  async during<T>(run: (watcher: Watcher) => Promise<T>): Promise<T> {
    // Only this user can enter it.
    const folder = mkdtempSync(join(tmpdir(), "kube-route53-"));
    const socket = join(process.platform === "win32" ? "\\\\?\\pipe" : "", folder, "socket");
    const server = createServer(async (request, response) => {
      const answer = await this.answer(request).catch((error: unknown) => ({ objection: messageOf(error) }));
      response.end(JSON.stringify(answer));
    });
    try {
      await once(server.listen(socket), "listening");
      return await run({ socket, components: this.components });
    } finally {
      server.close();
      rmSync(folder, { recursive: true, force: true });
    }
  }
}
