export { startEmulator } from "./emulator";
export type { Change, RecordSet } from "./record-set";
export type {
  Commit,
  EmulatorOptions,
  EmulatorSettings,
  Fault,
  HealthCheck,
  HealthCheckConfig,
  LoggedRequest,
  Route53Emulator,
  ZoneOptions,
} from "./types";
