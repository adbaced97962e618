// OpenTofu with terraform-provider-aws, whose aws_route53_record is the code that `aws.route53.Record` wraps.
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { condaTool, launch, sealedEnvironment, type Outcome } from "../toolchain";
import { expectRecords, measure, OPERATIONS, withRig, ZONE, type Figures } from "./measure";

const VERSION = "6.46.0";
const BATCH_READS = "TF_AWS_ROUTE53_RECORD_BATCH_READS";
const COUNT = 100;

const COMMANDS: Record<(typeof OPERATIONS)[number], readonly string[]> = {
  create: ["apply", "-auto-approve"],
  preview: ["plan", "-detailed-exitcode"],
  refresh: ["apply", "-refresh-only", "-auto-approve"],
  update: ["apply", "-auto-approve", "-refresh=false"],
  destroy: ["destroy", "-auto-approve", "-refresh=false"],
};

function configuration(endpoint: string): object {
  const skips = { skip_credentials_validation: true, skip_requesting_account_id: true, skip_metadata_api_check: true };
  const record = {
    count: COUNT,
    zone_id: ZONE.id,
    name: `h\${count.index}.${ZONE.name}`,
    type: "A",
    ttl: 300,
    records: ["${var.address}"],
  };
  return {
    terraform: { required_providers: { aws: { source: "registry.terraform.io/hashicorp/aws", version: VERSION } } },
    provider: { aws: { region: "us-east-1", ...skips, endpoints: [{ route53: endpoint }] } },
    variable: { address: {} },
    resource: { aws_route53_record: { host: record } },
  };
}

function hasBatchReads(plugins: string): boolean {
  const files = readdirSync(plugins, { recursive: true, encoding: "utf8" }).map((file) => join(plugins, file));
  return files.some((file) => statSync(file).isFile() && readFileSync(file).includes(BATCH_READS));
}

export async function measurePeer(report: (operation: string, figures: Figures) => void): Promise<void> {
  const bin = await condaTool("opentofu", ["opentofu", `terraform-provider-aws=${VERSION}`]);
  if (bin === undefined) return console.error("The peer is left out: installing it needs micromamba.");
  const plugins = join(dirname(bin), "plugins");
  const batchReads = hasBatchReads(plugins);
  if (!batchReads) console.error(`terraform-provider-aws ${VERSION} does not have ${BATCH_READS}.`);

  await withRig({}, async (rig) => {
    const cwd = join(rig.folder, "peer");
    mkdirSync(cwd);
    writeFileSync(join(cwd, "main.tf.json"), JSON.stringify(configuration(rig.emulator.endpoint)));
    const sealed = {
      ...sealedEnvironment({ folder: rig.folder, endpoint: rig.emulator.endpoint }),
      CHECKPOINT_DISABLE: "1",
    };
    const tofu = (args: readonly string[], env: object = {}): Promise<Outcome>[] => [
      launch(join(bin, "tofu"), [...args, "-no-color", "-input=false"], { cwd, env: { ...sealed, ...env } }),
    ];
    await measure(rig, () => tofu(["init", `-plugin-dir=${plugins}`]));
    for (const operation of OPERATIONS) {
      const args = [...COMMANDS[operation], "-parallelism=8", `-var=address=192.0.2.${operation === "update" ? 2 : 1}`];
      const figures = await measure(rig, () => tofu(args));
      expectRecords(rig, operation === "destroy" ? 0 : COUNT);
      report(operation, { ...figures, stateKb: statSync(join(cwd, "terraform.tfstate")).size / 1024 });
      if (batchReads && operation === "refresh")
        report("refresh, batch reads", await measure(rig, () => tofu(args, { [BATCH_READS]: "true" })));
    }
  });
}
