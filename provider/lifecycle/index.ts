// The entry `pulumi-kube-route53/provider`. The loaders in every stack's state ask for these names, so they are
// fixed for good. Programs have no use for them.
import { createRecordProvider } from "./record-provider";
import { createSyncProvider } from "./sync-provider";
import { StackAccounts } from "./stack-accounts";
import { withWatcherConsent } from "./watcher-consent";

const accounts = new StackAccounts(console.error);

export const record: object = accounts.serve(withWatcherConsent(createRecordProvider(accounts, console.error)));
/** It passes on what the engine has skipped, so it must be the same provider. */
export const undeployed: object = record;
export const sync: object = { ...createSyncProvider(accounts), configure: accounts.configure };
/** The provider of a component's failure, which never gets past its check and so never enters state. */
export const failure: object = {
  check: async (_: object, news: { __message: string }) => ({ failures: [{ property: "", reason: news.__message }] }),
};
