import { MAX_PAGE_SIZE } from "./hosted-zone";
import type { EmulatorSettings } from "./types";

type Lists = "roles" | "healthCheckIds";
export type FullSettings = Required<Omit<EmulatorSettings, Lists>> & Pick<EmulatorSettings, Lists>;

const DEFAULTS: FullSettings = {
  latencyMs: 0,
  rateLimits: false,
  syncDelayMs: 0,
  zoneLockMs: 0,
  pageSize: MAX_PAGE_SIZE,
  zonePageSize: 100,
  wildcardOrder: "escaped",
  recordSetLimit: 10_000,
  occlusionCheck: false,
  protections: [],
  roles: undefined,
  healthCheckIds: undefined,
};

const RANGES = [
  ["latencyMs", 0, 2 ** 31],
  ["syncDelayMs", 0, Infinity],
  ["zoneLockMs", 0, Infinity],
  ["pageSize", 1, DEFAULTS.pageSize],
  ["zonePageSize", 1, DEFAULTS.zonePageSize],
  ["recordSetLimit", 2, Infinity],
] as const;

/** Refuses a mistyped setting, since a test that silently runs without it proves nothing. */
export function withSettings(changes: EmulatorSettings, current: FullSettings = DEFAULTS): FullSettings {
  const settings = { ...current };
  for (const key of Object.keys(changes) as (keyof FullSettings)[]) {
    if (!(key in DEFAULTS)) {
      throw new Error(`The emulator has no setting "${key}". Use one of: ${Object.keys(DEFAULTS).join(", ")}.`);
    }
    Object.assign(settings, { [key]: changes[key] ?? DEFAULTS[key] });
  }
  for (const [key, min, max] of RANGES) {
    if (!(settings[key] >= min && settings[key] <= max)) {
      throw new Error(`The emulator's ${key} is ${settings[key]}. Give a number from ${min} to ${max}.`);
    }
  }
  if (!["escaped", "literal"].includes(settings.wildcardOrder)) {
    throw new Error(`The emulator's wildcardOrder is "${settings.wildcardOrder}". Give "escaped" or "literal".`);
  }
  return settings;
}
