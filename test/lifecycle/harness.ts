// The real provider on the emulator's zone, with no engine, HTTP or waiting: for tables of many small cases.
import { runtime } from "@pulumi/pulumi";
import { createRecordProvider } from "../../provider/lifecycle/record-provider";
import { Account } from "../../provider/reconcile/account";
import { explain } from "../../provider/route53/errors";
import { HealthCheckStore } from "../../provider/testing/health-checks";
import { HostedZone } from "../../provider/testing/hosted-zone";
import { virtualTime } from "../model/virtual-time";
import { parseLine } from "../support/record-lines";
import { editZone, markerNames, zoneLines } from "../support/zones";

const ZONE = { id: "Z1", name: "example.com" };

/** An operation's outputs as the engine hands them back, with secrets as plain values. */
const opened = ({ outs }) =>
  Object.fromEntries(Object.entries(outs).map(([key, output]) => [key, runtime.unwrapRpcSecret(output)]));

export function harness(records = [], { pageSize = 300, wildcardOrder = "escaped" } = {}) {
  const { clock, run } = virtualTime(1);
  const zone = new HostedZone({ ...ZONE, wildcardOrder });
  for (const line of records) zone.apply([{ Action: "CREATE", ResourceRecordSet: parseLine(line, ZONE.id) }]);
  const emulator = { recordSets: () => zone.recordSets(), change: (_, changes) => zone.apply(changes) };
  const calls = { reads: 0, batches: [], checks: [] };
  /** What the provider printed, and the zone after each commit. */
  const [reports, history] = [[], []];
  /**
   * Set `intercept.write` to see a batch before Route 53 does; it may throw. `guardrails` answers for the zone's,
   * `isInSync` for a change, and `latency` gives the time that a request takes.
   */
  const intercept = {};
  /** Set `state.resources` to the outputs that the stack's state holds. Until then it cannot be read. */
  const state = {};
  const recorded = async () =>
    state.resources?.map(({ __context: { urn }, __state: { token } }) => ({ urn, id: token }));

  const answering = (action, answer) => async (_, request) => {
    await clock.sleep(intercept.latency?.(request) ?? 100);
    try {
      return answer(request);
    } catch (error) {
      throw explain(action, error);
    }
  };
  const checks = new HealthCheckStore();
  /** A call about health checks. `intercept.checks` sees its action first, and may throw. */
  const aboutChecks =
    (action, answer) =>
    (...args) =>
      answering(action, () => {
        calls.checks.push(action);
        intercept.checks?.(action);
        return answer(...args);
      })();
  const api = {
    listHealthChecks: aboutChecks("ListHealthChecks", () => checks.list()),
    createHealthCheck: aboutChecks("CreateHealthCheck", (reference, config) => checks.create("", reference, config).Id),
    deleteHealthCheck: aboutChecks("DeleteHealthCheck", (id) => checks.delete(id)),
    listRecordSets: answering("ListResourceRecordSets", (cursor) => {
      calls.reads++;
      return zone.list({ ...cursor, maxItems: pageSize });
    }),
    isInSync: answering("GetChange", () => intercept.isInSync?.() ?? true),
    guardrailsOf: answering("GetHostedZone", () => intercept.guardrails?.() ?? []),
    changeRecordSets: answering("ChangeResourceRecordSets", (changes) => {
      calls.batches.push(changes);
      intercept.write?.(changes);
      zone.apply(changes);
      history.push(zoneLines(emulator, ZONE.id));
      return "C1";
    }),
  };

  const newAccount = () => new Account(api, clock, 120_000);

  /** A provider process of its own, which has read nothing yet. */
  function process() {
    const account = newAccount();
    return createRecordProvider({ get: async () => account }, (line) => reports.push(line), { recorded });
  }

  async function checked(provider, id, { stack = "blue", hidden, contributor, run, secrets, ...args }, olds = {}) {
    const __context = {
      urn: `urn:pulumi:${stack}::test::Record::${id}`,
      defaultOwner: stack,
      ...(contributor && { contributor }),
      ...(secrets && { secrets }),
      run,
    };
    const { inputs, failures } = await provider.check(olds, {
      name: "www.example.com",
      zone: ZONE,
      ...args,
      ...hidden,
      __context,
    });
    if (failures.length > 0) throw new Error(failures.map(({ reason }) => reason).join("\n"));
    return inputs;
  }

  /** Each gives the resource's outputs, with `id` for the next operation. */
  const operations = (provider) => ({
    create: async (id, args) => ({ id, ...opened(await provider.create(await checked(provider, id, args))) }),
    update: async ({ id, ...olds }, args) => ({
      id,
      ...opened(await provider.update(id, olds, await checked(provider, id, args, olds))),
    }),
    /** The engine's look at a resource that stays as it is. */
    keep: async ({ id, ...olds }, args) => provider.diff(id, olds, await checked(provider, id, args, olds)),
    /** A resource that is checked, and then left out. */
    check: (id, args) => checked(provider, id, args),
    delete: ({ id, ...olds }) => provider.delete(id, olds),
    /** The outputs after a refresh. */
    read: async ({ id, ...olds }) => ({ id, ...(await provider.read(id, olds)).props }),
    async refresh({ id, ...olds }) {
      const { props } = await provider.read(id, olds);
      return props ? (props.drift ? "drift" : "same") : "gone";
    },
  });
  const alone =
    (operation) =>
    (...args) =>
      run(operations(process())[operation](...args));

  return {
    ...Object.fromEntries(["create", "update", "delete", "refresh"].map((operation) => [operation, alone(operation)])),
    /** Runs several operations in one process. */
    together: (work) => run(work(operations(process()), clock)),
    /** Within `together`: the operations of a second process. */
    another: () => operations(process()),
    edit: (...edits) => editZone(emulator, ZONE.id, edits),
    lines: () => zoneLines(emulator, ZONE.id),
    markers: () => markerNames(emulator, ZONE.id),
    newAccount,
    zone,
    checks,
    calls,
    reports,
    history,
    intercept,
    state,
  };
}
