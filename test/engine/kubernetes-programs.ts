// Pieces of the programs that the Kubernetes tests run.
import { join } from "node:path";
import { checkout } from "../../scripts/toolchain";

/** The source text of a value, such as a manifest. */
export const code = (value: unknown) => JSON.stringify(value);

/** The source text of a real Service or Ingress. The stand-in provider takes its status from an annotation. */
export function resource({ kind, metadata, spec, status }, opts = "{}") {
  const annotations = { ...metadata.annotations, "stand-in/status": JSON.stringify(status) };
  const module = kind === "Service" ? "core/v1/service" : "networking/v1/ingress";
  // Loading one class takes a fraction of the time that the whole SDK does.
  const constructor = `(require("@pulumi/kubernetes/${module}").${kind})`;
  return `new ${constructor}(${code(metadata.name)}, ${code({ metadata: { ...metadata, annotations }, spec })}, ${opts})`;
}

/** The source text of a program that runs one of the examples. */
export const example = (name: string) =>
  `Object.assign(exports, require("tsx/cjs/api").require(${code(join(checkout, "examples", name, "index.ts"))}, __filename));`;

export const aliasLines = (name: string, target: string, options = "") =>
  ["A", "AAAA"].map((type) => `${name} ${type} alias ${target}${options}`);
