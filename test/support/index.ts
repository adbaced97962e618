export { ADMIN_TOKEN, freePort, GUEST_TOKEN, kubeconfigFor, startApiServer, type ApiServer } from "./api-server";
export { cleanUpLater, scratchFolder } from "./cleanup";
export { runCloudController } from "./cloud-controller";
export { scenario, type Step } from "./scenario";
export { cliIsAtLeast, createStack, failed, succeeded, UNKNOWN_SHOWN, type Stack } from "./stack";
export { apiServerPrograms, condaPrograms, externalDnsProgram, kubectlProgram, kubernetesProvider } from "./tools";
export { UPSTREAM_FAILURE } from "./upstream";
export { editZone, emulate, markerNames, zoneLines } from "./zones";
