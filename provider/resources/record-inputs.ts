// From a `DnsRecord`'s arguments and options to what it registers with the engine.
import * as pulumi from "@pulumi/pulumi";
import { defined } from "../dns/schema";
import type { AwsOptions } from "../dns/zone";
import type { Context, Props } from "../lifecycle/inputs";
import { RECORD_TYPE } from "./loader";
import { isAwsProvider, peek, withLateSecretOutputs } from "./sdk-internals";
import { accountFault, hasAwsProvider, stackConnection } from "./stack-account";
import { steeringOf } from "./steering";
import { zoneArgument } from "./zone-input";

export interface Registration {
  readonly inputs: pulumi.Inputs;
  readonly opts: pulumi.CustomResourceOptions;
  /** The inputs as the provider will see them. */
  readonly resolved: Promise<Props>;
}

/** The outputs that give away an input of another name. */
const DERIVED_FROM: Readonly<Record<string, readonly string[]>> = {
  fqdn: ["name"],
  zoneId: ["zone"],
  __state: ["name", "zone", "aws", "__aws"],
};

/** No `targets` is a mistake, but `targets` that turn out undefined are a load balancer with no address yet. */
function targetsArgument(args: Readonly<Record<string, unknown>>): unknown {
  const { targets, type, values, alias } = args;
  if (!("targets" in args) || (type ?? values ?? alias) !== undefined) return targets;
  const eventual = pulumi.Output.isInstance(targets) || targets instanceof Promise;
  return eventual ? pulumi.output(targets).apply((list) => list ?? []) : (targets ?? []);
}

function organization(): string {
  try {
    return pulumi.getOrganization();
  } catch {
    // `setMocks` sets none by default. This is the name that self-managed backends use.
    return "organization";
  }
}

export function prepareRecord(name: string, given: object, givenOpts: pulumi.CustomResourceOptions): Registration {
  const args = given as Readonly<Record<string, unknown>>;
  const { hold, dualStack, contributor, syncedByParent } = steeringOf(args);
  const { connection, secret } = stackConnection();
  const configured = Object.keys(connection).length > 0 ? connection : undefined;
  const inputs = defined({
    ...args,
    zone: zoneArgument(args.zone),
    targets: targetsArgument(args),
    __aws: secret ? pulumi.secret(configured) : configured,
    __hold: hold,
    __dualStack: dualStack,
  });
  const [opts, secretOutputs] = withLateSecretOutputs(
    isAwsProvider(givenOpts.provider) ? { ...givenOpts, provider: undefined } : givenOpts,
  );
  const defaultOwner = `${organization()}/${pulumi.getProject()}/${pulumi.getStack()}`;

  async function resolve(): Promise<Props> {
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
    secretOutputs.push(
      ...Object.keys(DERIVED_FROM).filter((key) => DERIVED_FROM[key]?.some((input) => secrets.includes(input))),
    );
    const context: Context = defined({
      // As an Output, the URN would make this resource depend on its parent's children, and so on itself.
      urn: String((await peek(pulumi.createUrn(name, RECORD_TYPE, givenOpts.parent))).value),
      defaultOwner,
      secrets: secrets.length > 0 ? secrets : undefined,
      contributor,
      syncedByParent: syncedByParent || undefined,
      accountFault: accountFault([values.aws, values.zone?.aws], hasAwsProvider(givenOpts)),
    });
    return { ...values, __context: context };
  }

  const resolved = resolve();
  return { inputs: { ...inputs, __context: resolved.then((props) => props.__context) }, opts, resolved };
}
