// Pulumi stores a dynamic provider's text with every resource, and runs that copy on refresh and delete. So the text
// here only finds the installed package, and upgrades take effect at once.
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import * as pulumi from "@pulumi/pulumi";
import { RECORD_TYPE } from "../../lifecycle/state";
import { ownProvider } from "./default-providers";
import { isInline, perRun } from "./internals";

const NAME = "pulumi-kube-route53";
/** Released stacks ask for this entry, so it must never change. */
const ENTRY = `${NAME}/provider`;

/** Pulumi stores the text twice with each resource, and a file backend writes all of it at every step. */
function shortLoader(provider: keyof typeof TYPES): string {
  const missing = "It needs pulumi-kube-route53, which is not installed. Reinstall it.";
  return `exports.handler=f=>{try{f=require.resolve('${ENTRY}',{paths:['.',module.parent.path]})}catch{throw Error('${missing}')}return require(f).${provider}}`;
}

/** Whether the provider will start in a folder that has the package in reach. An inline program's may be anywhere. */
const isInReach = perRun(() => {
  const folders = createRequire(resolve("index.js")).resolve.paths(NAME) ?? [];
  return !isInline() && folders.some((folder) => existsSync(join(folder, NAME)));
});

/**
 * It looks from the program's folder, then from the real folder of the Pulumi SDK (where pnpm hoists a platform
 * library's dependencies), then from each of the project's dependencies and theirs.
 */
export function searchingLoader(provider: keyof typeof TYPES): string {
  return `exports.handler = () => {
const fs = require("fs"), path = require("path"), {createRequire} = require("module");
const attempt = (f) => { try { return f(); } catch {} };
const folderOf = (name, dir) => createRequire(dir + "/.js").resolve.paths(name)?.map((p) => attempt(() => fs.realpathSync(path.join(p, name)))).find(Boolean);
const dirs = new Set([process.cwd(), folderOf("@pulumi/pulumi", process.cwd()), module.parent?.path]);
for (let dir = process.cwd(); dir !== path.dirname(dir); dir = path.dirname(dir)) dirs.add(dir);
for (const dir of dirs) {
if (!dir) continue;
const entry = attempt(() => createRequire(dir + "/.js").resolve("${ENTRY}"));
if (entry) return require(entry).${provider};
const own = attempt(() => JSON.parse(fs.readFileSync(dir + "/package.json", "utf8")));
for (const name in {...own?.dependencies, ...(dir.includes("node_modules") || own?.devDependencies)}) dirs.add(folderOf(name, dir));
}
throw Object.assign(new Error("This stack has DNS records of pulumi-kube-route53, which is not installed. Reinstall it in this project, and remove it only after its resources are gone."), {stack: ""});
};`;
}

export const TYPES = {
  record: RECORD_TYPE,
  sync: "pulumi-nodejs:dynamic/route53:Sync",
  failure: "pulumi-nodejs:dynamic/route53:Failure",
  deployment: "pulumi-nodejs:dynamic/route53:Deployment",
  undeployed: "pulumi-nodejs:dynamic/route53:Undeployed",
};

function withProvider(type: string, opts: pulumi.CustomResourceOptions): pulumi.CustomResourceOptions {
  const provider = opts.provider ?? opts.parent?.getProvider(type) ?? ownProvider();
  return provider ? { ...opts, provider } : opts;
}

/**
 * A dynamic resource whose provider is a loader. `pulumi.dynamic.Resource`'s own constructor would make the text
 * by serializing a function: that loads the TypeScript compiler in every run, and its output varies with the SDK
 * and with whatever has bundled or instrumented this file.
 */
export abstract class LoadedResource extends pulumi.CustomResource {
  /** @internal */
  protected constructor(
    provider: keyof typeof TYPES,
    name: string,
    props: pulumi.Inputs,
    opts: pulumi.CustomResourceOptions,
  ) {
    const __provider = isInReach() ? shortLoader(provider) : searchingLoader(provider);
    super(TYPES[provider], name, { ...props, __provider }, withProvider(TYPES[provider], opts));
  }
}
Object.setPrototypeOf(LoadedResource.prototype, pulumi.dynamic.Resource.prototype);
