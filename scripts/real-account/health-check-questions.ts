// What the library assumes of health checks, beyond what AWS documents.
import { create } from "./changes";
import { address, outcomeOf, type Question } from "./question";

export const HEALTH_CHECK_QUESTIONS: readonly Question[] = [
  {
    text: "Does it delete a health check that a calculated one depends on?",
    async ask(zone) {
      const child = await zone.createHealthCheck();
      await zone.createHealthCheck({ Type: "CALCULATED", ChildHealthChecks: [child], HealthThreshold: 1 });
      return outcomeOf(zone.client.deleteHealthCheck({ HealthCheckId: child }));
    },
  },
  {
    text: "Does it give the status of a calculated health check?",
    async ask(zone) {
      const HealthCheckId = await zone.createHealthCheck({ Type: "CALCULATED", HealthThreshold: 0 });
      return outcomeOf(zone.client.getHealthCheckStatus({ HealthCheckId }));
    },
  },
  {
    text: "Does it take a set that names a deleted health check?",
    async ask(zone, name) {
      const HealthCheckId = await zone.createHealthCheck();
      await zone.client.deleteHealthCheck({ HealthCheckId });
      const routing = { SetIdentifier: "blue", Weight: 1, HealthCheckId };
      return outcomeOf(zone.change([create(address(name, "192.0.2.1", routing))]));
    },
  },
];
