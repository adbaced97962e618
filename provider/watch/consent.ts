import { askWatcher, currentWatcher } from "./channel";
import type { RecordProvider } from "../lifecycle/record-provider";

/**
 * If the checkout changes under a watcher and loses a component, the engine deletes all its records. Only the watcher
 * can tell that this is so, and only a provider can stop a delete.
 */
export function withWatcherConsent(provider: RecordProvider): RecordProvider {
  const watcher = currentWatcher();
  if (watcher === undefined) return provider;
  return { ...provider, delete: (...args) => askWatcher(watcher, "delete").then(() => provider.delete(...args)) };
}
