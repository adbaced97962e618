// From a `DnsRecord`'s arguments and options to what it registers with the engine.
import * as pulumi from "@pulumi/pulumi";
import { quoted } from "../../base/errors";
import { defined } from "../../base/defined";
import { containsUnknown } from "../../dns/unknown";
import type { AwsOptions } from "../../dns/zone";
import { at } from "../../kubernetes/objects/manifest";
import type { Context, RunContext } from "../../lifecycle/inputs";
import { RECORD_TYPE } from "../../lifecycle/state";
import { inStack, type Author } from "../../ownership/claim";
import { programError } from "../sdk/program-error";
import { isAwsProvider, peek } from "../sdk/internals";
import { stackId } from "../sdk/default-providers";
import { isDeferred } from "../sdk/unwrap";
import { accountContext, accountInput } from "./stack-account";
import { instructionsOf } from "./instructions";
import { zoneArgument } from "./zone-input";

/** No `targets` is a mistake, but `targets` that turn out undefined are a load balancer with no address yet. */
function targetsArgument(args: Readonly<Record<string, unknown>>): unknown {
  const { targets, type, values, alias } = args;
  if (!("targets" in args) || (type ?? values ?? alias) !== undefined) return targets;
  const eventual = pulumi.Output.isInstance(targets) || targets instanceof Promise;
  return eventual ? pulumi.output(targets).apply((list) => list ?? []) : (targets ?? []);
}

const ACCOUNT_PATHS = ["aws", "aws.profile", "aws.assumeRole"];
const PLACE_PATHS = ["zone", "zone.id", "zone.name", ...ACCOUNT_PATHS.flatMap((path) => [path, `zone.${path}`])];

/** An Output of undefined is a slip, such as a wrong name of a stack's output. The default may be a public zone. */
function lostPlace(args: unknown, values: unknown): string | undefined {
  // An Output answers any property with another Output, so only the program's own objects are looked into.
  const step = (part: unknown, key: string): unknown =>
    isDeferred(part) || pulumi.Resource.isInstance(part) ? undefined : at(part, key);
  const isLost = (path: string[]): boolean => isDeferred(path.reduce(step, args)) && at(values, ...path) === undefined;
  const path = PLACE_PATHS.find((one) => isLost(one.split(".")));
  return path && `\`${path}\` turned out to be undefined. Check where it comes from, or leave it out.`;
}

function organization(): string {
  try {
    return pulumi.getOrganization();
  } catch {
    // `setMocks` sets none by default. This is the name that self-managed backends use.
    return "organization";
  }
}

function defaultOwner(): string {
  return `${organization()}/${pulumi.getProject()}/${pulumi.getStack()}`;
}

/** Whom this stack writes as, given a resource's `owner`. A claim is this stack's if `isSameOwner` says so of the two. */
export async function thisStack(owner: pulumi.Input<string> | undefined): Promise<Author> {
  const explicit = (await peek(owner)).value as string | undefined;
  return { owner: explicit ?? defaultOwner(), resource: inStack("", explicit ? undefined : await stackId()) };
}

export function recordOptions(name: string, opts: pulumi.CustomResourceOptions): pulumi.CustomResourceOptions {
  if ((opts.import ?? opts.id) !== undefined) {
    throw programError(
      `DnsRecord ${quoted(name)} cannot take the \`${opts.import === undefined ? "id" : "import"}\` option: Pulumi cannot import a dynamic resource. ` +
        "Remove the option. To take over a record that exists, set the argument `adopt: true`.",
    );
  }
  // It cannot serve a dynamic resource. `accountInput` reads its settings.
  return isAwsProvider(opts.provider) ? { ...opts, provider: undefined } : opts;
}

function runContext(
  inputs: readonly { key: string; value: unknown }[],
  opts: pulumi.CustomResourceOptions,
  id: string | undefined,
): RunContext {
  const unknown = pulumi.runtime.isDryRun() ? [] : inputs.filter(({ value }) => containsUnknown(value));
  const positions = opts.ignoreChanges?.filter((path) => /^(values|targets)\[\d+\]/.test(path)) ?? [];
  return defined({
    unknown: unknown.length > 0 ? unknown.map(({ key }) => key) : undefined,
    stackId: id,
    retainOnDelete: opts.retainOnDelete === true || undefined,
    ignoredPositions: positions.length > 0 ? positions : undefined,
  });
}

export function recordInputs(name: string, given: object, opts: pulumi.CustomResourceOptions): pulumi.Inputs {
  const args = given as Readonly<Record<string, unknown>>;
  const { hold, keep, dualStack, twin, ignored, contributor, syncedByParent } = instructionsOf(args);
  const inputs = defined({
    ...args,
    zone: zoneArgument(args.zone),
    targets: targetsArgument(args),
    __aws: accountInput(args, opts),
    __hold: hold,
    __keep: keep,
    __dualStack: dualStack,
    __twin: twin,
  });
  const owner = defaultOwner();

  async function context(): Promise<Context> {
    const entries = await Promise.all(
      Object.entries(inputs).map(async ([key, input]) => ({ key, ...(await peek(input)) })),
    );
    const values: { aws?: AwsOptions; zone?: { aws?: AwsOptions } } = defined(
      Object.fromEntries(entries.map(({ key, value }) => [key, value])),
    );
    const secrets = entries
      .filter((entry) => entry.secret)
      .map(({ key }) => key)
      .sort();
    const run = defined({ ...runContext(entries, opts, await stackId()), ignored });
    return defined({
      // As an Output, the URN would make this resource depend on its parent's children, and so on itself.
      urn: String((await peek(pulumi.createUrn(name, RECORD_TYPE, opts.parent))).value),
      defaultOwner: owner,
      secrets: secrets.length > 0 ? secrets : undefined,
      contributor,
      syncedByParent: syncedByParent || undefined,
      ...accountContext([values.aws, values.zone?.aws], opts),
      ...defined({ accountFault: lostPlace(args, values) }),
      run: Object.keys(run).length > 0 ? run : undefined,
    });
  }

  return { ...inputs, __context: context() };
}
