// The real provider, planner, write loop, page cache and batcher, on the emulator's zone and a virtual clock.
import { createRecordProvider } from "../../provider/lifecycle/record-provider";
import { Account } from "../../provider/reconcile/account";
import { explain } from "../../provider/route53/errors";
import { HostedZone } from "../../provider/testing/hosted-zone";
import { engine } from "./engine";
import { ZONE } from "./history";
import { listNames, tokenOf } from "./listing";
import { mortal } from "./mortal";
import { virtualTime } from "./virtual-time";

/** These sort between a name and its marker, so that small pages cut the two apart. */
const NEIGHBOURS = ["0.a.example.com", "1.a.example.com", "0.w.example.com"];

/** A test plants a `fault` to see that it is noticed: other methods for the provider, or other batches for a write. */
export function createWorld({ seed, pageSize, wildcardOrder }, oracle, fault) {
  const { clock, run } = virtualTime(seed);
  const zone = new HostedZone({ ...ZONE, wildcardOrder });
  const neighbour = (Name) => ({ Name, Type: "A", TTL: 60, ResourceRecords: [{ Value: "203.0.113.1" }] });
  zone.apply(NEIGHBOURS.map((name) => ({ Action: "CREATE", ResourceRecordSet: neighbour(name) })));
  const counts = { commits: 0, races: 0, kills: 0, lostReplies: 0 };
  /** Which stack wrote at which name, in order. */
  const writes = [];
  /** The tokens of creates that began, and never reached a checkpoint. */
  const unfinished = new Set();
  let tokens = 0;

  function commit(stack, changes) {
    const before = listNames(zone, oracle.names);
    try {
      zone.apply(changes);
    } catch (error) {
      counts.races++;
      throw explain("ChangeResourceRecordSets", error);
    }
    counts.commits++;
    writes.push(...changes.map(({ ResourceRecordSet: { Name } }) => ({ stack, Name })));
    oracle.committed(stack, before, listNames(zone, oracle.names));
  }

  /** One run of a stack: a provider process of its own, and the engine that calls it. */
  function start(stack, { killAfter = Infinity, faulty = false, trouble } = {}, onWritten) {
    const { call, latency, isAlive, untilKilled } = mortal(clock, killAfter, counts);
    let deletesDespiteFailure = false;

    async function write(changes) {
      const creates = changes.some(
        ({ Action, ResourceRecordSet: { Name } }) => Action === "CREATE" && !Name.startsWith("_"),
      );
      if (trouble?.kind === "create refused" && creates) {
        throw explain("ChangeResourceRecordSets", Object.assign(new Error("refused"), { name: "InvalidChangeBatch" }));
      }
      const roll = faulty ? clock.random() : 1;
      const silence = explain(
        "ChangeResourceRecordSets",
        Object.assign(new Error("no answer"), { name: "TimeoutError" }),
      );
      if (roll < 0.1) throw silence;
      if (deletesDespiteFailure)
        oracle.violations.push(`stack ${stack.index} deleted in a run in which something failed`);
      for (const batch of fault?.batches?.(changes, zone) ?? [changes]) commit(stack.index, batch);
      if (roll >= 0.6) return "C1";
      counts.lostReplies++;
      if (roll < 0.3) throw silence;
      // The SDK sends the batch again.
      await latency();
      commit(stack.index, changes);
      return "C1";
    }

    const api = {
      listRecordSets: (_, cursor) => call(() => zone.list({ ...cursor, maxItems: pageSize })),
      changeRecordSets: (_, changes) => call(() => write(changes)),
      listHealthChecks: () => call(() => []),
    };
    const account = new Account(api, clock, 120_000);
    const newToken = () => {
      const token = tokenOf(stack.index, ++tokens);
      unfinished.add(token);
      return token;
    };
    const recorded = async () =>
      stack.state.map(({ token, inputs, outputs }) => ({ id: token, urn: inputs.__context.urn, outputs }));
    const sound = createRecordProvider({ get: async () => account }, () => undefined, { newToken, recorded });
    const provider = { ...sound, ...fault?.provider?.(sound, zone) };
    const driver = engine(stack.state, provider, {
      alive: isAlive,
      onWritten(id, outputs) {
        // A child that is only kept has no `__state`, and its create comes with its first update.
        unfinished.delete(outputs.__state?.token);
        onWritten?.(id, outputs);
      },
      onDeleting: (hasFailed) => (deletesDespiteFailure = hasFailed),
    });
    return { ...driver, account, isAlive, untilKilled };
  }

  return { zone, oracle, clock, run, start, counts, writes, unfinished, fault };
}
