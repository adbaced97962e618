import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";

/** The passphrase of every stack in a sealed environment. */
export const PASSPHRASE = "test";

/** What `pulumi stack init` derives from the passphrase. */
const ENCRYPTION_SALT = "v1:i+FgdQrygMM=:v1:caE7/hMt7zy+7zvd:ffilPd7CRMNsu0Xk9fPSr05yK3a7+A==";

/** Where the file backend of a sealed environment lies in its scratch folder. */
export function backendFolder(folder: string): string {
  return join(folder, "state");
}

export interface NewStack {
  /** The scratch folder of the sealed environment. */
  readonly folder: string;
  readonly project: string;
  readonly stack: string;
  /** Where the stack's configuration goes. */
  readonly settingsFile: string;
  readonly config?: Record<string, unknown>;
}

/** What `pulumi stack init` does, but with no process to start and nothing written into the project's folder. */
export function initStack({ folder, project, stack, settingsFile, config }: NewStack): void {
  const backend = join(backendFolder(folder), ".pulumi");
  const checkpoint = { version: 3, checkpoint: { stack: `organization/${project}/${stack}` } };
  mkdirSync(join(backend, "stacks", project), { recursive: true });
  writeFileSync(join(backend, "meta.yaml"), "version: 1\n");
  writeFileSync(join(backend, "stacks", project, `${stack}.json`), JSON.stringify(checkpoint));
  writeFileSync(settingsFile, stringify({ encryptionsalt: ENCRYPTION_SALT, config }));
}
