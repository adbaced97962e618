// Histories that are written by hand: a list of steps, each a round of its own.
import { NAMES } from "./history";

export const record = (id, form, more) => ({ id, name: NAMES[0], form, variant: 0, ttl: 300, ...more });

export const up = (stack, program, options) => ({ deployments: [{ stack, program, ...options }] });

export const byHand = (kind, type) => ({ deployments: [], handEdit: { kind, type, name: NAMES[0], delay: 0 } });

export const story = (rounds, more) => ({
  seed: 1,
  stacks: 3,
  pageSize: 300,
  wildcardOrder: "escaped",
  rounds,
  ...more,
});

/** A planted fault: the provider does not hear that something has failed. */
export const deafToFailure = {
  provider: (sound) => ({ read: (id, props) => (props.__undeployed?.failed ? { id } : sound.read(id, props)) }),
};
