// Histories of a watcher beside deployments, destroys and a rival stack. An episode's events overlap, and all end before
// the next episode begins.
import fc from "fast-check";
import { HOSTS } from "../component/history";
import { rarely, sometimes } from "../history";

const edit = fc.record({
  kind: fc.constantFrom("put", "put", "retarget", "retarget", "delete"),
  namespace: fc.constantFrom(0, 0, 1),
  slot: fc.nat(2),
  object: fc.record({
    host: fc.constantFrom(...HOSTS),
    form: fc.constantFrom("A", "A", "A", "A", "CNAME", "TXT", "pending"),
    setIdentifier: fc.constantFrom(undefined, undefined, undefined, "blue", "green"),
  }),
});

const timed = (action) => fc.record({ at: fc.nat(1500), ...action });
const named = (...names) => ({ does: fc.constantFrom(...names) });

const event = fc.oneof(
  { weight: 10, arbitrary: timed({ ...named("edit"), edit }) },
  { weight: 3, arbitrary: timed(named("record")) },
  { weight: 2, arbitrary: timed(named("deploy", "deploy", "deploy anew", "destroy")) },
  { weight: 1, arbitrary: timed({ ...named("rival"), hosts: fc.subarray(HOSTS, { maxLength: 2 }) }) },
);

const episode = fc.record({
  /** The watcher is ended while it is idle, and another starts. That one is killed at this call to Route 53. */
  restart: sometimes(fc.record({ killAfter: sometimes(fc.nat(12)), faulty: rarely(true, 4) })),
  events: fc.array(event, { minLength: 1, maxLength: 6 }),
  /** What follows once all is quiet. */
  then: fc.constantFrom(undefined, undefined, "record", "deploy", "kill and deploy", "kill and destroy"),
});

export const watcherHistory = fc.record({
  seed: fc.nat(),
  first: fc.array(edit, { minLength: 1, maxLength: 3 }),
  episodes: fc.array(episode, { minLength: 2, maxLength: 5 }),
});
