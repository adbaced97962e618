export { kubeconfigFor, startApiServer, type ApiServer } from "./api-server";
export { cleanUpLater, scratchFolder } from "./cleanup";
export { ADMIN_TOKEN, freePort, GUEST_TOKEN } from "./control-plane";
export { scenario, type Step } from "./scenario";
export { createStack, failed, succeeded, type Stack } from "./stack";
export { apiServerPrograms, condaPrograms, kubectlProgram } from "./tools";
export { UPSTREAM_FAILURE } from "./upstream";
export { editZone, emulate, markerNames, zoneLines } from "./zones";
