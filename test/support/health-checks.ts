// Health checks by what they probe, since their ids are random.
// Route 53 refuses to probe the ranges for documentation, so tests of checks use 1.2.3.x and 2000::x. Those are only
// data: the emulator probes nothing.
import type { Route53Emulator } from "../../provider/testing";
import { zoneLines } from "./zones";

/** A check's target, those of its children joined by `|`, or "deleted". */
function probed(emulator: Route53Emulator, id: string): string {
  const config = emulator.healthChecks().find(({ Id }) => Id === id)?.HealthCheckConfig;
  const children = config?.ChildHealthChecks?.map((child) => probed(emulator, child));
  return children?.sort().join("|") ?? config?.IPAddress ?? config?.FullyQualifiedDomainName ?? "deleted";
}

export const probes = (emulator: Route53Emulator) =>
  emulator
    .healthChecks()
    .map(({ Id }) => probed(emulator, Id))
    .sort();

/** Like `zoneLines`, with a target in place of each check's id. */
export const checkedLines = (emulator: Route53Emulator, zone: string) =>
  zoneLines(emulator, zone).map((line) => line.replace(/(?<=check=)[\w-]+/, (id) => probed(emulator, id)));
