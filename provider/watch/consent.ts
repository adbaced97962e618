// The provider's side of a run that the watcher has started. The two take turns at each record.
import { askWatcher, currentWatcher } from "./channel";
import type { Props } from "../lifecycle/inputs";
import type { RecordProvider } from "../lifecycle/record-provider";
import type { Done, Turns } from "./report";

export function takingTurns(provider: RecordProvider, turns: Turns): RecordProvider {
  async function finishing<T>(urn: string, work: Promise<T>, statusOf: (result: T) => Done["status"]): Promise<T> {
    const status = await work.then(statusOf, () => undefined);
    // State must hear of the write, even if the watcher has ended.
    await turns.done({ urn, status }).catch(() => {});
    return work;
  }

  async function writing<T extends { outs: object }>(news: Props, write: (inputs: Props) => Promise<T>): Promise<T> {
    if (news.__keep) return write(news);
    const { __context } = news;
    const { inputs, isPublished } = await turns.write(news);
    // The marker would be written again only for the sake of a change to wait for.
    const recording = { ...__context, syncedByParent: undefined, sweptByWatcher: true as const };
    const work = write(isPublished ? { ...inputs, __context: recording } : inputs);
    const result = await finishing(__context.urn, work, ({ outs }) => (outs as Done).status);
    return { ...result, outs: { ...result.outs, __context } };
  }

  return {
    ...provider,
    create: (news) => writing(news, (inputs) => provider.create(inputs)),
    update: (id, olds, news) => writing(news, (inputs) => provider.update(id, olds, inputs)),
    async delete(id, props) {
      const { urn } = props.__context;
      await turns.delete(urn);
      return finishing(urn, provider.delete(id, props), () => (props.__keep ? undefined : "deleted"));
    },
  };
}

/**
 * If the checkout changes under a watcher and loses a component, the engine deletes all its records. Only the watcher
 * can tell that this is so, and only a provider can stop a delete.
 */
export function withWatcherConsent(provider: RecordProvider): RecordProvider {
  const watcher = currentWatcher();
  if (watcher === undefined) return provider;
  return takingTurns(provider, {
    write: (news) => askWatcher(watcher, "write", news),
    delete: (urn) => askWatcher(watcher, "delete", urn),
    done: (done) => askWatcher(watcher, "done", done),
  });
}
