// Hand-made previews, in the shapes that test/engine/cli-diff.test.ts meets in the real engine. The real provider has
// written their old records to zones in memory.
import { vi } from "vitest";
import { parseDeclaration } from "../../provider/dns/parse-declaration";
import { createRecordProvider } from "../../provider/lifecycle/record-provider";
import { Account, Accounts } from "../../provider/reconcile/account";
import { explain } from "../../provider/route53/errors";
import { HealthCheckStore } from "../../provider/testing/health-checks";
import { HostedZone } from "../../provider/testing/hosted-zone";
import { parseLine } from "../support/record-lines";
import { editZone } from "../support/zones";
import { kubeRoute53 } from "./command";

export const ZONE = { id: "Z1", name: "example.com", private: false };
export const PRIVATE = { id: "Z2", name: "corp.example.org", private: true };
export const ELB = "web-1.us-east-1.elb.amazonaws.com";
let count = 0;

export function next({ __hold, secrets, stack = "dev", resource = `r${count + 1}`, ...args }) {
  const urn = `urn:pulumi:${stack}::test::pulumi-nodejs:dynamic/route53:Record::${resource}`;
  count++;
  const { inputs } = parseDeclaration({ name: "www.example.com", ...args });
  const __context = { urn, defaultOwner: `o/test/${stack}`, secrets };
  return JSON.parse(JSON.stringify({ urn, inputs: { ...inputs, __hold, __context } }));
}

/** `was` has the arguments of an earlier `up`, and `resource` the options in state. */
function step(op, from, to, { was, resource, outputs } = {}) {
  const shared = { resource: from?.resource ?? to?.resource ?? `r${++count}` };
  const [earlier, old, newState] = [was, from, to].map((args) => args && next({ ...shared, ...args }));
  return { op, urn: (newState ?? old).urn, oldState: old && { ...old, ...resource, outputs }, newState, earlier };
}

export const create = (args) => step("create", undefined, args);
export const remove = (args, stored?) => step("delete", args, undefined, stored);
export const same = (args, stored?) => step("same", args, args, stored);
export const update = (from, to, stored?) => step("update", from, to, stored);
export const replace = (from, to, stored?) => step("replace", from, to, stored);
export const preview = (steps, diagnostics?) => ({ steps, diagnostics, duration: 1 });

/** As Pulumi prints a resource's secrets. */
function blanked(props) {
  const isSecret = ([key, value]) => props.__context.secrets?.includes(key) || value?.value !== undefined;
  return Object.fromEntries(Object.entries(props).map((entry) => (isSecret(entry) ? [entry[0], "[secret]"] : entry)));
}

/**
 * Deploys the old states of some steps, and gives their preview. `records` stand in the zone from the start. `others`
 * are the arguments of another stack's records, and `edits` are made by hand, both after this stack's last `up`.
 */
export async function deployed(steps, { records = [], others = [], edits = [], diagnostics, readable = true } = {}) {
  const zones = Object.fromEntries([ZONE, PRIVATE].map((zone) => [zone.id, new HostedZone(zone)]));
  zones.Z1.apply(
    records.map((line) => ({ Action: "CREATE", ResourceRecordSet: parseLine(line, "Z1") })).concat(NEIGHBOUR),
  );
  let time = 0;
  const clock = { now: () => time, sleep: async (ms) => void (time += ms), random: Math.random };
  const checks = new HealthCheckStore(() => `hc${checks.list().length + 1}`);
  const reads = {
    listHealthChecks: async () => checks.list(),
    listZones: async () => [ZONE, PRIVATE],
    getZone: async (id) => [ZONE, PRIVATE].find((zone) => zone.id === id),
    listRecordSets: async (id, cursor) => zones[id].list(cursor),
  };
  const api = {
    ...reads,
    createHealthCheck: async (...args) => checks.create("", ...args).Id,
    changeRecordSets: async (id, changes) => (zones[id].apply(changes), "C1"),
  };
  const provider = (token) =>
    createRecordProvider({ get: async () => new Account(api, clock, 1000) }, () => {}, { newToken: () => token });
  const opened = (outs) => Object.fromEntries(Object.entries(outs).map(([key, value]) => [key, value?.value ?? value]));

  const shown = [];
  for (const { earlier, oldState: old, newState, ...rest } of steps) {
    const id = `t${++count}`;
    let oldState = old;
    if (old?.inputs?.__context) {
      let { outs } = await provider(id).create((earlier ?? old).inputs);
      if (earlier) ({ outs } = await provider(id).update(id, opened(outs), old.inputs));
      oldState = { ...old, id, inputs: blanked(old.inputs), outputs: { ...blanked(outs), ...old.outputs } };
    }
    shown.push({
      ...rest,
      oldState,
      newState: newState?.inputs.__context ? { ...newState, inputs: blanked(newState.inputs) } : newState,
    });
  }
  for (const args of others) await provider(`t${++count}`).create(next({ stack: "other", ...args }).inputs);
  if (edits.length > 0)
    editZone({ recordSets: () => zones.Z1.recordSets(), change: (_, changes) => zones.Z1.apply(changes) }, "Z1", edits);

  const denied = Object.assign(new Error("Not for you."), { name: "AccessDenied" });
  const deny = () => Promise.reject(explain("ListResourceRecordSets", denied));
  const account = new Account(readable ? reads : { listZones: deny, getZone: deny, listRecordSets: deny }, clock, 1000);
  vi.spyOn(Accounts.prototype, "get").mockResolvedValue(account);
  return preview(shown, diagnostics);
}

const NEIGHBOUR = { Action: "CREATE", ResourceRecordSet: parseLine("zz.example.com A 203.0.113.1", "Z1") };

export const diff = async (steps, ...flags: string[]) => kubeRoute53(["diff", ...flags], await deployed(steps));

export const at = (...hosts: number[]) => ({ targets: hosts.map((host) => `192.0.2.${host}`) });
export const txt = (...values: string[]) => ({ type: "TXT", values });
export const weighted = (setIdentifier: string, weight: unknown = 1) => ({ routing: { setIdentifier, weight } });
export const shared = { shared: true };
export const A1 = "www.example.com A 192.0.2.1 (TTL 300)";
