// The watcher's end of the socket in channel.ts. Each run has one of its own.
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer, type IncomingMessage } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { messageOf } from "../base/errors";
import type { Props } from "../lifecycle/inputs";
import type { Subject, Watcher } from "./channel";
import type { Done } from "./consent";
import type { Publishers } from "./publishers";
import type { Advice, Report } from "./report";
import { nameIn } from "./targets";

export interface Listener {
  answerTo(report: Report): Promise<Advice>;
  /** The run writes to this record only what the watcher has published. */
  repeats(urn: string): void;
}

export class Inbox {
  readonly reports: Report[] = [];
  /** The first reason that the run was given to stop. */
  objection?: string;

  /** @param components Those that the run targets. */
  constructor(
    private readonly components: readonly string[],
    private readonly publishers: Publishers,
    private readonly listener: Listener,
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

  private readonly answers: Record<Subject, (content: never) => Promise<object>> = {
    unrecorded: async ({ component }: Pick<Report, "component">) => ({
      records: (await this.publishers.byComponent.get(component)?.begin()) ?? [],
    }),
    report: async (report: Report) => {
      this.reports.push(report);
      return { objection: (this.objection ??= report.outdated), ...(await this.listener.answerTo(report)) };
    },
    write: async (news: Props) => {
      const { urn } = news.__context;
      const turn = (await this.publishers.of(urn)?.write(news)) ?? { inputs: news };
      if (turn.isPublished) this.listener.repeats(urn);
      return turn;
    },
    delete: async ({ urn }: Done) => {
      this.objection ??= this.whyIncomplete();
      if (this.objection === undefined) await this.publishers.of(urn)?.delete(urn);
      return { objection: this.objection };
    },
    done: async (done: Done) => {
      await this.publishers.of(done.urn)?.done(done);
      this.publishers.emit("stirred");
      return {};
    },
  };

  private async answer(request: IncomingMessage): Promise<object> {
    return this.answers[request.url?.slice(1) as Subject]((await json(request)) as never);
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
