// What must hold after every commit of a component, judged from the clusters and from who wrote each value.
import { familyOf } from "../history";
import { HOSTS, originOf } from "./history";

const withOrigins = ({ facts }) => facts.map((fact) => ({ ...fact, ...originOf(fact.value) }));

/** An `_x.` name belongs to whoever has the addresses above it. */
const baseOf = (name) => name.replace(/^_x\./, "");

export class ComponentOracle {
  names = HOSTS;
  violations = [];
  /** The cluster that the operator has chosen, while that is beyond doubt. */
  home = 0;
  /** As "host family cluster namespace": it has published there, and every run since has seen it ask. */
  holding = new Set();

  /** As "host namespace": it has published there or was first to ask, and no complete run has given the name up since. */
  tenants = new Set();

  /** A run that reads this cluster, with these objects, and finds the zone as in `listing`. */
  starting(run, listing) {
    const { cluster, objects, confirmed } = (this.run = run);
    const isLive = Object.values(listing).some((name) => withOrigins(name).some((fact) => fact.cluster === this.home));
    if (cluster !== this.home && (confirmed || !isLive)) this.home = undefined;
    // A live record that its namespace no longer asks for keeps nobody out, unless this is the wrong cluster to ask.
    const isAway = this.home !== undefined && cluster !== this.home;
    for (const { host, namespace } of objects) {
      const names = [host, baseOf(host)];
      const present = [
        ...objects.filter((one) => names.includes(one.host)),
        ...names.flatMap((name) => (isAway ? withOrigins(listing[name]) : [])),
      ];
      if (present.every((one) => one.namespace === namespace)) this.tenants.add(`${host} ${namespace}`);
    }
    const asked = objects.map((object) => `${object.host} ${familyOf(object)} ${cluster} ${object.namespace}`);
    // Nothing that is seen in the wrong cluster ends a hold.
    if (!isAway) this.holding = new Set(asked.filter((key) => this.holding.has(key)));
  }

  /** The run has ended with no error. */
  succeeded(listing) {
    const { confirmed, cluster, objects } = this.run;
    if (confirmed) this.home = cluster;
    if (cluster !== this.home) return;
    const present = [
      ...objects.map(({ host, namespace }) => `${host} ${namespace}`),
      ...HOSTS.flatMap((host) => withOrigins(listing[host]).map(({ namespace }) => `${host} ${namespace}`)),
    ];
    this.tenants = new Set(present.filter((key) => this.tenants.has(key)));
  }

  holds(name, { family, cluster, namespace }) {
    const isAsked = this.run.objects.some(
      (one) => one.host === name && familyOf(one) === family && one.namespace === namespace,
    );
    return cluster === this.run.cluster && isAsked && this.holding.has(`${name} ${family} ${cluster} ${namespace}`);
  }

  committed(_, before, after) {
    for (const name of HOSTS) {
      if (JSON.stringify(before[name].sets) === JSON.stringify(after[name].sets)) continue;
      const [was, is] = [before, after].map((listing) => withOrigins(listing[name]));
      if (!this.run.isDestroy && this.run.cluster !== this.home && was.some(({ cluster }) => cluster === this.home))
        this.violations.push(`${name} changed on reading another cluster`);

      const base = baseOf(name);
      const above = base === name ? [] : withOrigins(before[base]).filter(({ family }) => family === "A");
      const isGuest = (fact) =>
        base !== name && this.run.objects.some(({ host, namespace }) => host === base && namespace !== fact.namespace);
      const hasBase = (fact) =>
        this.run.objects.some(({ host, namespace }) => host === base && namespace === fact.namespace);
      // Runs that were cut short can leave two namespaces with a right to one name. Either may then prevail.
      const hasPeer = (fact) =>
        this.run.objects.some(
          ({ host, namespace }) =>
            host === name && namespace !== fact.namespace && this.tenants.has(`${name} ${namespace}`),
        );
      const lost = was.find(
        (fact) =>
          this.holds(name, fact) &&
          !isGuest(fact) &&
          !hasPeer(fact) &&
          !is.some(({ family }) => family === fact.family),
      );
      if (lost) this.violations.push(`${name} ${lost.text} vanished while it was asked for`);

      const holders = [
        ...was.filter((fact) => this.holds(name, fact)),
        ...above.filter((fact) => this.holds(base, fact)),
      ];
      for (const fact of is.filter(({ text }) => !was.some((old) => old.text === text))) {
        const tenancy = `${name} ${fact.namespace}`;
        const isNewcomer =
          !this.tenants.has(tenancy) &&
          !this.tenants.has(`${base} ${fact.namespace}`) &&
          ![...was, ...above].some(({ namespace }) => namespace === fact.namespace);
        if (isNewcomer && holders.some((holder) => above.includes(holder) || !(isGuest(holder) && hasBase(fact))))
          this.violations.push(
            `a rival got ${name} ${fact.text}, where namespace ${holders[0].namespace} holds the name`,
          );
        this.tenants.add(tenancy);
        this.holding.add(`${name} ${fact.family} ${fact.cluster} ${fact.namespace}`);
      }
    }
  }
}
