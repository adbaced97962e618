export { initStack } from "./backend";
export { condaTool } from "./conda";
export { sealedEnvironment } from "./environment";
export { checkout, findProgram, installOnce } from "./folders";
export { goTool } from "./go";
export { launch, type Launched, type Outcome } from "./launch";
export { newestNode, newestSdk, type Sdk } from "./newest-sdk";
export { providePulumi, type PulumiCli } from "./pulumi";
