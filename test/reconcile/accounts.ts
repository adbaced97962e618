// An account of zones that `harness` has filled, for what reads or writes them apart from a resource.
import { Account } from "../../provider/reconcile/account";
import { listNames } from "../../provider/reconcile/listing";
import { virtualTime } from "../model/virtual-time";
import { ZONE } from "../ownership/names";

/** `zones` has each zone's `HostedZone` by id. Set `hooks.read` or `hooks.write` to act before a request; it may throw. */
export function accountOf(zones, pageSize = 300) {
  const { clock, run } = virtualTime(1);
  const hooks = { read() {}, write() {} };
  const calls = { reads: 0, writes: 0 };
  const api = {
    async listRecordSets(id, cursor) {
      await clock.sleep(100);
      hooks.read(++calls.reads, cursor);
      return zones[id].list({ ...cursor, maxItems: pageSize });
    },
    async changeRecordSets(id, changes) {
      await clock.sleep(100);
      hooks.write(++calls.writes, changes);
      zones[id].apply(changes);
      return "C1";
    },
  };
  const account = new Account(api, clock, 120_000);
  const records = account.records(ZONE);
  return { account, records, list: () => listNames(records, () => records.listAll()), run, clock, hooks, calls };
}
