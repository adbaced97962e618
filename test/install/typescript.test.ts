import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { expect, inject, test } from "vitest";
import type * as TypeScript from "typescript";
import { devDependencies } from "../../package.json";
import { failed } from "../support";
import { createProject, SDK, WILDCARD } from "./support/project";

const { tarball } = inject("release");

const PROGRAM = `import * as pulumi from "@pulumi/pulumi";
  import { DnsRecord, KubernetesDns } from "pulumi-kube-route53";

  // As a certificate's \`resourceRecordType\` is. It only has to compile.
  const validate = (type: pulumi.Output<string>) => new DnsRecord("acm", { name: "a.example.com", type, values: ["b"] });

  export const fqdn: pulumi.Output<string> = new DnsRecord("apps", ${WILDCARD}).fqdn;
  export const hostnames: pulumi.Output<string[]> = new KubernetesDns("edge", { zones: ["example.com"], services: [] }).hostnames;`;

/** If the declarations could not be read, every argument would be `any` and this would compile. */
const MISTYPED = `import { DnsRecord } from "pulumi-kube-route53";
  new DnsRecord("www", { name: "www.example.com", targets: ["192.0.2.1"], ttl: "soon" });`;

const ENTRIES = `export * from "pulumi-kube-route53";
  export { startEmulator } from "pulumi-kube-route53/testing";`;

async function typescriptProject(compilerOptions: object, ...packages: string[]) {
  const project = await createProject({
    typescript: true,
    files: { "tsconfig.json": { compilerOptions }, "index.ts": MISTYPED, "entries.ts": ENTRIES },
  });
  await project.npm("install", SDK, tarball, ...packages);
  expect(failed(await project.pulumi("preview")).output).toMatch(/index\.ts.*TS2\d{3}/);

  project.write("index.ts", PROGRAM);
  await project.up();
  await project.refresh();
  return project;
}

test("strict TypeScript through ts-node, without the optional peers", async () => {
  const project = await typescriptProject(
    { strict: true, target: "es2022", module: "nodenext", types: ["node"], noEmit: true },
    `typescript@${devDependencies.typescript}`,
    `@types/node@${devDependencies["@types/node"]}`,
    "ts-node@10",
  );
  // Unlike ts-node, the compiler itself also reports what is wrong inside the package's declarations.
  const { output } = await project.run(project.path("node_modules/.bin/tsc"));
  expect(output.split("\n").filter((line) => /^(index|entries|node_modules\/pulumi-kube)/.test(line))).toEqual([]);
  await project.moveAndDestroy();
});

test("the TypeScript 3.8 that Pulumi falls back on", async () => {
  const project = await typescriptProject({ strict: true });
  expect(existsSync(project.path("node_modules/typescript"))).toBe(false);

  const ts: typeof TypeScript = createRequire(project.path("index.ts"))("@pulumi/pulumi/typescript-shim");
  expect(ts.version).toMatch(/^3\.8\./);
  const program = ts.createProgram([project.path("entries.ts")], { strict: true, lib: ["lib.es2020.d.ts"], types: [] });
  const ours = program.getSourceFiles().filter(({ fileName }) => fileName.includes("/pulumi-kube-route53/dist/"));
  expect(ours.map(({ fileName }) => fileName)).toContain(
    project.path("node_modules/pulumi-kube-route53/dist/testing/index.d.ts"),
  );
  const errors = ours
    .flatMap((file) => [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)])
    .map(({ file, messageText }) => `${file?.fileName}: ${ts.flattenDiagnosticMessageText(messageText, " ")}`);
  expect(errors).toEqual([]);
  await project.moveAndDestroy();
});
