// What no commit may do. Each value is made once, so it says which object asked for it, and when.
import { HOSTS } from "../component/history";

export const RIVAL_ADDRESS = "198.51.100.1";
/** Who commits. */
export const ACTORS = { deployment: 0, rival: 1, watcher: 2, recording: 3 };

const serialOf = ({ value }) => Number(/(?:\.0\.|-)(\d+)/.exec(value)[1]);
const isRivals = ({ value }) => value === RIVAL_ADDRESS;

export class WatcherOracle {
  names = HOSTS;
  violations = [];
  /** The names that an object has let go of since zone and cluster last agreed. */
  lapsed = new Set();
  /** By serial, the object that a value is of. */
  objects = new Map();
  /** The watcher's deployment was over before the episode began. */
  isOutdated = false;

  committed(actor, before, after) {
    for (const name of HOSTS) {
      const [[old, oldRivals], [now, nowRivals]] = [before, after].map(({ [name]: { facts } }) => [
        facts.filter((fact) => !isRivals(fact)),
        facts.filter(isRivals),
      ]);
      const coming = now.filter(({ text }) => !old.some((fact) => fact.text === text));
      const object = (fact) => this.objects.get(serialOf(fact));
      const undoes = (fact) => old.some((was) => object(was) === object(fact) && serialOf(was) > serialOf(fact));
      const isSteady = !this.lapsed.has(name);
      const faults = {
        "changed the rival's record": actor !== ACTORS.rival && oldRivals.length !== nowRivals.length,
        "changed the stack's record": actor === ACTORS.rival && (coming.length > 0 || old.length !== now.length),
        "made a declared record vanish": isSteady && old.length > 0 && now.length === 0,
        "restored an older address": isSteady && actor >= ACTORS.watcher && coming.some(undoes),
        "published while outdated": this.isOutdated && actor === ACTORS.watcher && isSteady && coming.length > 0,
      };
      const who = Object.keys(ACTORS)[actor];
      for (const [fault, isFound] of Object.entries(faults))
        if (isFound) this.violations.push(`the ${who} ${fault} at ${name}`);
    }
  }
}
