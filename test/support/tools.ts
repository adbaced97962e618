// Programs that some tests need and a machine may lack. Each is installed or built on first use.
// Where that cannot be done the answer is undefined, so that the tests can skip; in CI it is an error.
import { condaTool, goTool } from "../../scripts/toolchain";
import { CONTROL_PLANE_PACKAGES } from "../../scripts/toolchain/control-plane";

/** Passes on a tool that was found. `need` completes "they need ...". */
function optionalTool<T>(tool: T | undefined, need: string) {
  if (tool !== undefined) return tool;
  if (process.env.CI) throw new Error(`Some tests cannot run: they need ${need}.`);
  console.warn(`Skipping some tests: they need ${need}.`);
  return undefined;
}

/** The `bin` folder of conda-forge packages. */
export async function condaPrograms(name: string, packages: readonly string[]) {
  return optionalTool(await condaTool(name, packages), `micromamba, to install ${packages.join(" and ")}`);
}

/** The folder of `kube-apiserver` and `etcd`. */
export const apiServerPrograms = () => condaPrograms("kubernetes", CONTROL_PLANE_PACKAGES);

/** The path of `kubectl`. */
export async function kubectlProgram() {
  const bin = await condaPrograms("kubectl", ["kubernetes-client=1.34"]);
  return bin && `${bin}/kubectl`;
}

/** The path of the real Kubernetes provider, for `createStack`. */
export const kubernetesProvider = async () =>
  optionalTool(await goTool("kubernetes"), "Go, to build the Kubernetes provider");

/** The path of `external-dns`. */
export const externalDnsProgram = async () => optionalTool(await goTool("external-dns"), "Go, to build external-dns");
