// The dynamic provider of a component's single wait for INSYNC. It makes nothing in AWS.
import { isDeepStrictEqual } from "node:util";
import type { Accounts } from "../reconcile/account";
import type { Connection } from "../route53/connection";
import { STATE_VERSION } from "./state";
import { assertKnownVersion } from "./stored";

interface PendingChange {
  readonly id: string;
  readonly connection: Connection;
}

interface Props {
  readonly __changes: readonly PendingChange[];
  readonly __version?: number;
}

export function createSyncProvider(accounts: Pick<Accounts, "get">): object {
  /** The changes spread side by side, so once one has been waited for, each of the rest takes about one poll. */
  async function wait({ __changes }: Props, done: readonly PendingChange[]): Promise<Props> {
    for (const { id, connection } of __changes) {
      if (!done.some((change) => change.id === id)) await (await accounts.get(connection)).changes.wait(id);
    }
    return { __changes, __version: STATE_VERSION };
  }

  return {
    async diff(_: string, olds: Props, news: Props) {
      assertKnownVersion(olds.__version, "a component's wait for INSYNC");
      return { changes: !isDeepStrictEqual(olds.__changes, news.__changes) };
    },
    create: async (news: Props) => ({ id: "sync", outs: await wait(news, []) }),
    update: async (_: string, olds: Props, news: Props) => ({ outs: await wait(news, olds.__changes) }),
  };
}
