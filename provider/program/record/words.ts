// The engine gives a program no way to call its dynamic provider, so a word to it travels as a resource. That makes
// nothing in AWS, and the next `up` discards it.
import { randomBytes } from "node:crypto";
import * as pulumi from "@pulumi/pulumi";
import { parseUrn } from "../../inspect/stored-resource";
import { resourceHash } from "../../lifecycle/inputs";
import { UNDEPLOYED_ID, type Undeployed } from "../../lifecycle/program";
import { PACKAGE } from "../sdk/default-providers";
import { peek, perRun, supportsHooks } from "../sdk/internals";
import { LoadedResource, TYPES } from "../sdk/loader";

/** A view of a provider that is registered already. Making one registers nothing. */
class RegisteredProvider extends pulumi.ProviderResource {
  constructor(urn: string) {
    super(PACKAGE, urn, {}, { urn });
  }
}

class Word extends LoadedResource {
  /** @param to The URN of a provider, if it is not for the default one. */
  constructor(name: string, word: Undeployed, opts: pulumi.CustomResourceOptions, to?: string) {
    const [suffix, provider] = to ? [`-${resourceHash(to)}`, new RegisteredProvider(to)] : [""];
    super("undeployed", name + suffix, { __undeployed: pulumi.secret(word) }, { ...opts, provider });
  }
}

const run = perRun(() => ({
  id: randomBytes(4).toString("hex"),
  /** Each makes one of the words so far, for a provider. */
  words: [] as ((to?: string) => Word)[],
  /** The URNs of the program's own providers of dynamic resources. */
  providers: [] as string[],
}));

const delivered = (words: readonly Word[]): Promise<unknown> => peek(words.map(({ urn }) => urn));

function send(name: string, word: Undeployed, opts: pulumi.CustomResourceOptions): Promise<unknown> {
  const make = (to?: string): Word => new Word(name, word, opts, to);
  run().words.push(make);
  return delivered([undefined, ...run().providers].map(make));
}

/** Each provider of dynamic resources is a process of its own. It gets every word, however late it comes. */
export async function noteIfProvider(urn: string): Promise<void> {
  if (parseUrn(urn).type !== `pulumi:providers:${PACKAGE}`) return;
  run().providers.push(urn);
  await delivered(run().words.map((make) => make(urn)));
}

/** A read reaches the provider in any run. Under a steady name, it is no change in any preview. */
export function tellSteadily(name: string, word: Undeployed): Promise<unknown> {
  return send(name, word, { id: UNDEPLOYED_ID });
}

/** Whether the engine makes a new component, as it does unless the run has targets. Only a hook tells. */
export const makesComponents = perRun(async () => {
  if (!supportsHooks()) return false;
  let made = false;
  const hook = new pulumi.ResourceHook(`not-deployed-${run().id}`, () => void (made = true));
  await peek(new pulumi.ComponentResource(TYPES.undeployed, hook.name, {}, { hooks: { beforeCreate: [hook] } }).urn);
  return made;
});

/**
 * A destroy that runs the program deploys nothing, and must delete all the same. So this word is a new resource, which
 * a destroy skips. A run with targets would skip it too, so there it is a read.
 */
export async function tell(word: Undeployed): Promise<unknown> {
  // The reads of targeted runs must not pile up in state, so each run names them alike.
  const [prefix, opts] = (await makesComponents()) ? [run().id, {}] : ["read", { id: UNDEPLOYED_ID }];
  return send(`not-deployed-${prefix}-${run().words.length + 1}`, word, opts);
}
