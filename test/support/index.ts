export { cleanUpLater, scratchFolder } from "./cleanup";
export { scenario, type Step } from "./scenario";
export { createStack, failed, succeeded, type Stack } from "./stack";
export { editZone, emulate, markerNames, zoneLines } from "./zones";
