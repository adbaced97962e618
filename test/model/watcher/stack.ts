// A stack with one component that discovers: its lock, its history and its updates. The providers of the records and of
// the deployment are the real ones. This file stands for the part of the program that needs Pulumi.
import assert from "node:assert";
import { absent } from "../../../provider/kubernetes/guard/deletions";
import { withUnrecorded } from "../../../provider/kubernetes/guard/recall";
import { createDeploymentProvider } from "../../../provider/watch/deployment-provider";
import { RUN_MESSAGE } from "../../../provider/watch/project";
import { childClaimsIn, isUnrecorded, scopeOf } from "../../../provider/watch/unrecorded";
import { runComponent } from "../component/program";
import { HOSTS } from "../component/history";
import { inputsFor } from "../engine";
import { ZONE } from "../history";
import { listNames } from "../listing";
import { ACTORS } from "./oracle";

export const COMPONENT = "urn:pulumi:stack0::model::kube-route53:index:KubernetesDns::edge";

/** Each deployment with other arguments has another TTL. */
export const optionsOf = (version) => ({ ttl: 300 + version });

export class Stack {
  index = 0;
  name = 0;
  state = [];
  objects = [];
  /** The newest first. */
  history = [];
  memory;
  /** The state of the child that holds the deployment. */
  deployment;
  template = {
    zone: { ...ZONE, private: false },
    props: inputsFor(this, "edge/", { zone: ZONE, onConflict: "warn" }, "kube-route53:index:KubernetesDns$"),
  };
  private lock = Promise.resolve();

  constructor(private world) {}

  /** Undefined where the stack has no component. */
  get version() {
    return this.deployment && Number(this.deployment.outs.__deployment.arguments);
  }

  /** The zone, with only the stack's own claims. */
  listing() {
    const own = (at) => ({ ...at, claims: () => at.claims().filter(({ owner }) => owner === "owner0") });
    return Object.fromEntries(Object.entries(listNames(this.world.zone, HOSTS)).map(([name, at]) => [name, own(at)]));
  }

  /** Makes an update under the lock, and then adds it to the history. */
  update(actor, work) {
    const message = actor === ACTORS.recording ? RUN_MESSAGE : "";
    const result = this.lock.then(work).finally(() => this.history.unshift({ message, version: this.history.length }));
    this.lock = result.catch(() => {});
    return result;
  }

  /** A run of the engine, whose provider may be wrapped. */
  start(actor, wrap = (provider) => provider) {
    let records;
    this.world.fault.provider = (sound) => (records = wrap(sound));
    const run = this.world.start({ index: actor, state: this.state });
    this.world.fault.provider = undefined;
    const accounts = { get: async () => run.account };
    const sound = createDeploymentProvider(accounts, records);
    return { ...run, accounts, deployments: { ...sound, ...this.world.fault.deployments } };
  }

  /** Lists the cluster, and gives what the program makes of it. */
  async program(version, unrecorded) {
    const { objects } = this;
    const before = { ...this.memory, records: withUnrecorded(this.memory?.records ?? [], unrecorded) };
    await this.world.clock.sleep(this.world.clock.random() * 600);
    const reading = { cluster: 0, objects, confirmed: true };
    const options = optionsOf(version);
    const made = await runComponent(this, { name: "edge", memory: before }, reading, this.listing(), { options });
    return { ...made, objects, before, abandoned: absent(unrecorded, made.memory.records).map(({ child }) => child) };
  }

  deploy(isAnew = false) {
    return this.update(ACTORS.deployment, async () => {
      const version = (this.version ?? this.history.length) + Number(isAnew) * (this.history.length + 1);
      const [run, scope] = [this.start(ACTORS.deployment), scopeOf(this.template)];
      const claims = await childClaimsIn(scope, run.accounts);
      const unrecorded = claims.filter(({ claim }) => isUnrecorded(claim)).map(({ record }) => record);
      const { children, memory, abandoned } = await this.program(version, unrecorded);
      const __deployment = { version: 1, arguments: String(version), scopes: [scope] };
      const news = { __deployment, ...(abandoned.length > 0 && { remove: abandoned }) };
      const old = this.deployment;
      const isReplaced = old && (await run.deployments.diff(old.id, old.outs, news)).replaces.length > 0;
      [this.memory, this.deployment] = [memory, await run.deployments.create(news)];
      await run.up(children);
      if (isReplaced) await run.deployments.delete(old.id, old.outs);
      assert(run.errors.length === 0, `a deployment failed: ${run.errors[0]?.message}`);
    });
  }

  destroy() {
    return this.update(ACTORS.deployment, async () => {
      const [run, old] = [this.start(ACTORS.deployment), this.deployment];
      for (const name of HOSTS) this.world.oracle.lapsed.add(name);
      await Promise.all([run.up([]), old && run.deployments.delete(old.id, old.outs)]);
      this.memory = this.deployment = undefined;
    });
  }
}
