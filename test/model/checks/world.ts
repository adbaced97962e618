// The real provider on the emulator's zones and health checks. Every call that changes something is judged as it lands.
import { isDeepStrictEqual } from "node:util";
import { createRecordProvider } from "../../../provider/lifecycle/record-provider";
import { Account } from "../../../provider/reconcile/account";
import { explain } from "../../../provider/route53/errors";
import { HealthCheckStore, noSuchHealthCheck } from "../../../provider/testing/health-checks";
import { HostedZone } from "../../../provider/testing/hosted-zone";
import { engine } from "../engine";
import { mortal } from "../mortal";
import { virtualTime } from "../virtual-time";
import { ZONES } from "./history";

/** A test plants a `fault` by changing each account before a run uses it. */
export function createWorld({ seed, pageSize }, fault) {
  const { clock, run } = virtualTime(seed);
  const zones = Object.fromEntries(ZONES.map((zone) => [zone.id, new HostedZone(zone)]));
  let serial = 0;
  const checks = new HealthCheckStore(() => `hc${++serial}`);
  const counts = { commits: 0, kills: 0, lostReplies: 0, made: 0, deleted: 0, deletedByHand: 0, shared: 0 };
  const violations = [];
  /** The stack that made each check, and the checks that a stack has deleted. */
  const [makers, deleted] = [new Map(), new Set()];
  const foreign = checks.create("", "another tool", { Type: "TCP", IPAddress: "1.2.3.1", Port: 443 });

  const sets = () => Object.values(zones).flatMap((zone) => zone.recordSets());
  const madeBy = (stack) => checks.list().filter(({ Id }) => makers.get(Id) === stack);

  function judge() {
    for (const { Name, HealthCheckId: id } of sets())
      if (deleted.has(id)) violations.push(`${Name} names a check that was deleted by a stack`);
    for (const stack of new Set(makers.values())) {
      const configs = madeBy(stack).map(({ HealthCheckConfig }) => JSON.stringify(HealthCheckConfig));
      if (new Set(configs).size < configs.length) violations.push(`stack ${stack.index} has a check twice`);
    }
    if (!isDeepStrictEqual(checks.list()[0], foreign)) violations.push("the other tool's check has changed");
  }

  const effectsOf = (stack) => ({
    ChangeResourceRecordSets(zoneId, changes) {
      for (const { Action, ResourceRecordSet } of changes) {
        const id = ResourceRecordSet.HealthCheckId;
        if (Action === "DELETE" || id === undefined) continue;
        if (deleted.has(id))
          violations.push(`stack ${stack.index} wrote a set with a check that was deleted by a stack`);
        if (!checks.has(id)) throw noSuchHealthCheck(id);
        if (sets().some((set) => set.HealthCheckId === id && set.Name !== ResourceRecordSet.Name)) counts.shared++;
      }
      zones[zoneId].apply(changes);
      counts.commits++;
      return "C1";
    },
    CreateHealthCheck(reference, config) {
      const { Id } = checks.create("", reference, config);
      if (!makers.has(Id)) counts.made++;
      else if (makers.get(Id) !== stack) violations.push(`stack ${stack.index} got another's check`);
      makers.set(Id, stack);
      return Id;
    },
    DeleteHealthCheck(id) {
      checks.delete(id);
      if (makers.get(id) !== stack) violations.push(`stack ${stack.index} deleted a check that is not its own`);
      deleted.add(id);
      counts.deleted++;
    },
  });

  /** One run of a stack: a provider process of its own, and the engine that calls it. */
  function start(stack, { killAfter = Infinity, faulty = false } = {}) {
    const { call, latency, isAlive, untilKilled } = mortal(clock, killAfter, counts);
    const silence = Object.assign(new Error("no answer"), { name: "TimeoutError" });

    async function attempts(effect) {
      const roll = faulty ? clock.random() : 1;
      if (roll < 0.05) throw silence;
      const answer = effect();
      judge();
      if (roll >= 0.4) return answer;
      counts.lostReplies++;
      if (roll < 0.15) throw silence;
      // The SDK sends it again.
      await latency();
      return attempts(effect);
    }
    const changing =
      (action) =>
      (...args) =>
        call(() => attempts(() => effectsOf(stack)[action](...args))).catch((error) => {
          throw explain(action, error);
        });

    const api = {
      listZones: () => call(() => ZONES.map((zone) => ({ ...zone, private: false }))),
      listRecordSets: (zoneId, cursor) => call(() => zones[zoneId].list({ ...cursor, maxItems: pageSize })),
      listHealthChecks: () => call(() => checks.list()),
      isInSync: () => call(() => true),
      changeRecordSets: changing("ChangeResourceRecordSets"),
      createHealthCheck: changing("CreateHealthCheck"),
      deleteHealthCheck: changing("DeleteHealthCheck"),
    };
    const account = new Account(api, clock, 120_000);
    fault?.(account);
    const newToken = () => `t${stack.index}x${++serial}`;
    const recorded = async () => stack.state.map(({ token, inputs }) => ({ id: token, urn: inputs.__context.urn }));
    const provider = createRecordProvider({ get: async () => account }, () => undefined, { newToken, recorded });
    const driver = engine(stack.state, provider, { alive: isAlive, onWritten() {}, onDeleting() {} });
    return { ...driver, account, isAlive, untilKilled };
  }

  /** Route 53 lets anyone delete a check that is no other's child. */
  function deleteByHand(choice) {
    const children = checks.list().flatMap(({ HealthCheckConfig }) => HealthCheckConfig.ChildHealthChecks ?? []);
    const candidates = checks.list().filter(({ Id }) => makers.has(Id) && !children.includes(Id));
    if (candidates.length === 0) return;
    checks.delete(candidates[choice % candidates.length].Id);
    counts.deletedByHand++;
  }

  return { run, start, sets, checks, madeBy, deleteByHand, counts, violations };
}
