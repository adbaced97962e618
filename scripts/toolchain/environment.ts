import { mkdirSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { backendFolder, PASSPHRASE } from "./backend";
import { toolsFolder } from "./folders";
import { installPlugins } from "./plugins";
import type { PulumiCli } from "./pulumi";

/** Variables about the user's own accounts, backends, clusters and network, none of which a run on loopback needs. */
const USER_SETTINGS = /^(AWS_|PULUMI_|KUBERNETES_|KUBECONFIG$|NODE_EXTRA_CA_CERTS$|(HTTPS?|ALL|NO|GRPC)_PROXY$)/i;

export interface SealedEnvironmentOptions {
  /** A scratch folder, for Pulumi's home, the file backend (in `state/`) and empty configuration files. */
  readonly folder: string;
  /** The loopback URL that stands for every AWS service. */
  readonly endpoint: string;
  /** The CLI to put first on PATH, with the plugin stand-ins that it needs. */
  readonly pulumi?: PulumiCli;
  /** The path of the real Kubernetes provider. Default: the stand-in. */
  readonly kubernetesProvider?: string | undefined;
}

/** The whole environment for a child process that must reach nothing but loopback and the scratch folder. */
export function sealedEnvironment(options: SealedEnvironmentOptions): Record<string, string> {
  const { folder, endpoint, pulumi, kubernetesProvider } = options;
  const home = join(folder, "pulumi-home");
  const state = backendFolder(folder);
  // Leaving these files unnamed would fall back on the ones in the user's home folder.
  const emptyFile = join(folder, "empty-config");
  mkdirSync(state, { recursive: true });
  writeFileSync(emptyFile, "");
  if (pulumi) installPlugins(home, pulumi, kubernetesProvider);

  const inherited = Object.entries(process.env).flatMap(([name, value]) =>
    value === undefined || USER_SETTINGS.test(name) || /^PATH$/i.test(name) ? [] : [[name, value] as const],
  );
  return {
    ...Object.fromEntries(inherited),
    PATH: [...(pulumi ? [dirname(pulumi.command)] : []), process.env.PATH].join(delimiter),
    NODE_COMPILE_CACHE: join(toolsFolder, "compile-cache"),
    KUBECONFIG: emptyFile,

    PULUMI_HOME: home,
    PULUMI_BACKEND_URL: `file://${state.replaceAll("\\", "/")}`,
    PULUMI_CONFIG_PASSPHRASE: PASSPHRASE,
    PULUMI_SKIP_UPDATE_CHECK: "true",
    PULUMI_IGNORE_AMBIENT_PLUGINS: "true",
    PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION: "true",

    AWS_ACCESS_KEY_ID: "test",
    AWS_SECRET_ACCESS_KEY: "test",
    AWS_REGION: "us-east-1",
    AWS_ENDPOINT_URL: endpoint,
    AWS_CONFIG_FILE: emptyFile,
    AWS_SHARED_CREDENTIALS_FILE: emptyFile,
    AWS_EC2_METADATA_DISABLED: "true",
  };
}
