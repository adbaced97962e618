// Pulumi deletes whatever a run has not deployed, even where that is because something failed or was left out. A
// provider sees neither, so the program tells it. The next `up` discards the resources that carry the word.
import { randomBytes } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import * as pulumi from "@pulumi/pulumi";
import { AWS_RECORD_TYPE } from "../../dns/aws-record";
import { containsUnknown } from "../../dns/unknown";
import { parseUrn } from "../../inspect/stored-resource";
import { placeOf } from "../../lifecycle/aws-state";
import { resourceHash, type Identity, type Props } from "../../lifecycle/inputs";
import { unpacked } from "../../lifecycle/packed";
import { identityOf, UNDEPLOYED_ID, type Undeployed } from "../../lifecycle/program";
import { LoadedResource, PACKAGE, TYPES } from "../sdk/loader";
import { childrenIn, onMissed, onRegistered, untilQuiet, type Registration } from "../sdk/monitor";
import { engineOutputs, isMocked, keepRunOpen, peek, perRun, supportsHooks } from "../sdk/internals";

const QUIET_MS = 2000;

/** The paths of `ignoreChanges` under which a record stays another than the program says. */
const IGNORES_IDENTITY = /^(\*|name|type|zone|routing($|\.setIdentifier))/;

class Word extends LoadedResource {
  constructor(name: string, word: Undeployed, opts: pulumi.CustomResourceOptions) {
    super("undeployed", name, { __undeployed: pulumi.secret(word) }, opts);
  }
}

/** A view of a provider that is registered already. Making one registers nothing. */
class RegisteredProvider extends pulumi.ProviderResource {
  constructor(urn: string) {
    super(PACKAGE, urn, {}, { urn });
  }
}

const run = perRun(() => ({
  id: randomBytes(4).toString("hex"),
  words: 0,
  failed: false,
  missed: false,
  untold: [] as Identity[],
  /** The URNs of the program's own providers of dynamic resources. */
  providers: [] as string[],
}));

/** Whether the engine makes a new component, as it does unless the run has targets. Only a hook tells. */
const makesComponents = perRun(async () => {
  if (!supportsHooks()) return false;
  let made = false;
  const hook = new pulumi.ResourceHook(`not-deployed-${run().id}`, () => void (made = true));
  await peek(new pulumi.ComponentResource(TYPES.undeployed, hook.name, {}, { hooks: { beforeCreate: [hook] } }).urn);
  return made;
});

/**
 * A destroy that runs the program deploys nothing, and must delete all the same. So the word is a new resource, which
 * a destroy skips. A run with targets would skip it too, so there it is a read, which reaches the provider in any run.
 */
async function tell(word: Undeployed): Promise<void> {
  // The reads of targeted runs must not pile up in state, so each run names them alike.
  const [prefix, opts] = (await makesComponents()) ? [run().id, {}] : ["read", { id: UNDEPLOYED_ID }];
  // Each provider of dynamic resources is a process of its own.
  const providers = run().providers.map((urn) => new RegisteredProvider(urn));
  const words = [undefined, ...providers].map(
    (provider) => new Word(`not-deployed-${prefix}-${++run().words}`, word, { ...opts, provider }),
  );
  await peek(words.map(({ urn }) => urn));
}

const isEmpty = async (urn: string): Promise<boolean> => Object.keys((await engineOutputs(urn)) ?? {}).length === 0;

/**
 * Whether the engine has failed on this resource, or skipped it because of another. It has no outputs for the first,
 * and no record of the second.
 */
async function showsFailure({ kind, urn, failed, origins, outputs, isUnsettled }: Registration): Promise<boolean> {
  if (failed) return true;
  // An older SDK drops the result of a read.
  if (kind === "read") return isEmpty(urn);
  if (kind === "custom") return isUnsettled() && !(await engineOutputs(urn));
  if (kind === "component") return false;
  const behind = new Set([...origins("outputs").values()].flat());
  if ((await Promise.all([...behind].map(engineOutputs))).includes(undefined)) return true;
  const children = childrenIn(outputs()).filter((child) => !child.includes("pulumi:providers:"));
  const lacksOutputs = containsUnknown(outputs()) || (await Promise.all(children.map(isEmpty))).includes(true);
  // A child that is new and not targeted leaves the same gaps.
  return lacksOutputs && (!supportsHooks() || (await makesComponents()));
}

/** Which record a resource is to be, if the engine has not made it that one. */
function undeployedIdentity({ inputs, outputs, ignoreChanges }: Registration): Identity | undefined {
  const [asked, got] = [inputs() as Props, unpacked(outputs()) as Props];
  if (got.status === undefined) return identityOf(asked);
  const ignored = [...ignoreChanges, ...(asked.__context.run?.ignored ?? [])];
  if (asked.__keep ?? asked.__hold ?? ignored.some((path) => IGNORES_IDENTITY.test(path))) return undefined;
  const keyOf = ({ name, slot, zone }: Identity): unknown => [name, slot, zone];
  const isVerbatim = ["name", "type", "zone", "routing"].every((key) => isDeepStrictEqual(asked[key], got[key]));
  return isVerbatim || isDeepStrictEqual(keyOf(identityOf(asked)), keyOf(identityOf(got)))
    ? undefined
    : identityOf(asked);
}

/** One word serves the records that are answered while the last one is on its way. */
async function tellOfRecords(untold: Identity[]): Promise<void> {
  while (untold.length > 0) {
    const records = [...untold];
    await tell({ records });
    untold.splice(0, records.length);
  }
}

/** Only a read reaches the provider in a refresh or a destroy. Under a steady name, it is no change in any preview. */
export function tellSteadily(name: string, word: Undeployed, provider?: pulumi.ProviderResource): Promise<unknown> {
  return peek(new Word(name, word, { id: UNDEPLOYED_ID, provider }).urn);
}

function tellOfMissed(provider?: string): void {
  const name = provider ? `loaded-late-${resourceHash(provider)}` : "loaded-late";
  keepRunOpen(tellSteadily(name, { missed: true }, provider ? new RegisteredProvider(provider) : undefined));
}

function noteIfProvider(urn: string): void {
  if (parseUrn(urn).type !== `pulumi:providers:${PACKAGE}`) return;
  run().providers.push(urn);
  if (run().missed) tellOfMissed(urn);
}

onMissed((urn) => {
  const state = run();
  if (!state.missed) for (const provider of [undefined, ...state.providers]) tellOfMissed(provider);
  state.missed = true;
  noteIfProvider(urn);
});

// An `aws.route53.Record` that writes over one of our records, or imports it, takes it back. Our delete comes later in
// that run, and must leave the record.
onRegistered(({ kind, type, urn, imports, inputs, outputs }) => {
  if (type !== AWS_RECORD_TYPE || kind !== "custom" || isMocked()) return;
  if (!(imports || inputs().allowOverwrite) || outputs().fqdn === undefined) return;
  keepRunOpen(tellSteadily(`aws-record-${resourceHash(urn)}`, { awsRecord: placeOf(outputs()) }));
});

onRegistered(async (registration) => {
  const state = run();
  noteIfProvider(registration.urn);
  if (pulumi.runtime.isDryRun() || state.failed || registration.type === TYPES.undeployed) return;
  if (await showsFailure(registration)) {
    // What depends on the failure goes first. CLI 3.277 crashes on skipping a provider, and hangs if a word is under way.
    if (!state.failed) keepRunOpen(untilQuiet(QUIET_MS).then(() => tell({ failed: true })));
    state.failed = true;
    return;
  }
  const identity = registration.type === TYPES.record ? undeployedIdentity(registration) : undefined;
  if (identity?.name && state.untold.push(identity) === 1) keepRunOpen(tellOfRecords(state.untold));
});
