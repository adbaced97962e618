export { startEmulator } from "./emulator";
export type {
  Change,
  Commit,
  EmulatorOptions,
  EmulatorSettings,
  Fault,
  HealthCheck,
  HealthCheckConfig,
  LoggedRequest,
  RecordSet,
  Route53Emulator,
  ZoneOptions,
} from "./types";
