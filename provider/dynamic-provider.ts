// The entry `pulumi-kube-route53/provider`. The loaders in every stack's state ask for these names, so they are
// fixed for good. Programs have no use for them.
import { exported, ownBackend } from "./inspect/own-state";
import { withUnheardRuns } from "./inspect/unheard-run";
import type { Props } from "./lifecycle/inputs";
import { withPacking } from "./lifecycle/packed";
import { UNDEPLOYED_ID } from "./lifecycle/program";
import { createRecordProvider } from "./lifecycle/record-provider";
import { withCausesToldOnce } from "./lifecycle/repeated-errors";
import { createSyncProvider } from "./lifecycle/sync-provider";
import { StackAccounts } from "./lifecycle/stack-accounts";
import { currentWatcher } from "./watch/channel";
import { withWatcherConsent } from "./watch/consent";
import { createDeploymentProvider } from "./watch/deployment-provider";

const accounts = new StackAccounts(console.error);

const records = createRecordProvider(accounts, console.error, { recorded: exported, backend: ownBackend });
// A watcher knows that the program has run, even where that has no record left. It also sums up a run's errors itself.
const provider = accounts.serve(
  currentWatcher() ? withWatcherConsent(records) : withUnheardRuns(withCausesToldOnce(records)),
);

export const record: object = withPacking(provider);
/** It passes the program's word on to the provider of the records, and stores none of it. */
export const undeployed: object = {
  configure: accounts.configure,
  read: provider.read,
  check: (_: object, news: Props) => provider.read(UNDEPLOYED_ID, news).then(() => ({ inputs: {} })),
  create: async () => ({ id: UNDEPLOYED_ID, outs: {} }),
};
export const sync: object = { ...createSyncProvider(accounts), configure: accounts.configure };
export const deployment: object = { ...createDeploymentProvider(accounts, provider), configure: accounts.configure };
/** The provider of a component's failure, which never gets past its check and so never enters state. */
export const failure: object = {
  check: async (_: object, news: { __message: string }) => ({ failures: [{ property: "", reason: news.__message }] }),
};
