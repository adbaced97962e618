// An emulated zone for the command to work on, with records that the real provider has written.
import { vi } from "vitest";
import type { Props } from "../../provider/lifecycle/inputs";
import { createRecordProvider } from "../../provider/lifecycle/record-provider";
import { Accounts } from "../../provider/reconcile/account";
import { sealedEnvironment } from "../../scripts/toolchain";
import { emulate, scratchFolder } from "../support";
import type { EmulateOptions, ZoneSeed } from "../support/zones";

export const BLUE = "organization/test/blue";
export const GREEN = "organization/test/green";

/** Points the AWS SDK of this process at an emulator, and at nothing else. */
export function pointAt({ endpoint }: { endpoint: string }) {
  const sealed = sealedEnvironment({ folder: scratchFolder(), endpoint });
  for (const name of Object.keys({ ...process.env, ...sealed })) {
    if (name.startsWith("AWS_")) vi.stubEnv(name, sealed[name]);
  }
}

export async function zoneWith(records: ZoneSeed["records"] = [], options: EmulateOptions = {}) {
  const emulator = await emulate({ zones: [{ name: "example.com", records }], ...options });
  pointAt(emulator);
  const accounts = new Accounts();
  let count = 0;

  /** Creates a record as a stack of this owner would, and gives it as that stack's export would. */
  async function deploy(defaultOwner: string, args: object, resourceName = `record-${++count}`, run?: object) {
    const urn = `urn:pulumi:${defaultOwner.split("/")[2]}::test::pulumi-nodejs:dynamic/route53:Record::${resourceName}`;
    const provider = createRecordProvider(accounts, () => {});
    const { inputs } = await provider.check({}, { ...args, __context: { urn, defaultOwner, run } } as Props);
    const { id, outs } = await provider.create(inputs);
    return { urn, id, inputs, outputs: outs };
  }
  return { emulator, deploy };
}

export function stackExport(stack: string, records: object[]) {
  const root = { urn: `urn:pulumi:${stack}::test::pulumi:pulumi:Stack::test-${stack}` };
  return { version: 3, deployment: { resources: [root, ...records] } };
}

/** So long that its marker is named by a hash. */
export const LONG_NAME = `${["a", "b", "c"].map((letter) => letter.repeat(63)).join(".")}.${"d".repeat(45)}.example.com`;
